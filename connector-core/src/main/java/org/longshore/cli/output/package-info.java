/** What commands print. */
@NullMarked
package org.longshore.cli.output;

import org.jspecify.annotations.NullMarked;
