package org.longshore.action;

import java.util.List;
import java.util.Set;
import org.longshore.send.SyncOptions;
import org.longshore.send.Synchronizer;
import org.longshore.send.Verifier;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Finding;
import org.longshore.wire.Report;
import org.longshore.wire.http.HttpTransport;

/** Proves that what should be at the target is there, and can send again what is not. */
record VerifyAction(Setup setup, State state, Jobs jobs) implements FetchAction {
    private static final Parameter<Boolean> DEEP =
            Parameter.flag("Deep", false, "Read every byte, at the source and at the target.");
    private static final Parameter<Boolean> REPAIR =
            Parameter.flag("Repair", false, "Send missing and altered files again. Extra files always stay.");

    private static final Parameter<Boolean> FORGET =
            Parameter.flag("Forget", false, "Stop looking for the missing and altered copies whose sources are gone.");

    @Override
    public Spec spec() {
        return Spec.of(
                "Verify",
                Spec.Role.ADMIN,
                "Compares source, ledger and target, and lists missing, altered and extra files.",
                Parameter.TASK_SECTIONS,
                Parameter.CONFIG_SECTION,
                DEEP,
                REPAIR,
                FORGET);
    }

    @Override
    public Work prepare(Call call) {
        Overrides.apply(setup, spec(), call);
        List<Task> tasks = TaskChoice.senders(setup, call);
        Verifier.Options options = new Verifier.Options(call.get(DEEP), call.get(REPAIR), call.get(FORGET));
        return new Work(
                tasks,
                job -> tasks.forEach(task -> jobs.inTurn(task, job, () -> {
                    Verifier.verify(task, state.database(), HttpTransport::new, options, job.report(), job.control());
                    if (options.repair() && differing(task, job.report()) > 0) {
                        repair(task, job);
                    }
                })));
    }

    /** Counts as repaired only what a second look finds in order. */
    private void repair(Task task, Job job) {
        Report sent = new Report(Set.of());
        job.report().activity("Repairing");
        new Synchronizer(state, setup.tasks(), HttpTransport::new).run(task, SyncOptions.WITHOUT_DELETES, sent, job.control());
        Report after = new Report(Set.of());
        Verifier.verify(task, state.database(), HttpTransport::new, new Verifier.Options(false, false, false), after, job.control());
        for (Report step : List.of(sent, after)) {
            step.result().findings(Finding.Failed.class).forEach(job.report()::add);
            job.report().add(task.key(), Count.ERRORS, step.total(Count.ERRORS));
            job.report().add(task.key(), Count.UNAVAILABLE, step.total(Count.UNAVAILABLE));
        }
        if (after.total(Count.UNAVAILABLE) == 0) {
            job.report()
                    .add(
                            task.key(),
                            Count.REPAIRED,
                            Math.max(0, differing(task, job.report()) - differing(task, after)));
        }
        job.report().activity("");
    }

    private static long differing(Task task, Report report) {
        return report.of(task.key(), Count.MISSING) + report.of(task.key(), Count.ALTERED);
    }
}
