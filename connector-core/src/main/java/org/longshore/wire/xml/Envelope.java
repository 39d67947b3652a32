package org.longshore.wire.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import org.longshore.spi.Failure;
import org.longshore.wire.ErrorCode;

/** The {@code autnresponse} around every answer. */
public final class Envelope {
    /** How responses write a moment, except in QueueInfo. */
    public static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("dd MMM yy HH:mm:ss", Locale.ENGLISH).withZone(ZoneId.systemDefault());

    public enum Format {
        XML,
        JSON,
        SIMPLEJSON;

        // The vendor's client accepts text/xml, but not application/xml.
        public String contentType() {
            return (this == XML ? "text/xml" : "application/json") + "; charset=UTF-8";
        }
    }

    private Envelope() {}

    public static byte[] success(String action, Node data, Format format) {
        return write(action, "SUCCESS", data, format);
    }

    public static byte[] error(String action, ErrorCode code, String message, Format format) {
        Node error = new Node("error")
                .add("errorid", "LONGSHORE" + action.toUpperCase(Locale.ROOT) + code.number())
                .add("rawerrorid", "0x" + Integer.toHexString(code.number()).toUpperCase(Locale.ROOT))
                .add("errorstring", message)
                .add("errordescription", message)
                .add("errorcode", code)
                .add("errortime", TIME.format(Instant.now()));
        return write(action, "ERROR", Node.data().add(error), format);
    }

    private static byte[] write(String action, String response, Node data, Format format) {
        Node root = new Node("autnresponse")
                .with("xmlns:autn", "http://schemas.autonomy.com/aci/")
                .add("action", action.toUpperCase(Locale.ROOT))
                .add("response", response)
                .add(data);
        String text = format == Format.XML
                ? "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + XmlWriter.write(root)
                : JsonWriter.write(root, format == Format.SIMPLEJSON);
        return (text + "\n").getBytes(UTF_8);
    }

    /** The data of an answer; an error answer is thrown. Empty if this is no answer of a connector. */
    public static Optional<Node> open(byte[] xml) {
        Node root;
        try {
            root = XmlReader.read(xml, "the answer");
        } catch (Failure notXml) {
            return Optional.empty();
        }
        if (root.textOf("response").equals("ERROR")) {
            throw new Failure(
                    ErrorCode.faultOf(root.textOf("responsedata", "error", "errorcode")),
                    root.textOf("responsedata", "error", "errorstring"));
        }
        return root.all("responsedata").stream().findFirst();
    }
}
