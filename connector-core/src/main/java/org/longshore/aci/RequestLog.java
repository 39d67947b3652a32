package org.longshore.aci;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.config.Type;
import org.longshore.wire.xml.Envelope;
import org.longshore.wire.xml.Node;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The latest requests. It is the action that lists them, too. */
public final class RequestLog implements Action {
    private static final Logger LOG = LoggerFactory.getLogger("log.action");
    private static final int MOST = 1000;
    private static final int LONGEST_VALUE = 200;
    private static final Pattern NAME = Pattern.compile("(\\[[\\w .-]{1,40}])?[A-Za-z][A-Za-z-]{0,39}");
    private static final Parameter<Integer> TAIL = new Parameter<>(
            "Tail", Type.integer(0, Integer.MAX_VALUE), "100", "How many of the last " + MOST + " requests to list.");
    /** The values of all other parameters are hidden: they could be content or secrets. */
    private static final Set<String> SHOWN = Set.of(
            "action",
            "a",
            "fetchaction",
            "queueaction",
            "queuename",
            "configsection",
            "tasksections",
            "section",
            "sync",
            "token",
            "actionid",
            "responseformat",
            "identifier",
            "identifiers",
            "dryrun",
            "allowdeletes",
            "remap",
            "repair");

    /** An open console or a monitor would soon push every other request out of the list. */
    private static final Set<String> POLLED = Set.of("overview", "outstanding", "metrics", "health");

    private final Deque<Node> entries = new ArrayDeque<>();

    public void add(Call call, String client, Instant start, String status) {
        // A handshake that names no sender is that of a sender's status, which polls too.
        boolean probe = call.action().equalsIgnoreCase("Handshake")
                && call.parameters().getOrDefault("Sender", "").isEmpty();
        if (status.equals("SUCCESS") && (probe || POLLED.contains(call.action().toLowerCase(Locale.ROOT)))) {
            return;
        }
        String request = Stream.concat(
                        call.parameters().entrySet().stream()
                                .limit(50)
                                .map(parameter -> nameOf(parameter.getKey()) + "="
                                        + (SHOWN.contains(parameter.getKey().toLowerCase(Locale.ROOT))
                                                ? cut(parameter.getValue())
                                                : "(hidden)")),
                        call.insertXml() == null ? Stream.empty() : Stream.of(Call.INSERT_XML + "=(hidden)"))
                .collect(Collectors.joining("&"));
        String duration = String.format(
                Locale.ROOT,
                "%.1f ms",
                (double) Duration.between(start, Instant.now()).toNanos() / 1e6);
        LOG.debug("{} {} {} in {}", client, request, status, duration);
        Node entry = new Node("logentry")
                .add("autn:action", cut(call.action()).toUpperCase(Locale.ROOT))
                .add("autn:request", request)
                .add("autn:client", client)
                .add("autn:time", Envelope.TIME.format(start))
                .add("autn:duration", duration)
                .add("autn:status", status)
                .add("autn:thread", Thread.currentThread().getName().replaceAll("\\D", ""));
        synchronized (entries) {
            entries.add(entry);
            if (entries.size() > MOST) {
                entries.remove();
            }
        }
    }

    // Text that was posted without encoding breaks at each &, and its pieces arrive as names.
    private static String nameOf(String key) {
        return NAME.matcher(key).matches() ? key : "(hidden)";
    }

    private static String cut(String text) {
        return text.codePoints()
                .limit(LONGEST_VALUE)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "GetRequestLog",
                ActionSpec.Role.ADMIN,
                "Lists the latest requests, oldest first, without their content. GRL is another name for it.",
                TAIL);
    }

    @Override
    public Reply run(Call call) {
        synchronized (entries) {
            return new Reply.Data(Node.data()
                    .addAll(entries.stream()
                            .skip(Math.max(0, entries.size() - call.get(TAIL)))
                            .toList()));
        }
    }
}
