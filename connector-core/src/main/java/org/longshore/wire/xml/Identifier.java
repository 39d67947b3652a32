package org.longshore.wire.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.task.Task;
import org.longshore.wire.Origin;

/**
 * Names a document in requests: base64 of {@code <id t="File" s="TASK" r="reference"/>}.
 *
 * @param section the task; empty for whichever holds the reference
 */
public record Identifier(String type, String section, String reference, Map<String, String> properties) {
    /** On a synced delete: the only content that may be deleted. */
    public static final String SENT = "LONGSHORE_SENT";

    /** On a synced delete: its {@link Origin}. */
    public static final String ORIGIN = "LONGSHORE_ORIGIN";

    /** On a Narrow: the widest mode that the file may have, in octal. */
    public static final String MODE = "LONGSHORE_MODE";

    public static Identifier of(Task task, Entry entry) {
        return new Identifier(
                entry.isFolder() ? "Directory" : "File", task.key(), task.reference(entry.location()), Map.of());
    }

    public static Identifier decode(String text) {
        byte[] xml;
        try {
            // A space is a + that was not URL-encoded. Unlike content, a damaged identifier cannot pass unnoticed.
            xml = Base64.getDecoder().decode(text.replaceAll("[\r\n\t]", "").replace(' ', '+'));
        } catch (IllegalArgumentException e) {
            throw Failure.invalid("an identifier must be base64; get one from FetchAction=Identifiers");
        }
        Node id = XmlReader.read(xml, "the decoded identifier");
        Map<String, String> properties = new TreeMap<>();
        for (Node property : id.children()) {
            String value = either(property, "v", "value");
            properties.put(either(property, "n", "name"), value.isEmpty() ? property.text() : value);
        }
        String reference = either(id, "r", "reference");
        if (reference.isEmpty()) {
            throw Failure.invalid(
                    "the identifier names no reference; it should decode to <id s=\"TASK\" r=\"reference\"/>");
        }
        return new Identifier(either(id, "t", "type"), either(id, "s", "section"), reference, properties);
    }

    private static String either(Node node, String shortName, String longName) {
        return node.attribute(shortName).isEmpty() ? node.attribute(longName) : node.attribute(shortName);
    }

    public String encode() {
        // Scripts get one for every file, and a marshaller costs more than all else that they do.
        StringBuilder xml = new StringBuilder("<id")
                .append(type.isEmpty() ? "" : XmlWriter.attribute("t", type))
                .append(XmlWriter.attribute("s", section))
                .append(XmlWriter.attribute("r", reference))
                .append(properties.isEmpty() ? "/>" : ">");
        properties.forEach((name, value) -> xml.append("<p")
                .append(XmlWriter.attribute("n", name))
                .append(XmlWriter.attribute("v", value))
                .append("/>"));
        return Base64.getEncoder()
                .encodeToString(xml.append(properties.isEmpty() ? "" : "</id>")
                        .toString()
                        .getBytes(UTF_8));
    }
}
