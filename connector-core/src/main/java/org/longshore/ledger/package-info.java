/** What a sender knows of each source file. {@link org.longshore.ledger.Ledger} is the only writer of it. */
@NullMarked
package org.longshore.ledger;

import org.jspecify.annotations.NullMarked;
