/** Where the log goes, and how its lines look. */
@NullMarked
package org.longshore.cli.log;

import org.jspecify.annotations.NullMarked;
