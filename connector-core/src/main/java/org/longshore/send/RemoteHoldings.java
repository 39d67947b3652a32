package org.longshore.send;

import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.Holding;
import org.longshore.wire.Holdings;
import org.longshore.wire.Node;

/** The holdings of a task's ingest target. */
public final class RemoteHoldings implements Holdings, AutoCloseable {
    /** For commands that have more to say than the target's part. */
    private static final Duration SHORT_PATIENCE = Duration.ofSeconds(5);

    private final RemoteTarget target;

    public RemoteHoldings(Task task) {
        target = new RemoteTarget(task.settings());
    }

    /** The figures of the target's Kept action for what this task has replaced and deleted, summed over its tasks. */
    public static Map<String, Long> sizes(Task task, State state) {
        try (RemoteTarget target = new RemoteTarget(task.settings())) {
            Map<String, Long> sizes = new TreeMap<>();
            for (Node own : target.call(
                            Map.of("action", "Kept", "Sender", TargetStamp.senderOf(task, state)), SHORT_PATIENCE)
                    .all("task")) {
                if (!own.attribute("keptunknown").isEmpty()) {
                    throw Failure.unavailable(own.attribute("keptunknown"));
                }
                own.attributes().forEach((name, figure) -> {
                    if (!name.equals("name")) {
                        sizes.merge(name, Long.valueOf(figure), Long::sum);
                    }
                });
            }
            return sizes;
        }
    }

    /** Whether the target has had runs of this task that its ledger does not know of. */
    public boolean isAheadOf(Task task, State state) {
        // A run that starts during the first look would make it seem so.
        return Stream.generate(() -> new TargetStamp(
                        task, state.database(), TargetStamp.senderOf(task, state), target, Optional.empty()))
                .limit(2)
                .allMatch(stamp -> stamp.finding() == TargetStamp.Finding.OLDER_LEDGER);
    }

    /** The reference as the target spells it. */
    public String resolve(String reference) {
        return target.handshake().resolve(reference);
    }

    @Override
    public List<Holding> earlier(String reference) {
        List<Holding> earlier = new ArrayList<>();
        target.lines(
                Map.of("action", "Versions", "Reference", reference),
                SHORT_PATIENCE,
                line -> earlier.add(Holding.parse(line)),
                problem -> {});
        return earlier;
    }

    @Override
    public void asOf(String reference, @Nullable Instant at, Consumer<Holding> files, Consumer<String> problems) {

        target.lines(
                Map.of(
                        "action",
                        "Versions",
                        "Reference",
                        reference,
                        "Snapshot",
                        "true",
                        "At",
                        at == null ? "" : Long.toString(at.toEpochMilli())),
                target.patience().multipliedBy(10),
                line -> files.accept(Holding.parse(line)),
                problems);
    }

    @Override
    public void read(String reference, Checksum checksum, Instant ended, IOConsumer<InputStream> reader) {
        target.stream(
                Map.of(
                        "action",
                        "Retrieve",
                        "Reference",
                        reference,
                        "Checksum",
                        checksum.toString(),
                        "Ended",
                        Long.toString(ended.toEpochMilli())),
                target.patienceFor(checksum.length()),
                reader);
    }

    @Override
    public boolean isReachable() {
        try {
            target.handshake();
            return true;
        } catch (Failure failure) {
            return false;
        }
    }

    @Override
    public void close() {
        target.close();
    }
}
