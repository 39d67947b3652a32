package org.longshore.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.io.input.ProxyInputStream;
import org.eclipse.jetty.http.MultiPart;
import org.jspecify.annotations.Nullable;
import org.longshore.aci.call.Call;
import org.longshore.runtime.queue.Spool;
import org.longshore.spi.Failure;
import org.longshore.wire.http.Batch;
import org.longshore.wire.http.Parts;
import org.longshore.wire.xml.IdentifiersXml;
import org.longshore.wire.xml.InsertXml;

/** Gathers a call from the target and the body of a request. Closing it frees what it spooled. */
final class RequestDecoder implements AutoCloseable {
    static final int MOST_PARAMETER_MIB = 16;
    private static final int MOST_PARAMETERS = 1000;

    private final Spool spool;
    private final long largest;
    private final Map<String, String> parameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private Spool.@Nullable Item insertXml;
    private @Nullable Parts parts;
    private int room = MOST_PARAMETER_MIB << 20;
    private int count;
    private long received;

    RequestDecoder(Spool spool, long largest) {
        this.spool = spool;
        this.largest = largest;
    }

    /** What has been decoded so far. */
    Call call() {
        return new Call(parameters, insertXml, parts);
    }

    /** Reads {@code /action=X&k=v} and {@code /?action=X&k=v} alike. */
    void readTarget(String target) throws IOException {
        readForm(new ByteArrayInputStream(target.replaceFirst("^/*\\??", "").getBytes(UTF_8)));
    }

    /**
     * Any body that is not multipart is a form, whatever it is labelled: the vendor's client says text/plain.
     *
     * @param length as the request declares it, or -1
     */
    void readBody(InputStream body, @Nullable String contentType, long length) throws IOException {
        if (!isMultipart(contentType)) {
            if (length > largest) {
                throw tooLarge();
            }
            readForm(body);
            return;
        }
        String boundary;
        try {
            boundary = MultiPart.extractBoundary(contentType);
        } catch (IllegalArgumentException e) {
            throw Failure.invalid("the multipart Content-Type has an unclosed quote; close it");
        }
        if (boundary == null || boundary.isEmpty()) {
            throw Failure.invalid("the multipart Content-Type has no boundary");
        }
        Parts all = new Parts(body, boundary);
        for (Optional<String> name = all.next(); name.isPresent(); name = all.next()) {
            if (name.get().startsWith(Batch.DATA_PREFIX)) {
                parts = all;
                return;
            }
            accept(name.get().strip(), all.content());
        }
    }

    static boolean isMultipart(@Nullable String contentType) {
        return contentType != null && contentType.toLowerCase(Locale.ROOT).startsWith("multipart/");
    }

    void unlessGiven(String name, String value) {
        parameters.putIfAbsent(name, value);
    }

    private void readForm(InputStream bytes) throws IOException {
        FormReader form = new FormReader(bytes);
        for (Optional<String> name = form.next(); name.isPresent(); name = form.next()) {
            accept(name.get(), form.value());
        }
    }

    private void accept(String name, InputStream value) throws IOException {
        if (++count > MOST_PARAMETERS) {
            throw Failure.invalid("the request has more than the limit of " + MOST_PARAMETERS + " parameters");
        }
        if (name.equalsIgnoreCase(Call.INSERT_XML)) {
            if (insertXml != null) {
                throw Failure.invalid("InsertXML is given twice; put all the documents in one");
            }
            insertXml = spool.receive(new Limited(value));
            return;
        }
        byte[] bytes = new Limited(value).readNBytes(room + 1);
        room -= bytes.length;
        if (room < 0) {
            throw Failure.invalid("the parameters other than InsertXML are larger than the limit of "
                    + MOST_PARAMETER_MIB + " MiB; split the request");
        }
        if (!name.equalsIgnoreCase(IdentifiersXml.PARAMETER)) {
            requireFewAndShortItems(name, bytes);
        }
        String text = new String(bytes, UTF_8);
        String earlier = parameters.put(name, text);
        if (earlier != null && !earlier.strip().equalsIgnoreCase(text.strip())) {
            throw Failure.invalid("the parameter " + name + " is given twice, with different values; give it once");
        }
    }

    /** Any value may be read as a list, and any item as a config or an identifier, which takes far more memory. */
    private static void requireFewAndShortItems(String name, byte[] value) {
        int items = 1;
        int start = 0;
        for (int at = 0; at < value.length; at++) {
            if (value[at] == ',') {
                start = at + 1;
                items += start < value.length ? 1 : 0;
            } else if (at - start >= IdentifiersXml.LONGEST_IDENTIFIER_KIB << 10) {
                throw Failure.invalid("the parameter " + name + " has a value that is longer than the limit of "
                        + IdentifiersXml.LONGEST_IDENTIFIER_KIB + " KiB; shorten it");
            }
        }
        if (items > InsertXml.MOST_DOCUMENTS) {
            throw Failure.invalid("the parameter " + name + " has more than the limit of " + InsertXml.MOST_DOCUMENTS
                    + " items; split the request");
        }
    }

    private Failure tooLarge() {
        return Failure.invalid("the request is larger than the limit of " + largest
                + " bytes (MaxFileUploadSize); split it, or insert by path");
    }

    @Override
    public void close() {
        if (insertXml != null) {
            insertXml.close();
        }
    }

    private final class Limited extends ProxyInputStream {
        Limited(InputStream bytes) {
            super(bytes);
        }

        @Override
        protected void afterRead(int bytes) {
            received += Math.max(0, bytes);
            if (received > largest) {
                throw tooLarge();
            }
        }
    }
}
