package org.longshore.wire.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.xml.bind.JAXBException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import javax.xml.stream.util.StreamReaderDelegate;
import org.apache.commons.io.input.BOMInputStream;
import org.longshore.spi.Failure;

/** Reads XML from outside: no DTD, no entities, and a bounded depth. */
public final class XmlReader {
    public static final int DEEPEST = 64;

    private XmlReader() {}

    static XMLStreamReader open(InputStream xml) throws XMLStreamException, IOException {
        // Not newFactory(): Hadoop's jars would put their own parser in its place.
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        factory.setProperty("jdk.xml.maxElementDepth", DEEPEST);
        factory.setProperty("jdk.xml.cdataChunkSize", 64 * 1024);
        // With no DTD these two only count escapes such as &amp;, of which a large document has many.
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
        factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
        return new StreamReaderDelegate(factory.createXMLStreamReader(skipBlanks(xml))) {
            @Override
            public int next() throws XMLStreamException {
                if (super.next() == DTD) {
                    throw new XMLStreamException("a DOCTYPE is not accepted; remove it");
                }
                return getEventType();
            }
        };
    }

    // XML forbids blanks before its declaration, but pasted text often has them.
    private static InputStream skipBlanks(InputStream xml) throws IOException {
        PushbackInputStream rest = new PushbackInputStream(
                BOMInputStream.builder().setInputStream(xml).get());
        int first;
        do {
            first = rest.read();
        } while (first > 0 && first <= ' ');
        if (first >= 0) {
            rest.unread(first);
        }
        return rest;
    }

    /** Reads a whole document. {@code what} names it in the error. */
    public static Node read(byte[] xml, String what) {
        try {
            XMLStreamReader reader = open(new ByteArrayInputStream(xml));
            toRoot(reader);
            Node root = element(reader);
            toEnd(reader);
            return root;
        } catch (XMLStreamException | IOException e) {
            throw malformed(what, e);
        }
    }

    public static Node read(String xml, String what) {
        return read(xml.getBytes(UTF_8), what);
    }

    static void toRoot(XMLStreamReader reader) throws XMLStreamException {
        while (!reader.isStartElement()) {
            reader.next();
        }
    }

    static void toEnd(XMLStreamReader reader) throws XMLStreamException {
        while (reader.hasNext()) {
            reader.next();
        }
    }

    /** The name and attributes of the element that starts here. */
    static Node startTag(XMLStreamReader reader) {
        Node node = new Node(reader.getLocalName());
        for (int i = 0; i < reader.getAttributeCount(); i++) {
            node.with(reader.getAttributeLocalName(i), XmlText.restore(reader.getAttributeValue(i)));
        }
        return node;
    }

    /** Reads from a start tag to its end tag. */
    static Node element(XMLStreamReader reader) throws XMLStreamException {
        Node node = startTag(reader);
        StringBuilder text = new StringBuilder();
        while (reader.next() != XMLStreamConstants.END_ELEMENT) {
            if (reader.isStartElement()) {
                node.add(element(reader));
            } else if (isText(reader)) {
                text.append(reader.getText());
            }
        }
        return node.text(XmlText.restore(text.toString()));
    }

    static boolean isText(XMLStreamReader reader) {
        return reader.isCharacters() || reader.getEventType() == XMLStreamConstants.CDATA;
    }

    static Failure malformed(String what, Exception e) {
        Throwable inner = e instanceof JAXBException && e.getCause() != null ? e.getCause() : e;
        String why = String.valueOf(inner.getMessage())
                .replaceFirst("ParseError at \\[row,col]:\\[(-?\\d+),(-?\\d+)]\\s*Message:", "line $1, column $2:");
        if (why.contains("maxElementDepth")) {
            return Failure.invalid(what + " is nested deeper than the limit of " + DEEPEST + " elements");
        }
        return Failure.invalid(
                what + " is not acceptable XML: " + why + " (In a URL or form, URL-encode the whole value.)");
    }
}
