/** The receiving side: stage, check and publish a document, or move it to the trash. */
@NullMarked
package org.longshore.receive;

import org.jspecify.annotations.NullMarked;
