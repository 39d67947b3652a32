package org.longshore.job;

import java.util.List;
import java.util.Optional;
import org.longshore.keep.Areas;
import org.longshore.receive.Offload;
import org.longshore.receive.Operation;
import org.longshore.receive.write.WriteRequest;
import org.longshore.spi.Engine;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.Insert;

/** Runs a batch as a job of its task's {@link Engine}, if the batch suits a job and is large enough to be worth one. */
public record JobOffload(State state) implements Offload {
    @Override
    public Optional<Taken> take(Task task, List<WriteRequest> requests, Operation operation) {
        Engine engine = task.store().engine().orElse(null);
        if (engine == null || !suitsAJob(requests)) {
            return Optional.empty();
        }
        JobLoad load = new JobLoad(task, requests, operation, state.scratchFolder());
        // A sync that has not read its files relies on the job's events, however few those files are.
        if (requests.stream().noneMatch(JobOffload::isUnread)
                && load.items().stream()
                                .mapToLong(item -> Engine.weightOf(item.size()))
                                .sum()
                        < engine.threshold()) {
            return Optional.empty();
        }
        try {
            engine.run(load);
        } finally {
            load.activity("");
            load.progress(0);
        }
        new Areas(state.database())
                .discover(
                        task,
                        requests.stream()
                                .filter(WriteRequest::mayReplace)
                                .map(request -> request.location().parent())
                                .toList());
        return Optional.of(new Taken(load.outcomes(), () -> engine.release(load.id())));
    }

    /** A job lands files in any order, and removes no source. */
    private static boolean suitsAJob(List<WriteRequest> requests) {
        return requests.stream()
                        .allMatch(
                                request -> request.insert().source() instanceof Insert.ByPath file && !file.temporary())
                && requests.stream().map(WriteRequest::location).distinct().count() == requests.size();
    }

    private static boolean isUnread(WriteRequest request) {
        return request.insert().terms() != null
                && ((Insert.ByPath) request.insert().source()).promised() == null;
    }
}
