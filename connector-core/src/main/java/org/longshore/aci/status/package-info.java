/** The actions that report on a connector, and the XML of their answers. */
@NullMarked
package org.longshore.aci.status;

import org.jspecify.annotations.NullMarked;
