package org.longshore.wire.xml;

import jakarta.xml.bind.JAXBContext;
import jakarta.xml.bind.JAXBElement;
import jakarta.xml.bind.JAXBException;
import jakarta.xml.bind.Marshaller;
import jakarta.xml.bind.annotation.XmlAccessType;
import jakarta.xml.bind.annotation.XmlAccessorType;
import jakarta.xml.bind.annotation.XmlAnyAttribute;
import jakarta.xml.bind.annotation.XmlAnyElement;
import jakarta.xml.bind.annotation.XmlMixed;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.xml.namespace.QName;
import org.glassfish.jaxb.core.marshaller.CharacterEscapeHandler;

/** Writes trees of {@link Node} with JAXB. */
public final class XmlWriter {
    private static final JAXBContext CONTEXT = contextFor(Bound.class);

    private XmlWriter() {}

    static JAXBContext contextFor(Class<?> type) {
        try {
            return JAXBContext.newInstance(type);
        } catch (JAXBException e) {
            throw new IllegalStateException(e);
        }
    }

    public static String write(Node root) {
        try {
            StringWriter xml = new StringWriter();
            Marshaller marshaller = CONTEXT.createMarshaller();
            marshaller.setProperty(Marshaller.JAXB_FRAGMENT, true);
            marshaller.setProperty("org.glassfish.jaxb.characterEscapeHandler", (CharacterEscapeHandler)
                    (text, start, length, inAttribute, out) ->
                            out.write(escape(new String(text, start, length), inAttribute)));
            marshaller.marshal(bind(root), xml);
            return xml.toString();
        } catch (JAXBException e) {
            throw new IllegalStateException(e);
        }
    }

    // Clients ignore namespaces and look for the literal prefix, so "autn:pid" is written as a plain name.
    private static JAXBElement<Bound> bind(Node node) {
        Bound bound = new Bound();
        node.attributes().forEach((name, value) -> bound.attributes.put(new QName(name), XmlText.protect(value)));
        if (!node.text().isEmpty()) {
            bound.content.add(XmlText.protect(node.text()));
        }
        node.children().forEach(child -> bound.content.add(bind(child)));
        return new JAXBElement<>(new QName(node.name()), Bound.class, bound);
    }

    /** An attribute with the space before it. */
    static String attribute(String name, String value) {
        return " " + name + "=\"" + escape(XmlText.protect(value), true) + "\"";
    }

    // JAXB's own escaping leaves a tab in an attribute, which a parser reads as a space.
    private static String escape(String text, boolean inAttribute) {
        String escaped = text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\t", "&#9;")
                .replace("\n", "&#10;")
                .replace("\r", "&#13;");
        return inAttribute ? escaped.replace("\"", "&quot;") : escaped;
    }

    @XmlAccessorType(XmlAccessType.FIELD)
    static final class Bound {
        @XmlAnyAttribute
        Map<QName, String> attributes = new LinkedHashMap<>();

        @XmlMixed
        @XmlAnyElement
        List<Object> content = new ArrayList<>();
    }
}
