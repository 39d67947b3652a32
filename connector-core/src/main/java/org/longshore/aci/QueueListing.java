package org.longshore.aci;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.config.Type;
import org.longshore.runtime.job.Job;
import org.longshore.runtime.job.Jobs;
import org.longshore.spi.Failure;
import org.longshore.state.QueueTable;
import org.longshore.wire.Progress;
import org.longshore.wire.xml.Node;
import org.longshore.wire.xml.ResultXml;
import org.longshore.wire.xml.XmlReader;

/** What QueueInfo shows of the queue. It never shows a request's parameters or content. */
record QueueListing(QueueTable table, Jobs jobs) {
    static final Type<Integer> PRIORITY = Type.integer(-1_000_000, 1_000_000);

    private static final Map<String, Function<QueueTable.Item, @Nullable Instant>> TIMES = Map.of(
            "queue-time",
            QueueTable.Item::queued,
            "start-time",
            QueueTable.Item::started,
            "finish-time",
            QueueTable.Item::finished);
    private static final Parameter<QueueTable.Status> STATE =
            new Parameter<>("State", Type.oneOf(QueueTable.Status.class), "", "List only actions with this status.");
    private static final Parameter<Integer> MAX_RESULTS =
            new Parameter<>("MaxResults", Type.integer(1, 100_000), "100", "List at most this many.");
    private static final Parameter<Integer> MIN_PRIORITY =
            new Parameter<>("Min-Priority", PRIORITY, "", "List only actions of at least this priority.");
    private static final Parameter<Integer> MAX_PRIORITY =
            new Parameter<>("Max-Priority", PRIORITY, "", "List only actions of at most this priority.");
    private static final Parameter<Instant> QUEUED_AFTER =
            new Parameter<>("Queued-After", Type.DATE, "", "List only actions queued since this time.");
    private static final Parameter<Instant> QUEUED_BEFORE =
            new Parameter<>("Queued-Before", Type.DATE, "", "List only actions queued until this time.");
    private static final Parameter<Instant> FINISHED_AFTER =
            new Parameter<>("Finished-After", Type.DATE, "", "List only actions finished since this time.");
    private static final Parameter<Instant> FINISHED_BEFORE =
            new Parameter<>("Finished-Before", Type.DATE, "", "List only actions finished until this time.");
    private static final Parameter<String> SORT_BY =
            new Parameter<>("Sort-By", Type.TEXT, "queue-time", "One of queue-time, start-time and finish-time.");
    private static final Parameter<Direction> SORT_ORDER =
            new Parameter<>("Sort-Order", Type.oneOf(Direction.class), "Descending", "The order of the list.");
    static final List<Parameter<?>> PARAMETERS = List.of(
            STATE,
            MAX_RESULTS,
            MIN_PRIORITY,
            MAX_PRIORITY,
            QUEUED_AFTER,
            QUEUED_BEFORE,
            FINISHED_AFTER,
            FINISHED_BEFORE,
            SORT_BY,
            SORT_ORDER);

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MMM-dd HH:mm:ss", Locale.ENGLISH).withZone(ZoneId.systemDefault());

    private enum Direction {
        ASCENDING,
        DESCENDING
    }

    Node status(String token) {
        return describe(item(token));
    }

    List<Node> matching(Call call) {
        Function<QueueTable.Item, @Nullable Instant> time =
                TIMES.get(call.get(SORT_BY).toLowerCase(Locale.ROOT));
        if (time == null) {
            throw Failure.invalid("the parameter Sort-By is wrong. " + SORT_BY.help());
        }
        Optional<QueueTable.Status> state = call.find(STATE);
        List<QueueTable.Item> items = table.all().stream()
                .filter(item -> state.isEmpty() || state.get() == statusOf(item))
                .filter(within(call.find(MIN_PRIORITY), call.find(MAX_PRIORITY), QueueTable.Item::priority))
                .filter(within(call.find(QUEUED_AFTER), call.find(QUEUED_BEFORE), QueueTable.Item::queued))
                .filter(within(call.find(FINISHED_AFTER), call.find(FINISHED_BEFORE), QueueTable.Item::finished))
                .sorted(Comparator.comparing(item -> requireNonNullElse(time.apply(item), Instant.MAX)))
                .collect(Collectors.toCollection(ArrayList::new));
        if (call.get(SORT_ORDER) == Direction.DESCENDING) {
            Collections.reverse(items);
        }
        return items.stream().limit(call.get(MAX_RESULTS)).map(this::describe).toList();
    }

