package org.longshore.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.longshore.aci.call.Call;
import org.longshore.runtime.queue.Spool;
import org.longshore.runtime.queue.Spools;
import org.longshore.spi.Failure;
import org.longshore.wire.http.Parts;
import org.longshore.wire.xml.InsertXmlFuzzer;

/** Fuzzes the decoding of a request. An input is a line with the target, a line with the content type, and a body. */
public final class RequestFuzzer {
    private static final Spool SPOOL = Spools.in(Path.of("../request-state"));

    private RequestFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        ByteArrayInputStream request = new ByteArrayInputStream(input);
        try (RequestDecoder decoder = new RequestDecoder(SPOOL, 2048)) {
            decoder.readTarget(line(request));
            decoder.readBody(request, line(request), -1);
            Call call = decoder.call();
            call.find(Call.RESPONSE_FORMAT);
            if (call.insertXml() != null) {
                InsertXmlFuzzer.readAll(call.insertXml());
            }
            Parts parts = call.parts();
            while (parts != null && parts.next().isPresent()) {
                parts.content().transferTo(OutputStream.nullOutputStream());
            }
        } catch (Failure | IOException refused) {
            // The right answer to bad input.
        }
    }

    private static String line(ByteArrayInputStream request) {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = request.read(); next >= 0 && next != '\n'; next = request.read()) {
            line.write(next);
        }
        return line.toString(UTF_8);
    }
}
