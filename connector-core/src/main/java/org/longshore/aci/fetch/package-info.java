/** The fetch actions, which are queued unless the caller waits for them. */
@NullMarked
package org.longshore.aci.fetch;

import org.jspecify.annotations.NullMarked;
