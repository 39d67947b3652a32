package org.longshore.send;

import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOConsumer;
import org.longshore.config.Settings;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.Document;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.state.Row;
import org.longshore.wire.ActionClient;
import org.longshore.wire.Batch;
import org.longshore.wire.BearerToken;
import org.longshore.wire.Count;
import org.longshore.wire.Endpoint;
import org.longshore.wire.Handshake;
import org.longshore.wire.Identifier;
import org.longshore.wire.Insert;
import org.longshore.wire.Listing;
import org.longshore.wire.Node;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;
import org.longshore.wire.PastReceipt;
import org.longshore.wire.QueueEntry;
import org.longshore.wire.Stamp;
import org.longshore.wire.Tls;

/** A target reached over HTTP. It trusts no answer that does not fit what was asked. */
public final class RemoteTarget implements Target {
    private static final Duration HANDSHAKE_PATIENCE = Duration.ofSeconds(30);
    /** A slow disk, by which we judge how long a target may be silent while it reads files back. */
    private static final long SLOWEST_BYTES_PER_SECOND = 5 << 20;

    private final ActionClient client;
    private final String section;
    private final Duration patience;
    private Consumer<String> beforeChanging = reference -> {};

    public RemoteTarget(Settings task) {
        section = task.find(SyncSettings.TARGET_TASK).orElse("");
        patience = task.get(SyncSettings.IDLE_TIMEOUT);
        client = new ActionClient(new Endpoint(
                task.get(SyncSettings.HOST),
                task.get(SyncSettings.PORT),
                Tls.namedBy(task, SyncSettings.SSL_CONFIG).orElse(null),
                BearerToken.from(task, SyncSettings.TOKEN_FILE, SyncSettings.TOKEN_VARIABLE)
                        .orElse(null)));
    }

    @Override
    public Handshake handshake() {
        return greet("", "").handshake();
    }

    /** A handshake, and the sender's stamp. */
    record Greeting(Handshake handshake, Stamp stamp) {}

    /** @param anchor the folder that holds the sender's stamp; empty if it has none yet */
    Greeting greet(String sender, String anchor) {
        try {
            Node answer = call(Map.of("action", "Handshake", "Sender", sender, "Anchor", anchor), HANDSHAKE_PATIENCE);
            return new Greeting(Handshake.from(answer), stampIn(answer));
        } catch (Failure failure) {
            boolean answered = failure.getCause() == null;
            throw new Failure(
                    Fault.UNAVAILABLE,
                    answered
                            ? "the ingest target " + client.address() + " cannot take files: " + failure.getMessage()
                            : failure.getMessage() + ". " + client.adviceFor(failure),
                    failure);
        }
    }

    /** The step gets one of the references of each request that changes files, before that is sent. */
    void beforeChanging(Consumer<String> step) {
        beforeChanging = step;
    }

    /** Raises the sender's stamp in this folder to that run. */
    Stamp stamp(String sender, String anchor, long run) {
        return stampIn(call(
                Map.of("action", "Handshake", "Sender", sender, "Anchor", anchor, "Run", Long.toString(run)),
                patience));
    }

    private static Stamp stampIn(Node handshake) {
        return Stamp.in(handshake)
                .orElseThrow(() -> Failure.unavailable(
                        "it is an older Longshore, which would replace files without keeping them; upgrade it"));
    }

    void receipts(String sender, long fromRun, Consumer<PastReceipt> receipts) {
        lines(
                Map.of("action", "Receipts", "Sender", sender, "FromRun", Long.toString(fromRun)),
                patience,
                line -> receipts.accept(PastReceipt.parse(line)),
                problem -> {});
    }

    void expire(String sender, Duration retention) {
        call(
                Map.of("action", "Expire", "Sender", sender, "Retention", retention.toMillis() + "ms"),
                patience.multipliedBy(10));
    }

    Duration patience() {
        return patience;
    }

    Node call(Map<String, String> parameters, Duration longestSilence) {
        return client.call(inSection(parameters), longestSilence);
    }

    void stream(Map<String, String> parameters, Duration longestSilence, IOConsumer<InputStream> reader) {
        client.stream(inSection(parameters), longestSilence, reader);
    }

    /** For an action that answers as a {@link Listing}. */
    void lines(
            Map<String, String> parameters,
            Duration longestSilence,
            Consumer<String> lines,
            Consumer<String> problems) {
        stream(parameters, longestSilence, answer -> Listing.read(answer, lines, problems));
    }

    private Map<String, String> inSection(Map<String, String> parameters) {
        Map<String, String> all = new LinkedHashMap<>(parameters);
        all.put("ConfigSection", section);
        return all;
    }

    @Override
    public List<Outcome> insert(List<Parcel> parcels) {
        beforeChanging.accept(parcels.get(0).document().reference());
        // To replace a file, the target may first have to read what is there.
        long replaced = parcels.stream()
                .flatMap(parcel -> parcel.terms().sent().stream())
                .mapToLong(Checksum::length)
                .sum();
        // Nor does a byte move here while it copies files that it was given by path.
        long copied = parcels.stream()
                .filter(Parcel::isByPath)
                .mapToLong(parcel -> parcel.entry().size())
                .sum();
        Node answer = client.send(fetch("Insert", Map.of()), patienceFor(replaced + copied), batch -> {
            batch.documents(describe(parcels));
            for (int id = 0; id < parcels.size(); id++) {
                parcels.get(id).writeTo(batch, id);
            }
        });
        return outcomes(
                answer,
                parcels.stream().map(parcel -> parcel.document().reference()).toList());
    }

    /** Queues an Insert of files by path, under this token. */
    void enqueue(String token, List<Parcel> parcels) {
        beforeChanging.accept(parcels.get(0).document().reference());
        client.send(
                fetch("Insert", Map.of("Sync", "false", "RequestID", token)),
                patience,
                batch -> batch.documents(describe(parcels)));
    }

