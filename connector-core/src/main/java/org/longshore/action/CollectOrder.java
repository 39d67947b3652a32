package org.longshore.action;

import java.util.List;
import java.util.stream.IntStream;
import org.longshore.spi.Field;
import org.longshore.wire.xml.IdentifiersXml;
import org.longshore.wire.xml.Node;
import org.longshore.wire.xml.XmlReader;

/**
 * One document of a Collect.
 *
 * @param destination empty if it goes to the ingest target
 * @param filename empty if its copy gets a name of our making
 */
record CollectOrder(String identifier, List<Field> fields, String destination, String filename) {
    /** Those of an IdentifiersXML. A document's own {@code destination} takes the place of the request's. */
    static List<CollectOrder> read(String xml, String destination) {
        List<IdentifiersXml> items = IdentifiersXml.read(xml);
        List<Node> nodes = XmlReader.read(xml, "IdentifiersXML").all("identifier");
        return IntStream.range(0, items.size())
                .mapToObj(i -> {
                    String own = nodes.get(i).attribute("destination").strip();
                    return new CollectOrder(
                            items.get(i).identifier(),
                            items.get(i).fields(),
                            own.isEmpty() ? destination : own,
                            nodes.get(i).attribute("filename"));
                })
                .toList();
    }
}
