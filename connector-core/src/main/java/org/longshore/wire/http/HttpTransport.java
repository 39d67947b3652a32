package org.longshore.wire.http;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.task.Document;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.FetchResult;
import org.longshore.wire.Holdings;
import org.longshore.wire.Insert;
import org.longshore.wire.KeptSizes;
import org.longshore.wire.LargeFile;
import org.longshore.wire.Move;
import org.longshore.wire.OpenUpload;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;
import org.longshore.wire.PastReceipt;
import org.longshore.wire.Provenance;
import org.longshore.wire.Stamp;
import org.longshore.wire.Transport;
import org.longshore.wire.Upload;
import org.longshore.wire.xml.HandshakeXml;
import org.longshore.wire.xml.Identifier;
import org.longshore.wire.xml.KeptXml;
import org.longshore.wire.xml.MoveProperties;
import org.longshore.wire.xml.Node;
import org.longshore.wire.xml.PartsXml;
import org.longshore.wire.xml.ResultXml;

/** Reaches a target connector over HTTP. It trusts no answer that does not fit what was asked. */
public final class HttpTransport implements Transport {
    private static final Duration HANDSHAKE_PATIENCE = Duration.ofSeconds(30);

    private final TargetClient client;

    /** {@code HttpTransport::new} is a {@link Transport.Factory}. */
    public HttpTransport(Task sender) {
        client = new TargetClient(sender.settings());
    }

    @Override
    public Greeting greet(String sender, String anchor) {
        try {
            Node answer =
                    client.call(Map.of("action", "Handshake", "Sender", sender, "Anchor", anchor), HANDSHAKE_PATIENCE);
            return HandshakeXml.readGreeting(answer);
        } catch (Failure failure) {
            boolean answered = failure.tag() != ActionClient.Trouble.NO_ANSWER;
            throw new Failure(
                    Fault.UNAVAILABLE,
                    answered
                            ? "the ingest target " + client.actions().address() + " cannot take files: "
                                    + failure.getMessage()
                            : failure.getMessage() + ". " + client.actions().adviceFor(failure),
                    failure);
        }
    }

    @Override
    public Stamp stamp(String sender, String anchor, long run) {
        Node answer = client.call(
                Map.of("action", "Handshake", "Sender", sender, "Anchor", anchor, "Run", Long.toString(run)),
                client.patience());
        return HandshakeXml.readGreeting(answer).stamp();
    }

    @Override
    public void connectAhead() {
        client.actions().connectAhead();
    }

    @Override
    public List<Outcome> insert(List<Upload> uploads) {
        Node answer = client.actions()
                .send(
                        client.fetch("Insert", Map.of()),
                        client.patienceFor(uploads.stream()
                                .mapToLong(HttpTransport::readAtTarget)
                                .sum()),
                        batch -> batch.uploads(uploads));
        return outcomes(
                answer,
                uploads.stream().map(upload -> upload.document().reference()).toList());
    }

    @Override
    public Optional<OpenUpload> beginParts(Document document, Insert.Terms terms, LargeFile file) {
        return PartsXml.read(client.actions()
                .send(
                        client.inSection(Map.of(
                                "action", "BeginParts",
                                "Version", file.version(),
                                "Size", Long.toString(file.size()),
                                "PartSize", Long.toString(file.partSize()))),
                        client.patienceFor(lengthOf(terms.sent())),
                        batch -> batch.documents(List.of(Batch.document(0, document, terms)))));
    }

    @Override
    public void sendParts(String ticket, long offset, List<Upload.Bytes> parts) {
        client.actions()
                .send(
                        Map.of("action", "SendParts", "Ticket", ticket, "Offset", Long.toString(offset)),
                        client.patience(),
                        batch -> batch.parts(parts));
    }

    @Override
    public void discardParts(String sender, List<String> versions) {
        client.call(
                Map.of("action", "DiscardParts", "Sender", sender, "Versions", String.join(",", versions)),
                client.patience());
    }

    /** No byte moves here while the target reads a file that it replaces, or copies one that it was given by path. */
    private static long readAtTarget(Upload upload) {
        if (upload.content() instanceof Upload.InParts ahead) {
            // It may have to read its parts back, or to copy them.
            return ahead.parts().whole().length() + lengthOf(upload.terms().sent());
        }
        long copied = upload.content() instanceof Upload.AtPath path
                ? requireNonNullElse(path.file().size(), 0L)
                : 0;
        return copied + lengthOf(upload.terms().sent());
    }

    private static long lengthOf(Set<Checksum> contents) {
        return contents.stream().mapToLong(Checksum::length).sum();
    }

    @Override
    public List<Optional<Failure>> delete(List<Copy> copies, Origin origin) {
        List<String> identifiers = identifiers(copies, Identifier.ORIGIN, copy -> origin.toString());
        return failures(change("Delete", copies, identifiers), identifiers);
    }