    QueueEntry status(String token) {
        try {
            return client
                    .call(Map.of("action", "QueueInfo", "QueueAction", "getStatus", "Token", token), patience)
                    .all("actions", "action")
                    .stream()
                    .findFirst()
                    .map(QueueEntry::new)
                    .orElseThrow(RemoteTarget::unanswered);
        } catch (Failure failure) {
            if (failure.fault() == Fault.NOT_FOUND) {
                return QueueEntry.unknown();
            }
            throw failure;
        }
    }

    /** Lets the result expire. */
    void acknowledge(String token) {
        try {
            client.call(Map.of("action", "QueueInfo", "QueueAction", "acknowledge", "Token", token), patience);
        } catch (Failure failure) {
            // A sender that was granted single actions may not, and must not be stuck for that.
            if (failure.fault() != Fault.DENIED) {
                throw failure;
            }
        }
    }

    private static List<Node> describe(List<Parcel> parcels) {
        return IntStream.range(0, parcels.size())
                .mapToObj(id -> parcels.get(id).describe(id))
                .toList();
    }

    @Override
    public List<Optional<Failure>> delete(List<Row.Claim> claims, Origin origin) {
        beforeChanging.accept(claims.get(0).reference());
        return each(
                "Delete",
                claims,
                claim -> Map.of(Identifier.SENT, Checksum.join(claim.sent()), Identifier.ORIGIN, origin.toString()),
                answer -> {});
    }

    @Override
    public List<Optional<Failure>> narrow(List<Row.Claim> claims, LongConsumer changed) {
        return each(
                "Narrow",
                claims,
                claim -> Map.of(
                        Identifier.SENT,
                        Checksum.join(claim.sent()),
                        Identifier.MODE,
                        Integer.toOctalString(claim.mode())),
                answer -> answer.all("documentcounts", "documentcount")
                        .forEach(counts ->
                                changed.accept(Long.parseLong("0" + counts.attribute(Count.NARROWED.label())))));
    }

    private List<Optional<Failure>> each(
            String action,
            List<Row.Claim> claims,
            Function<Row.Claim, Map<String, String>> properties,
            Consumer<Node> counts) {
        List<String> identifiers = claims.stream()
                .map(claim -> new Identifier("", section, claim.reference(), properties.apply(claim)).encode())
                .toList();
        long bytes = claims.stream()
                .flatMap(claim -> claim.sent().stream())
                .mapToLong(Checksum::length)
                .sum();
        Node answer =
                client.call(fetch(action, Map.of("Identifiers", String.join(",", identifiers))), patienceFor(bytes));
        counts.accept(answer);
        Map<String, Optional<Failure>> results = new HashMap<>();
        answer.all("tasks", "success").forEach(node -> results.put(node.text(), Optional.empty()));
        answer.all("tasks", "failed")
                .forEach(
                        node -> results.put(node.text(), Optional.of(((Outcome.Failed) Outcome.from(node)).failure())));
        return identifiers.stream()
                .map(identifier -> results.getOrDefault(identifier, Optional.of(unanswered())))
                .toList();
    }

    @Override
    public List<Outcome> stat(List<String> references, long bytes, boolean deep) {
        String identifiers = references.stream()
                .map(reference -> new Identifier("", section, reference, Map.of()).encode())
                .collect(Collectors.joining(","));
        return outcomes(
                client.call(
                        fetch("Stat", Map.of("Identifiers", identifiers, "Deep", Boolean.toString(deep))),
                        patienceFor(bytes)),
                references);
    }

    @Override
    public List<Outcome> createEmpty(List<String> references, Origin origin) {
        beforeChanging.accept(references.get(0));
        Insert.Terms terms =
                new Insert.Terms(Set.of(), false, false, Attributes.DEFAULT_MODE, Instant.now(), false, origin, "");
        return outcomes(
                client.send(fetch("Insert", Map.of()), patience, batch -> {
                    batch.documents(IntStream.range(0, references.size())
                            .mapToObj(id -> Batch.document(id, new Document(references.get(id), List.of()), terms))
                            .toList());
                    for (int id = 0; id < references.size(); id++) {
                        batch.data(id);
                        batch.trailer(Checksum.EMPTY);
                    }
                }),
                references);
    }

    @Override
    public void list(String folder, Consumer<String> files, Consumer<String> problems) {
        lines(Map.of("action", "List", "Reference", folder), patience, files, problems);
    }

    Duration patienceFor(long bytes) {
        return patience.plusSeconds(bytes / SLOWEST_BYTES_PER_SECOND);
    }

    private Map<String, String> fetch(String action, Map<String, String> more) {
        Map<String, String> parameters = new LinkedHashMap<>();
        parameters.put("action", "Fetch");
        parameters.put("FetchAction", action);
        parameters.put("Sync", "true");
        parameters.put("ConfigSection", section);
        parameters.putAll(more);
        return parameters;
    }

    private static List<Outcome> outcomes(Node answer, List<String> references) {
        Map<String, Outcome> byId = new HashMap<>();
        Outcome.allIn(answer).forEach(outcome -> byId.put(outcome.id(), outcome));
        return IntStream.range(0, references.size())
                .mapToObj(id -> Optional.ofNullable(byId.get(Integer.toString(id)))
                        .filter(outcome -> outcome.reference().equals(references.get(id)))
                        .orElseGet(() -> new Outcome.Failed(Integer.toString(id), references.get(id), unanswered())))
                .toList();
    }

    private static Failure unanswered() {
        return Failure.unavailable("the target's answer says nothing of this document");
    }

    @Override
    public void close() {
        client.close();
    }
}
