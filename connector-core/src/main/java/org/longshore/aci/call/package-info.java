/** What all actions share: calls, parameters and replies. */
@NullMarked
package org.longshore.aci.call;

import org.jspecify.annotations.NullMarked;