    @Override
    public List<Outcome> move(List<Move> moves, Origin origin, boolean dryRun) {
        List<String> identifiers = moves.stream()
                .map(move -> client.identifier(move.to().reference(), MoveProperties.write(move, origin)))
                .toList();
        Map<String, FetchResult.Handled> results = byIdentifier(ResultXml.read(client.call(
                client.fetch(
                        "Move",
                        Map.of("Identifiers", String.join(",", identifiers), "DryRun", Boolean.toString(dryRun))),
                client.patienceFor(moves.stream()
                        .mapToLong(move -> move.content().length())
                        .sum()))));
        return IntStream.range(0, moves.size())
                .mapToObj(i -> Optional.ofNullable(results.get(identifiers.get(i)))
                        .map(result -> moves.get(i).outcome(result.reference(), result.failure()))
                        .orElseGet(() -> moves.get(i).outcome("", Optional.of(unanswered()))))
                .toList();
    }

    @Override
    public Narrowed narrow(List<Copy> copies) {
        List<String> identifiers = identifiers(copies, Identifier.MODE, copy -> Integer.toOctalString(copy.mode()));
        FetchResult result = change("Narrow", copies, identifiers);
        return new Narrowed(failures(result, identifiers), result.total(Count.NARROWED));
    }

    private List<String> identifiers(List<Copy> copies, String property, Function<Copy, String> value) {
        return copies.stream()
                .map(copy -> client.identifier(
                        copy.reference(),
                        Map.of(Identifier.SENT, Checksum.join(copy.sent()), property, value.apply(copy))))
                .toList();
    }

    private FetchResult change(String action, List<Copy> copies, List<String> identifiers) {
        return ResultXml.read(client.call(
                client.fetch(action, Map.of("Identifiers", String.join(",", identifiers))),
                client.patienceFor(
                        copies.stream().mapToLong(copy -> lengthOf(copy.sent())).sum())));
    }

    private static List<Optional<Failure>> failures(FetchResult result, List<String> identifiers) {
        Map<String, FetchResult.Handled> results = byIdentifier(result);
        return identifiers.stream()
                .map(results::get)
                .map(handled -> handled == null ? Optional.of(unanswered()) : handled.failure())
                .toList();
    }

    private static Map<String, FetchResult.Handled> byIdentifier(FetchResult result) {
        Map<String, FetchResult.Handled> results = new HashMap<>();
        for (FetchResult.DocumentResult document : result.documents()) {
            if (document instanceof FetchResult.Handled handled) {
                results.put(handled.identifier(), handled);
            }
        }
        return results;
    }

    @Override
    public List<Outcome> stat(List<String> references, long bytes, boolean deep) {
        String identifiers = references.stream()
                .map(reference -> client.identifier(reference, Map.of()))
                .collect(Collectors.joining(","));
        return outcomes(
                client.call(
                        client.fetch("Stat", Map.of("Identifiers", identifiers, "Deep", Boolean.toString(deep))),
                        client.patienceFor(bytes)),
                references);
    }

    private static List<Outcome> outcomes(Node answer, List<String> references) {
        Map<String, Outcome> byId = new HashMap<>();
        ResultXml.read(answer).outcomes().forEach(outcome -> byId.put(outcome.id(), outcome));
        return IntStream.range(0, references.size())
                .mapToObj(id -> Optional.ofNullable(byId.get(Integer.toString(id)))
                        .filter(outcome -> outcome.reference().equals(references.get(id)))
                        .orElseGet(() -> new Outcome.Failed(Integer.toString(id), references.get(id), unanswered())))
                .toList();
    }

    static Failure unanswered() {
        return Failure.unavailable("the target's answer says nothing of this document");
    }

    @Override
    public void list(String folder, Consumer<String> files, Consumer<String> problems) {
        client.lines(Map.of("action", "List", "Reference", folder), client.patience(), files, problems);
    }

    @Override
    public void provenance(String folder, Consumer<Provenance> files) {
        client.lines(
                Map.of("action", "List", "Reference", folder, "Provenance", "true"),
                client.patience(),
                line -> files.accept(Provenance.parse(line)),
                problem -> {});
    }

    @Override
    public void receipts(String sender, long fromRun, Consumer<PastReceipt> receipts) {
        client.lines(
                Map.of("action", "Receipts", "Sender", sender, "FromRun", Long.toString(fromRun)),
                client.patience(),
                line -> receipts.accept(PastReceipt.parse(line)),
                problem -> {});
    }

    @Override
    public void expire(String sender, Duration retention) {
        client.call(
                Map.of("action", "Expire", "Sender", sender, "Retention", retention.toMillis() + "ms"),
                client.patience().multipliedBy(10));
    }

    @Override
    public KeptSizes kept(String sender) {
        KeptSizes sum = KeptSizes.NONE;
        for (Node task : client.call(Map.of("action", "Kept", "Sender", sender), TargetClient.SHORT_PATIENCE)
                .all("task")) {
            if (!task.attribute("keptunknown").isEmpty()) {
                throw Failure.unavailable(task.attribute("keptunknown"));
            }
            sum = sum.plus(KeptXml.read(task).orElse(KeptSizes.NONE));
        }
        return sum;
    }

    @Override
    public Holdings holdings() {
        return new HttpHoldings(client, this);
    }

    @Override
    public Transport.Queue queue() {
        return new HttpQueue(client);
    }

    @Override
    public void close() {
        client.close();
    }
}
