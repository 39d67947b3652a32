/** A real one-node HDFS on loopback, for the demo, the tests and trying things out. */
@NullMarked
package org.longshore.localhdfs;

import org.jspecify.annotations.NullMarked;
