package org.longshore.action;

import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.longshore.receive.Operation;
import org.longshore.spi.Control;
import org.longshore.wire.Count;
import org.longshore.wire.Report;
import org.longshore.wire.xml.Node;
import org.longshore.wire.xml.ResultXml;

/** One run of a fetch action. */
final class Job {
    private final String token;
    private final String key;
    private final String action;
    private final Consumer<Node> keeper;
    private final Instant started = Instant.now();
    private final Control control = new Control();
    private final Report report;

    /** A queued action, whose result the keeper stores. */
    static Job queued(String token, String action, Consumer<Node> keeper) {
        return new Job(token, token, action, keeper);
    }

    /** An action that ends with this process. */
    static Job direct(String label, String action) {
        return new Job(label, UUID.randomUUID().toString(), action, result -> {});
    }

    private Job(String token, String key, String action, Consumer<Node> keeper) {
        this.token = token;
        this.key = key;
        this.action = action;
        this.keeper = keeper;
        report = new Report(
                switch (action) {
                    case "Insert" -> Set.of(Count.INSERTED);
                    case "Delete" -> Set.of(Count.DELETED);
                    case "Synchronize" ->
                        Set.of(Count.SEEN, Count.ADDED, Count.UPDATED, Count.DELETED, Count.UNCHANGED);
                    default -> Set.of();
                });
    }

    String token() {
        return token;
    }

    /** Unique to the request, and the same when it runs again after a restart. */
    String key() {
        return key;
    }

    String action() {
        return action;
    }

    Instant started() {
        return started;
    }

    Control control() {
        return control;
    }

    Report report() {
        return report;
    }

    /** This job as the receiver sees it. */
    Operation operation() {
        return new Operation(key, report, control, this::commit);
    }

    Node result() {
        return ResultXml.write(report.result(), action);
    }

    /** Commits the result so far. From here on, a restart does not run the action again. */
    void commit() {
        keeper.accept(result());
    }
}
