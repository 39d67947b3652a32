/** The wire: XML and JSON responses, InsertXML, identifiers, multipart batches, and a client for them. */
@NullMarked
package org.longshore.wire;

import org.jspecify.annotations.NullMarked;
