/** The actions by which a sender asks its target questions. */
@NullMarked
package org.longshore.aci.receiving;

import org.jspecify.annotations.NullMarked;
