package org.longshore.aci.fetch;

import java.time.Instant;
import java.util.List;
import java.util.function.IntSupplier;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.IdentifiedFile;
import org.longshore.aci.call.Overrides;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.TaskChoice;
import org.longshore.config.Config;
import org.longshore.config.Type;
import org.longshore.plan.SyncOptions;
import org.longshore.plan.SyncSettings;
import org.longshore.runtime.Setup;
import org.longshore.runtime.TaskRunner;
import org.longshore.runtime.job.Job;
import org.longshore.spi.Field;
import org.longshore.spi.Location;
import org.longshore.task.Task;

/** Sends what has changed in a task's roots to its ingest target. */
record SynchronizeAction(Setup setup, TaskRunner runner, IntSupplier productUid) implements FetchAction {
    private static final Parameter<Boolean> DRY_RUN = Parameter.flag("DryRun", false, "Only say what would be done.");
    private static final Parameter<Boolean> ALLOW_DELETES =
            Parameter.flag("AllowDeletes", false, "Pass on the deletes that the guard would hold.");
    private static final Parameter<Instant> REVIEWED = new Parameter<>(
            "Reviewed",
            Type.number(0, Long.MAX_VALUE).map(Instant::ofEpochMilli),
            "",
            "With AllowDeletes: the lastheld that Overview gave. Only the deletes that were held by then are made, and a root that has lost another file since stays held.");
    private static final Parameter<Boolean> REMAP =
            Parameter.flag("Remap", false, "Move landed files to where an edited script now puts them.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Synchronize",
                ActionSpec.Role.ADMIN,
                "Sends new and changed files to the ingest target, and passes on deletes. With Identifiers it sends just those, even if unchanged.",
                Parameter.TASK_SECTIONS,
                Parameter.CONFIG_SECTION,
                Parameter.IDENTIFIERS,
                DRY_RUN,
                ALLOW_DELETES,
                REVIEWED,
                REMAP);
    }

    @Override
    public Work prepare(Call call) {
        Config config = Overrides.apply(setup, spec(), call);
        List<IdentifiedFile> only = call.all(Parameter.IDENTIFIERS).stream()
                .map(text -> IdentifiedFile.resolve(setup, call, text, false))
                .toList();
        List<Task> tasks = only.isEmpty()
                ? TaskChoice.senders(setup, call)
                : only.stream().map(IdentifiedFile::task).distinct().toList();
        tasks.forEach(task -> TaskChoice.requireSending(task, task.under(config)));
        boolean dryRun = call.get(DRY_RUN);
        Instant allowed = call.get(ALLOW_DELETES) ? call.find(REVIEWED).orElse(Instant.MAX) : null;
        boolean remap = call.get(REMAP);
        return new Work(tasks, job -> {
            for (Task task : tasks) {
                List<Location> locations = only.stream()
                        .filter(named -> named.task().equals(task))
                        .map(IdentifiedFile::location)
                        .toList();
                SyncOptions options = new SyncOptions(
                        dryRun,
                        only.isEmpty(),
                        allowed,
                        remap,
                        locations,
                        !locations.isEmpty(),
                        sourceFields(task, job));
                runner.synchronize(task.under(config), options, job);
            }
        });
    }

    private List<Field> sourceFields(Task task, Job job) {
        return task.settings().get(SyncSettings.SOURCE_FIELDS)
                ? List.of(
                        new Field("source_connector_run_id", job.token()),
                        new Field("source_connector_server_id", Integer.toString(productUid.getAsInt())))
                : List.of();
    }
}
