/** How a command reaches its connector: in this process, or in one that is serving. */
@NullMarked
package org.longshore.cli.connection;

import org.jspecify.annotations.NullMarked;
