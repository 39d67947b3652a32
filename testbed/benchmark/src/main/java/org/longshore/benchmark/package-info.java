/** Times Longshore beside other tools on the same files and the same HDFS. */
@NullMarked
package org.longshore.benchmark;

import org.jspecify.annotations.NullMarked;