    private static <T extends Comparable<T>> Predicate<QueueTable.Item> within(
            Optional<T> least, Optional<T> most, Function<QueueTable.Item, @Nullable T> measure) {
        return item -> {
            T value = measure.apply(item);
            return least.map(bound -> value != null && value.compareTo(bound) >= 0)
                            .orElse(true)
                    && most.map(bound -> value != null && value.compareTo(bound) <= 0)
                            .orElse(true);
        };
    }

    List<Node> totals() {
        List<QueueTable.Item> items = table.all();
        long completed = items.stream().filter(item -> item.finished() != null).count();
        long running = items.stream()
                .filter(item -> item.status() == QueueTable.Status.PROCESSING)
                .count();
        return List.of(
                Node.leaf("pending", items.size() - completed - running),
                Node.leaf("running", running),
                Node.leaf("completed", completed));
    }

    Node progress(String token) {
        Job job = jobs.find(token).orElse(null);
        Node progress = new Node("progress");
        if (job == null) {
            QueueTable.Item item = item(token);
            progress.add("building_mode", false)
                    .add("percent", item.finished() == null ? 0 : 100)
                    .add("time_processing", processing(item));
            return new Node("action")
                    .add("token", token)
                    .add("status", item.status().label())
                    .add(progress);
        }
        Progress stage = job.report().progress();
        long done = stage.done();
        long all = stage.estimated() ? stage.total() : 0;
        long seconds = Duration.between(job.started(), Instant.now()).toSeconds();
        long percent = all == 0 ? 0 : 100 * done / all;
        progress.add("building_mode", all == 0)
                .add("percent", percent)
                .add("time_processing", seconds)
                .add("estimated_time_remaining", done == 0 || all == 0 ? null : seconds * (all - done) / done)
                .add(ResultXml.write(stage).with("weight", 1).with("percent", percent));
        return new Node("action")
                .add("token", token)
                .add("status", job.control().isPaused() ? "Paused" : "Processing")
                .add(progress);
    }

    private QueueTable.Item item(String token) {
        return table.find(token)
                .orElseThrow(
                        () -> Failure.notFound("no action has that token; a finished one is kept for ResultRetention"));
    }

    private QueueTable.Status statusOf(QueueTable.Item item) {
        boolean paused = item.finished() == null
                && jobs.find(item.token())
                        .filter(job -> job.control().isPaused())
                        .isPresent();
        return paused ? QueueTable.Status.PAUSED : item.status();
    }

    private Node describe(QueueTable.Item item) {
        Instant left = requireNonNullElse(item.started(), requireNonNullElse(item.finished(), Instant.now()));
        Node action = new Node("action")
                .add("status", statusOf(item).label())
                .add("queued_time", format(item.queued()))
                .add("time_in_queue", Duration.between(item.queued(), left).toSeconds())
                .add("process_start_time", format(item.started()))
                .add("time_processing", item.started() == null ? null : processing(item))
                .add("process_end_time", format(item.finished()))
                .add("priority", item.priority());
        String result = item.finished() == null ? "" : table.result(item.token());
        if (result.isEmpty()) {
            jobs.find(item.token()).ifPresent(job -> {
                Node soFar = ResultXml.write(job.report().result(), job.action());
                String activity = job.report().activity();
                action.addAll(soFar.all("documentcounts"))
                        .addAll(soFar.all("job"))
                        .add("activity", activity.isEmpty() ? null : activity);
            });
            action.add("fetchaction", item.action().toUpperCase(Locale.ROOT));
        } else {
            action.addAll(XmlReader.read(result, "a stored result").children());
        }
        return action.add("token", item.token());
    }

    private static long processing(QueueTable.Item item) {
        return item.started() == null
                ? 0
                : Duration.between(item.started(), requireNonNullElse(item.finished(), Instant.now()))
                        .toSeconds();
    }

    static @Nullable String format(@Nullable Instant time) {
        return time == null ? null : TIME.format(time);
    }
}
