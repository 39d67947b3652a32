/** The receiving side: it confines each document, decides what to do about whatever is in its place, and has the sink commit that. */
@NullMarked
package org.longshore.receive;

import org.jspecify.annotations.NullMarked;
