/** What a run tells people, and the one difference between a run and a dry run. */
@NullMarked
package org.longshore.send.report;

import org.jspecify.annotations.NullMarked;
