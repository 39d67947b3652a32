/** Gathers offers into batches, and takes each batch from its claims to its receipts. */
@NullMarked
package org.longshore.send.batch;

import org.jspecify.annotations.NullMarked;
