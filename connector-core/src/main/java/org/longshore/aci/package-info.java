/** The actions of the HTTP protocol. Each decodes a call, asks the runtime, and encodes the typed result. */
@NullMarked
package org.longshore.aci;

import org.jspecify.annotations.NullMarked;
