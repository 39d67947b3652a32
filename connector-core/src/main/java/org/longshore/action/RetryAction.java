package org.longshore.action;

import java.util.List;
import java.util.Optional;
import org.longshore.send.SyncOptions;
import org.longshore.send.Synchronizer;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Ledger;
import org.longshore.state.Outstanding;
import org.longshore.state.Row;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.http.HttpTransport;

/** Gives failed and parked files a fresh set of attempts, and makes the first of them. */
record RetryAction(Setup setup, State state, Jobs jobs) implements FetchAction {
    private static final int PAGE = 10_000;
    private static final Parameter<String> PATH =
            Parameter.text("Path", "One source file or folder. By default, all that failed.");

    @Override
    public Spec spec() {
        return Spec.of(
                "Retry",
                Spec.Role.ADMIN,
                "Tries failed and parked files again now, in a run that deletes nothing.",
                Parameter.TASK_SECTIONS,
                PATH);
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
        return new Work(
                tasks,
                job -> tasks.forEach(task -> jobs.inTurn(task, job, () -> {
                    Optional<Location> only = path.map(task::confine);
                    job.report().add(task.key(), Count.SEEN, 0);
                    if (new Ledger(state.database()).retry(task.key(), only.orElse(Location.TOP)) == 0
                            && (only.isPresent()
                                    || new Outstanding(state.database(), task.key())
                                            .summary(Outstanding.Kind.FAILED)
                                            .isEmpty())) {
                        job.report().note(task.key(), "nothing there has failed");
                        return;
                    }
                    only.ifPresentOrElse(
                            location -> runFailedAt(location, task, job),
                            () -> run(task, SyncOptions.WITHOUT_DELETES, job));
                })));
    }

    /** A run sends what it is given even if that is unchanged, so it gets the failed files and not their folder. */
    private void runFailedAt(Location location, Task task, Job job) {
        Ledger ledger = new Ledger(state.database());
        List<Row> page = ledger.failed(task.key(), "", PAGE);
        while (!page.isEmpty()) {
            List<Location> files =
                    page.stream().map(Row::source).filter(location::holds).toList();
            if (!files.isEmpty()) {
                run(task, SyncOptions.only(files), job);
            }
            page = ledger.failed(task.key(), page.get(page.size() - 1).source().path(), PAGE);
        }
    }

    private void run(Task task, SyncOptions options, Job job) {
        new Synchronizer(state, setup.tasks(), HttpTransport::new).run(task, options, job.report(), job.control());
    }
}
