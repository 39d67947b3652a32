/** What a feature implements. The engine knows features through these types alone. */
@NullMarked
package org.longshore.send.hook;

import org.jspecify.annotations.NullMarked;
