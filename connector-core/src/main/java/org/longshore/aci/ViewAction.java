package org.longshore.aci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.URLConnection;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.binary.Base64InputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.IdentifiedFile;
import org.longshore.aci.call.Overrides;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.config.Type;
import org.longshore.runtime.Service;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Field;
import org.longshore.task.Task;
import org.longshore.wire.xml.Envelope;
import org.longshore.wire.xml.Node;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves one file's content, in a way that no browser will run. */
public record ViewAction(Service service) implements Action {
    private static final Logger LOG = LoggerFactory.getLogger("log.view");
    private static final Parameter<String> IDENTIFIER =
            Parameter.text("Identifier", "The file, by an identifier from FetchAction=Identifiers.");
    private static final Parameter<Boolean> RAW =
            Parameter.flag("NoACI", true, "Answer with the bytes alone. With False they come as base64 in a response.");
    private static final Parameter<Boolean> WITH_METADATA =
            Parameter.flag("WithMetadata", true, "With NoACI=False: give the reference and the fields too.");
    private static final Parameter<String> RANGE = Parameter.text(
            "Range", "One range, such as bytes=0-99, bytes=100- or bytes=-100. The Range header works too.");
    private static final Parameter<Optional<Instant>> VERSION = new Parameter<>(
            "Version",
            Type.of("version", ViewAction::version),
            "",
            "Give what has landed of the file, as bytes alone: Last, or the time at of a version that Why lists.");

    private static final Pattern ONE_RANGE =
            Pattern.compile("bytes\\s*=\\s*(?:([0-9]{1,18})-([0-9]{1,18})?|-([0-9]{1,18}))", Pattern.CASE_INSENSITIVE);

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "View",
                ActionSpec.Role.QUERY,
                "Gives a file's content.",
                IDENTIFIER,
                RAW,
                WITH_METADATA,
                RANGE,
                VERSION,
                Parameter.CONFIG_SECTION);
    }

    @Override
    public Reply run(Call call) {
        Overrides.apply(service.setup(), spec(), call);
        IdentifiedFile named = IdentifiedFile.resolve(service.setup(), call, call.get(IDENTIFIER), false);
        if (call.find(VERSION).isPresent()) {
            VersionReader.Opened version =
                    new VersionReader(service).open(named.task(), named.location(), call.get(VERSION));
            return new Reply.Raw(200, downloadHeaders(named.location().name(), version.length()), version.bytes());
        }
        Entry file = named.task().file(named.location());
        LOG.debug("{}: viewing {}", named.task().key(), named.task().reference(file.location()));
        return call.get(RAW) ? raw(named.task(), file, call.text(RANGE)) : enveloped(named.task(), file, call);
    }

    private static Optional<Instant> version(String text) {
        try {
            return text.equalsIgnoreCase("Last") ? Optional.empty() : Optional.of(Instant.parse(text));
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("expected Last, or a time such as 2026-01-31T12:00:00Z", e);
        }
    }

    private static Reply raw(Task task, Entry file, String rangeText) {
        long first = 0;
        long last = file.size() - 1;
        // As HTTP has it, a range that we do not understand gets the whole file.
        Matcher range = ONE_RANGE.matcher(rangeText);
        Map<String, String> headers = new HashMap<>();
        if (range.matches()) {
            first = range.group(1) != null
                    ? Long.parseLong(range.group(1))
                    : Math.max(0, file.size() - Long.parseLong(range.group(3)));
            last = range.group(2) != null ? Math.min(last, Long.parseLong(range.group(2))) : last;
            if (first > last) {
                return new Reply.Raw(
                        416, Map.of("Content-Range", "bytes */" + file.size()), InputStream.nullInputStream());
            }
            headers.put("Content-Range", "bytes " + first + "-" + last + "/" + file.size());
        }
        headers.putAll(downloadHeaders(file.location().name(), last - first + 1));
        headers.put("Accept-Ranges", "bytes");
        return new Reply.Raw(range.matches() ? 206 : 200, headers, content(task, file, first, last - first + 1));
    }

    private static Map<String, String> downloadHeaders(String name, long length) {
        return Map.of(
                "Content-Type",
                "application/octet-stream",
                "Content-Disposition",
                "attachment; filename=\"" + name.replaceAll("[^\\w .-]", "_") + "\"; filename*=UTF-8''"
                        + URLEncoder.encode(name, UTF_8).replace("+", "%20").replace("*", "%2A"),
                "Content-Security-Policy",
                "sandbox; default-src 'none'",
                "Content-Length",
                Long.toString(length));
    }

    /** The content is streamed into its place in the response, so that a file of any size fits in memory. */
    private static Reply enveloped(Task task, Entry file, Call call) {
        Node data = Node.data();
        if (call.get(WITH_METADATA)) {
            Node metadata = new Node("metadata");
            Stream.concat(file.fields().stream(), task.store().fields(file.location()).stream())
                    .forEach(field -> metadata.add(element(field)));
            data.add("reference", task.reference(file.location())).add(metadata);
        }
        String marker = UUID.randomUUID().toString();
        data.add(
                        "mime-type",
                        requireNonNullElse(
                                URLConnection.getFileNameMap()
                                        .getContentTypeFor(file.location().name()),
                                "application/octet-stream"))
                .add("filename", file.location().name())
                .add("content", marker);
        Envelope.Format format = call.get(Call.RESPONSE_FORMAT);
        String[] around = new String(Envelope.success(call.action(), data, format), UTF_8).split(marker, -1);
        List<InputStream> pieces = List.of(
                new ByteArrayInputStream(around[0].getBytes(UTF_8)),
                Base64InputStream.builder()
                        .setInputStream(content(task, file, 0, file.size()))
                        .setEncode(true)
                        .get(),
                new ByteArrayInputStream(around[1].getBytes(UTF_8)));
        return new Reply.Raw(
                200,
                Map.of("Content-Type", format.contentType()),
                new SequenceInputStream(Collections.enumeration(pieces)));
    }

    // A field's name is the user's text, and not every text can be an element's name.
    private static Node element(Field field) {
        return field.name().matches("[A-Za-z_][\\w.-]*")
                ? Node.leaf(field.name(), field.value())
                : Node.leaf("field", field.value()).with("name", field.name());
    }

    private static InputStream content(Task task, Entry file, long offset, long length) {
        try {
            return BoundedInputStream.builder()
                    .setInputStream(task.store().open(file.location(), offset))
                    .setMaxCount(length)
                    .get();
        } catch (IOException e) {
            throw Failure.of("read " + task.reference(file.location()), e);
        }
    }
}
