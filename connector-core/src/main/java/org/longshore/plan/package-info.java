/** The sender's decisions, as pure functions: what was seen and the ledger's row go in, and what to do comes out. There is no I/O and no clock here. */
@NullMarked
package org.longshore.plan;

import org.jspecify.annotations.NullMarked;
