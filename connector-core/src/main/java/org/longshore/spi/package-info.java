/** What a connector implements ({@link org.longshore.spi.Connector}, {@link org.longshore.spi.Source}, {@link org.longshore.spi.Sink}) and the values that cross it. */
@NullMarked
package org.longshore.spi;

import org.jspecify.annotations.NullMarked;
