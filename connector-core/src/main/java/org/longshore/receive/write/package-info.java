/** Takes each document from its bytes to its commit: write it aside, check it, decide what to do about what is there, and commit. */
@NullMarked
package org.longshore.receive.write;

import org.jspecify.annotations.NullMarked;
