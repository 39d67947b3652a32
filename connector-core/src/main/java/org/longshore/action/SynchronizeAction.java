package org.longshore.action;

import java.time.Instant;
import java.util.List;
import org.longshore.config.Config;
import org.longshore.config.Type;
import org.longshore.send.SyncOptions;
import org.longshore.send.SyncSettings;
import org.longshore.send.Synchronizer;
import org.longshore.spi.Field;
import org.longshore.spi.Location;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.http.HttpTransport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends what has changed in a task's roots to its ingest target. */
record SynchronizeAction(Setup setup, State state, Jobs jobs) implements FetchAction {
    private static final Logger LOG = LoggerFactory.getLogger("log.synchronize");
    private static final Parameter<Boolean> DRY_RUN = Parameter.flag("DryRun", false, "Only say what would be done.");
    private static final Parameter<Boolean> ALLOW_DELETES =
            Parameter.flag("AllowDeletes", false, "Pass on the deletes that the guard would hold.");
    private static final Parameter<Instant> REVIEWED = new Parameter<>(
            "Reviewed",
            Type.number(0, Long.MAX_VALUE).map(Instant::ofEpochMilli),
            "",
            "With AllowDeletes: the lastheld that Overview gave. A root that has lost any other file since then stays held.");
    private static final Parameter<Boolean> REMAP =
            Parameter.flag("Remap", false, "Land files again where an edited script now puts them.");

    @Override
    public Spec spec() {
        return Spec.of(
                "Synchronize",
                Spec.Role.ADMIN,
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
        List<Named> only = call.all(Parameter.IDENTIFIERS).stream()
                .map(text -> Named.resolve(setup, call, text, false))
                .toList();
        List<Task> tasks = only.isEmpty()
                ? TaskChoice.senders(setup, call)
                : only.stream().map(Named::task).distinct().toList();
        tasks.forEach(task -> TaskChoice.requireSending(task, task.under(config)));
        boolean dryRun = call.get(DRY_RUN);
        Instant allowed = call.get(ALLOW_DELETES) ? call.find(REVIEWED).orElse(Instant.MAX) : null;
        boolean remap = call.get(REMAP);
        return new Work(tasks, job -> {
            for (Task task : tasks) {
                List<Location> locations = only.stream()
                        .filter(named -> named.task().equals(task))
                        .map(Named::location)
                        .toList();
                SyncOptions options = new SyncOptions(
                        dryRun,
                        only.isEmpty(),
                        allowed,
                        remap,
                        locations,
                        !locations.isEmpty(),
                        sourceFields(task, job));
                jobs.inTurn(task, job, () -> run(task.under(config), options, job));
            }
        });
    }

    private List<Field> sourceFields(Task task, Job job) {
        return task.settings().get(SyncSettings.SOURCE_FIELDS)
                ? List.of(
                        new Field("source_connector_run_id", job.token()),
                        new Field(
                                "source_connector_server_id",
                                Integer.toString(GetVersionAction.productUid(state.connectorId()))))
                : List.of();
    }

    private void run(Task task, SyncOptions options, Job job) {
        new Synchronizer(state, setup.tasks(), HttpTransport::new).run(task, options, job.report(), job.control());
        if (!options.dryRun()) {
            LOG.info("{}: finished: {}", task.key(), job.report().describe(task.key()));
            Housekeeping.expireHistory(setup, state);
        }
    }
}
