/** UnfinishedWait: files that upload tools have not finished. */
@NullMarked
package org.longshore.feature.unfinished;

import org.jspecify.annotations.NullMarked;
