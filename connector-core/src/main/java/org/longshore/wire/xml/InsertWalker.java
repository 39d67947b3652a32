package org.longshore.wire.xml;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.util.StreamReaderDelegate;
import org.apache.commons.io.IOUtils;
import org.longshore.spi.Field;

/**
 * Walks an InsertXML in bounded memory. To JAXB it shows names in lower case, and only the start of each
 * document's {@code <content>}, which is enough for a path.
 */
final class InsertWalker extends StreamReaderDelegate implements AutoCloseable {
    private static final int LONGEST_PATH = 16 * 1024;

    private final InputStream input;
    private final LimitedXml limited;
    private final List<String> path = new ArrayList<>();
    private final Map<Integer, List<Field>> xmlMetadata = new HashMap<>();
    private int documents;
    private int contents;
    private long shown;

    private InsertWalker(InputStream input) throws XMLStreamException, IOException {
        limited = new LimitedXml(input, "InsertXML", "insert");
        setParent(limited);
        this.input = input;
    }

    static InsertWalker open(Payload xml) throws XMLStreamException, IOException {
        InputStream bytes = xml.open();
        try {
            return new InsertWalker(bytes);
        } catch (XMLStreamException | IOException | RuntimeException e) {
            bytes.close();
            throw e;
        }
    }

    @Override
    public int next() throws XMLStreamException {
        while (true) {
            int event = advance();
            if (!inContent() || !XmlReader.isText(this)) {
                return event;
            }
            if (shown < LONGEST_PATH) {
                shown += getTextLength();
                return event;
            }
        }
    }

    /** The next event, with no content held back. */
    int advance() throws XMLStreamException {
        int event = super.next();
        if (event == START_ELEMENT) {
            enter();
        } else if (event == END_ELEMENT) {
            path.remove(path.size() - 1);
        }
        return getEventType();
    }

    private void enter() throws XMLStreamException {
        if (inContent()) {
            throw new XMLStreamException("<content> holds text only; escape the markup in it, or use CDATA");
        }
        path.add(getLocalName());
        if (isAt("xmlmetadata")) {
            // Field names keep their case, so this part is read past the lower-casing.
            List<Field> fields = XmlReader.element(getParent()).leaves();
            xmlMetadata
                    .computeIfAbsent(path.size() == 2 ? 0 : documents, absent -> new ArrayList<>())
                    .addAll(fields);
            path.remove(path.size() - 1);
            advance();
        } else if (inContent()) {
            contents++;
        } else if (path.size() == 2 && path.get(1).equals("insert")) {
            documents++;
            shown = 0;
        }
    }

    /** Counts content that turned out to be a path, and so stays in memory, as markup. */
    void keep(String content) {
        limited.hold(content.length());
    }

    boolean inContent() {
        return isAt("file", "content");
    }

    private boolean isAt(String... withinDocument) {
        int start = path.size() > 1 && path.get(1).equals("insert") ? 2 : 1;
        return path.size() == start + withinDocument.length
                && path.subList(start, path.size()).equals(List.of(withinDocument));
    }

    /** How many {@code <content>} elements have started. */
    int contents() {
        return contents;
    }

    /** The fields of the n-th {@code <insert>}, counted from 1, or at 0 those of a lone document. */
    List<Field> xmlMetadata(int document) {
        return xmlMetadata.getOrDefault(document, List.of());
    }

    @Override
    public String getLocalName() {
        return super.getLocalName().toLowerCase(Locale.ROOT);
    }

    @Override
    public String getAttributeLocalName(int index) {
        return super.getAttributeLocalName(index).toLowerCase(Locale.ROOT);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(input);
    }
}
