package org.longshore.wire.http;

import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.wire.Insert;
import org.longshore.wire.InsertBody;
import org.longshore.wire.xml.InlineContent;

/** The bytes of an Insert that came over HTTP: inline in its XML, or in the later parts of a multipart body. */
public record HttpInsertBody(InlineContent inline, @Nullable Parts parts) implements InsertBody {
    @Override
    public Opened open(Insert insert) throws IOException {
        if (!(insert.source() instanceof Insert.Part part)) {
            return new Opened(inline.open((Insert.Inline) insert.source()), Optional::empty);
        }
        Parts body = parts;
        if (body == null || !body.skipTo(part.name())) {
            throw new Failure(
                    body == null && insert.terms() == null ? Fault.INVALID : Fault.UNAVAILABLE,
                    "the request has no part for this dataid, which must name a later part of a multipart request with Sync=true");
        }
        return new Opened(body.content(), () -> Optional.of(Batch.readTrailer(body)));
    }
}
