/** A real YARN and HDFS with Kerberos, for the end-to-end tests. */
@NullMarked
package org.longshore.localyarn;

import org.jspecify.annotations.NullMarked;
