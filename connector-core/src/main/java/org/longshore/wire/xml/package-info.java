/** The XML and JSON forms of requests, answers and stored results. */
@NullMarked
package org.longshore.wire.xml;

import org.jspecify.annotations.NullMarked;
