/** The sending side: scan a task's roots, compare with the ledger, send what changed, and pass on deletes. */
@NullMarked
package org.longshore.send;

import org.jspecify.annotations.NullMarked;
