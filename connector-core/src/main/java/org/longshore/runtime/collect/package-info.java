/** Copies documents, with their fields, into folders on the connector's host. */
@NullMarked
package org.longshore.runtime.collect;

import org.jspecify.annotations.NullMarked;
