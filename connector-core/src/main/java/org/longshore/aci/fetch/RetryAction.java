package org.longshore.aci.fetch;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.TaskChoice;
import org.longshore.config.Type;
import org.longshore.runtime.Setup;
import org.longshore.runtime.TaskRunner;
import org.longshore.spi.Failure;
import org.longshore.task.Task;

/** Gives failed and parked files a fresh set of attempts, and makes the first of them. */
record RetryAction(Setup setup, TaskRunner runner) implements FetchAction {
    private static final Parameter<String> PATH =
            Parameter.text("Path", "One source file or folder. By default, all that failed.");

    private static final Parameter<Instant> REVIEWED = new Parameter<>(
            "Reviewed",
            Type.number(0, Long.MAX_VALUE).map(Instant::ofEpochMilli),
            "",
            "The lastfailed that Overview gave. What has failed since then is left alone.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Retry",
                ActionSpec.Role.ADMIN,
                "Tries failed and parked files, and failed deletes, again now. It makes no other delete.",
                Parameter.TASK_SECTIONS,
                PATH,
                REVIEWED);
    }

    @Override
    public Work prepare(Call call) {
        Optional<String> path = call.find(PATH).map(given -> call.exactly(PATH));
        List<Task> tasks = TaskChoice.senders(setup, call).stream()
                .filter(task -> path.map(task.namespace()::holds).orElse(true))
                .toList();
        if (tasks.isEmpty()) {
            throw Failure.invalid(
                    call.text(PATH) + " is outside every root; the failed command lists the files that can be retried");
        }
        Instant reviewed = call.find(REVIEWED).orElse(Instant.MAX);
        return new Work(tasks, job -> tasks.forEach(task -> runner.retry(task, path, reviewed, job)));
    }
}
