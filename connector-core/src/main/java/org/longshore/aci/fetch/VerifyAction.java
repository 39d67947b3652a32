package org.longshore.aci.fetch;

import java.util.List;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Overrides;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.TaskChoice;
import org.longshore.audit.Verifier;
import org.longshore.runtime.Setup;
import org.longshore.runtime.TaskRunner;
import org.longshore.task.Task;

/** Proves that what should be at the target is there, and can send again what is not. */
record VerifyAction(Setup setup, TaskRunner runner) implements FetchAction {
    private static final Parameter<Boolean> DEEP =
            Parameter.flag("Deep", false, "Read every byte, at the source and at the target.");
    private static final Parameter<Boolean> REPAIR =
            Parameter.flag("Repair", false, "Send missing and altered files again. Extra files always stay.");

    private static final Parameter<Boolean> FORGET =
            Parameter.flag("Forget", false, "Stop looking for the missing and altered copies whose sources are gone.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Verify",
                ActionSpec.Role.ADMIN,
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
        return new Work(tasks, job -> tasks.forEach(task -> runner.verify(task, options, job)));
    }
}
