package org.longshore.wire.xml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.longshore.spi.Failure;
import org.longshore.spi.Field;

/** One {@code <identifier value=>} of an IdentifiersXML, with the fields that it carries. */
public record IdentifiersXml(String identifier, List<Field> fields) {
    public static final String PARAMETER = "IdentifiersXML";
    /** Also that of any other single value in a request, since an identifier is XML that is read whole. */
    public static final int LONGEST_IDENTIFIER_KIB = 256;

    public static List<IdentifiersXml> read(String xml) {
        List<IdentifiersXml> items = new ArrayList<>();
        try {
            XMLStreamReader reader =
                    new LimitedXml(new ByteArrayInputStream(xml.getBytes(UTF_8)), PARAMETER, "identifier");
            XmlReader.toRoot(reader);
            while (nextChild(reader)) {
                if (reader.getLocalName().equalsIgnoreCase("identifier")) {
                    items.add(read(reader));
                } else {
                    skip(reader);
                }
            }
            XmlReader.toEnd(reader);
        } catch (XMLStreamException | IOException e) {
            throw XmlReader.malformed(PARAMETER, e);
        }
        if (items.isEmpty()) {
            throw Failure.invalid("IdentifiersXML holds no <identifier value=\"…\">");
        }
        return items;
    }

    private static IdentifiersXml read(XMLStreamReader reader) throws XMLStreamException {
        String identifier = XmlReader.startTag(reader).attribute("value").strip();
        if (identifier.length() > LONGEST_IDENTIFIER_KIB << 10) {
            throw Failure.invalid("IdentifiersXML has an identifier that is longer than the limit of "
                    + LONGEST_IDENTIFIER_KIB + " KiB; get one from FetchAction=Identifiers");
        }
        List<Field> fields = new ArrayList<>();
        List<Field> leaves = new ArrayList<>();
        while (nextChild(reader)) {
            if (reader.getLocalName().equalsIgnoreCase("xmlmetadata")) {
                leaves.addAll(XmlReader.element(reader).leaves());
                continue;
            }
            if (reader.getLocalName().equalsIgnoreCase("metadata")) {
                Node field = XmlReader.startTag(reader);
                fields.add(new Field(field.attribute("name"), field.attribute("value")));
            }
            skip(reader);
        }
        fields.addAll(leaves);
        return new IdentifiersXml(identifier, fields);
    }

    /** False at the end tag of the parent. */
    private static boolean nextChild(XMLStreamReader reader) throws XMLStreamException {
        while (reader.next() != END_ELEMENT) {
            if (reader.isStartElement()) {
                return true;
            }
        }
        return false;
    }

    private static void skip(XMLStreamReader reader) throws XMLStreamException {
        while (nextChild(reader)) {
            skip(reader);
        }
    }
}
