/** Carries a task's ledger over when one of its roots gets another path, as on a new host. */
@NullMarked
package org.longshore.feature.moved;

import org.jspecify.annotations.NullMarked;
