/** What an edited config changes for a connector that is serving. */
@NullMarked
package org.longshore.runtime.reload;

import org.jspecify.annotations.NullMarked;
