package org.longshore.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.hash.Hashing;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.longshore.config.Setting;
import org.longshore.receive.Operation;
import org.longshore.receive.write.WriteRequest;
import org.longshore.spi.Checksum;
import org.longshore.spi.Control;
import org.longshore.spi.Engine;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.JobEvent;
import org.longshore.spi.Location;
import org.longshore.spi.Store;
import org.longshore.spi.TemporaryNames;
import org.longshore.spi.WriteContext;
import org.longshore.task.Task;
import org.longshore.task.Throttle;
import org.longshore.wire.Insert;
import org.longshore.wire.Outcome;

/** One task's part of a request, as its engine sees it. */
final class JobLoad implements Engine.Load {
    /** It is short, because only the nodes may have a route to the source, and then every job waits this long. */
    private static final Duration WAIT_TO_PLAN = Duration.ofSeconds(30);

    private final Task task;
    private final List<WriteRequest> requests;
    private final Operation operation;
    private final Path scratch;
    private final WriteContext context;
    private final Patience patience;
    private final List<Engine.Item> items;

    /** The large files that have been joined. {@link #finish} may be called again, and must not join them again. */
    private final Map<String, Outcome> joined = new HashMap<>();

    private List<Outcome> outcomes = List.of();

    JobLoad(Task task, List<WriteRequest> requests, Operation operation, Path scratch) {
        this.task = task;
        this.requests = requests;
        this.operation = operation;
        this.scratch = scratch;
        context = WriteContext.stateless(task.settings(), task.environment(), id());
        // A stop must not end these waits. A job from before a restart may be running, and has to be found and killed.
        patience = new Patience(Patience.TIMEOUT, task.environment(), new Control());
        Patience briefly = new Patience(WAIT_TO_PLAN, task.environment(), new Control());
        items = requests.stream()
                .flatMap(request -> JobDocument.itemsOf(request, context, briefly).stream())
                .toList();
    }

    /** It names the job's temporary files too. With the connector's own id, its sweep after a restart would take them. */
    @Override
    public String id() {
        return Hashing.sha256()
                .hashString(operation.key() + " " + task.key(), UTF_8)
                .toString()
                .substring(0, 16);
    }

    @Override
    public List<Engine.Item> items() {
        return items;
    }

    @Override
    public List<String> sourceOrigins() {
        return requests.stream()
                .flatMap(request -> originOf(request).stream())
                .distinct()
                .toList();
    }

    private Optional<String> originOf(WriteRequest request) {
        try {
            return task.store()
                    .insertSource(((Insert.ByPath) request.insert().source()).path())
                    .map(source -> source.namespace().origin());
        } catch (Failure reportedWhereItLands) {
            return Optional.empty();
        }
    }

    @Override
    public long bytesPerSecond() {
        return task.settings().get(Throttle.RATE);
    }

    @Override
    public String workerSpec(List<Setting<?>> settings, long bytesPerSecond) {
        return Json.GSON.toJson(JobSpec.of(task, id(), settings, bytesPerSecond));
    }

    @Override
    public Path scratch() {
        return scratch;
    }

    @Override
    public Control control() {
        return operation.control();
    }

    @Override
    public void running(String jobId) {
        operation.report().job(jobId);
    }

    @Override
    public void activity(String text) {
        operation.report().activity(text);
    }

    @Override
    public void progress(float done) {
        operation.report().doneElsewhere((long) (done * requests.size()));
    }

    @Override
    public void finish(List<JobEvent> events, boolean noAttemptLost, String ending) {
        ListMultimap<String, JobEvent> byReference = Multimaps.index(events, JobEvent::reference);
        Map<String, JobRanges> shared = Maps.transformValues(
                events.stream()
                        .filter(event -> !Engine.Item.fileOf(event.reference()).equals(event.reference()))
                        .collect(Collectors.groupingBy(event -> Engine.Item.fileOf(event.reference()))),
                JobRanges::new);
        for (WriteRequest request : requests) {
            JobRanges ranges = shared.get(request.reference());
            if (ranges != null && !(joined.get(request.reference()) instanceof Outcome.Landed)) {
                activity("Joining the ranges of " + request.reference());
                ranges.land(request, context, patience).ifPresent(outcome -> joined.put(request.reference(), outcome));
            }
        }
        // Attempts that have all run to their end, with nothing but receipts for whole files, have left no temporary
        // file.
        if (!noAttemptLost
                || !shared.isEmpty()
                || events.stream().filter(event -> event.landed() != null).count() != requests.size()) {
            sweep();
        }
        outcomes = requests.stream()
                .map(request -> outcome(
                        request,
                        byReference.get(request.reference()),
                        Optional.ofNullable(shared.get(request.reference())).flatMap(JobRanges::whole),
                        ending))
                .toList();
    }

    List<Outcome> outcomes() {
        return outcomes;
    }

    /** With its log closed and its files gone, an attempt that is still alive can commit nothing more. */
    private void sweep() {
        TemporaryNames names = new TemporaryNames(id());
        for (Location folder : requests.stream()
                .map(request -> request.location().parent())
                .distinct()
                .toList()) {
            try {
                task.store().sweep(folder, names);
            } catch (Failure failure) {
                // A folder that is closed to us was closed to the workers too.
                if (failure.fault() == Fault.UNAVAILABLE) {
                    throw failure;
                }
            }
        }
    }

    /** {@code ofRanges} is what a large file adds up to. This connector may have committed that, and then have died. */
    private Outcome outcome(WriteRequest request, List<JobEvent> events, Optional<Checksum> ofRanges, String ending) {
        Outcome last = joined.getOrDefault(
                request.reference(), request.failed(Failure.unavailable("it did not land, and " + ending)));
        if (!(last instanceof Outcome.Failed)) {
            return last;
        }
        JobEvent.Landed receipt = null;
        List<Checksum> attempted = new ArrayList<>(ofRanges.stream().toList());
        for (JobEvent event : events) {
            if (event.publishing() != null) {
                attempted.add(event.publishing());
            } else if (event.landed() != null) {
                receipt = event.landed();
            } else {
                last = event.failed() != null ? request.failed(event.failed().failure()) : request.skipped();
            }
        }
        return receipt != null
                ? request.landed(task.namespace().locate(receipt.stored()), receipt.checksum(), receipt.adopted())
                : unrecordedReceipt(request, attempted).orElse(last);
    }

    /** What an attempt landed just before it died. Such a copy may be an older one that is not on disk, so it frees no source. */
    private Optional<Outcome> unrecordedReceipt(WriteRequest request, List<Checksum> attempted) {
        if (attempted.isEmpty() || request.isDurable()) {
            return Optional.empty();
        }
        Store store = task.store();
        try {
            return store.stat(request.location())
                    .filter(Entry::isFile)
                    .flatMap(file -> Optional.of(store.checksum(file))
                            .filter(attempted::contains)
                            .map(checksum -> request.landed(store.storedAt(file), checksum, false)));
        } catch (Failure failure) {
            if (failure.fault() == Fault.UNAVAILABLE) {
                throw failure;
            }
            return Optional.empty();
        }
    }
}
