package org.longshore.wire.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;
import org.longshore.wire.Insert;

/** Streams the {@code <content>} elements of an InsertXML, in order. */
public final class InlineContent implements AutoCloseable {
    private final Payload xml;
    private @Nullable InsertWalker walker;

    public InlineContent(Payload xml) {
        this.xml = xml;
    }

    /** The decoded bytes, which can be read until the next call. */
    public InputStream open(Insert.Inline inline) throws IOException {
        try {
            if (walker == null) {
                walker = InsertWalker.open(xml);
            }
            while (walker.contents() <= inline.index()) {
                walker.advance();
            }
        } catch (XMLStreamException e) {
            throw XmlReader.malformed("InsertXML", e);
        }
        Reader text = new Text(walker);
        return inline.base64()
                ? StrictBase64.decode(text)
                : ReaderInputStream.builder().setReader(text).setCharset(UTF_8).get();
    }

    @Override
    public void close() {
        if (walker != null) {
            walker.close();
        }
    }

    private static final class Text extends Reader {
        private final InsertWalker walker;
        private int taken;
        private int length;

        Text(InsertWalker walker) {
            this.walker = walker;
        }

        @Override
        public int read(char[] into, int offset, int most) {
            try {
                while (taken == length) {
                    if (!walker.inContent()) {
                        return -1;
                    }
                    walker.advance();
                    taken = 0;
                    length = XmlReader.isText(walker) ? walker.getTextLength() : 0;
                }
            } catch (XMLStreamException e) {
                throw XmlReader.malformed("InsertXML", e);
            }
            int count = Math.min(most, length - taken);
            System.arraycopy(walker.getTextCharacters(), walker.getTextStart() + taken, into, offset, count);
            taken += count;
            return count;
        }

        @Override
        public void close() {}
    }
}
