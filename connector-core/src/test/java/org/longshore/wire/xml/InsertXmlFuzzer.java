package org.longshore.wire.xml;

import java.io.IOException;
import java.io.OutputStream;
import org.longshore.spi.Failure;
import org.longshore.wire.Insert;

/** Fuzzes the reading of an InsertXML and of the content in it. */
public final class InsertXmlFuzzer {
    private InsertXmlFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        readAll(Payload.of(input));
    }

    public static void readAll(Payload xml) {
        try (InlineContent contents = new InlineContent(xml)) {
            for (Insert insert : InsertXml.read(xml)) {
                if (insert.source() instanceof Insert.Inline inline) {
                    drain(contents, inline);
                }
            }
        } catch (Failure refused) {
            // The right answer to bad input.
        }
    }

    private static void drain(InlineContent contents, Insert.Inline inline) {
        try {
            contents.open(inline).transferTo(OutputStream.nullOutputStream());
        } catch (Failure | IOException refused) {
            // One bad document does not stop the next.
        }
    }
}
