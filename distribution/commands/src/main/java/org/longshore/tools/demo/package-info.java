/** The demo, and the servers that it starts. The benchmark and the end-to-end tests start the same ones. */
@NullMarked
package org.longshore.tools.demo;

import org.jspecify.annotations.NullMarked;
