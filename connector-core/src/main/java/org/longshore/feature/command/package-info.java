/** Command and OnFinishCommand: programs that make a task's files, or hear of those that have landed. */
@NullMarked
package org.longshore.feature.command;

import org.jspecify.annotations.NullMarked;
