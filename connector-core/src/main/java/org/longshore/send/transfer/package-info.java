/** The target as one run uses it, a file on its way there, and the loop that waits out an outage. */
@NullMarked
package org.longshore.send.transfer;

import org.jspecify.annotations.NullMarked;
