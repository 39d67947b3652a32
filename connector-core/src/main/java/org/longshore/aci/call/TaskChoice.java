package org.longshore.aci.call;

import java.util.List;
import java.util.stream.Stream;
import org.longshore.config.Setting;
import org.longshore.feature.Features;
import org.longshore.runtime.Setup;
import org.longshore.scan.Filter;
import org.longshore.spi.Failure;
import org.longshore.task.Task;

/** Works out which tasks a call means. */
public final class TaskChoice {
    private TaskChoice() {}

    /** The task that ConfigSection names, or all. */
    public static List<Task> namedOrAll(Setup setup, Call call) {
        return call.find(Parameter.CONFIG_SECTION)
                .map(setup::task)
                .map(List::of)
                .orElse(setup.tasks());
    }

    /** The tasks that the call names, or all that have ingestion enabled. */
    public static List<Task> senders(Setup setup, Call call) {
        List<String> names = Stream.concat(
                        call.all(Parameter.TASK_SECTIONS).stream(), call.find(Parameter.CONFIG_SECTION).stream())
                .toList();
        List<Task> tasks = names.isEmpty()
                ? setup.tasks().stream().filter(Setup::sends).toList()
                : names.stream().map(setup::task).distinct().toList();
        (tasks.isEmpty() ? setup.tasks() : tasks).forEach(task -> requireSending(task, task));
        return tasks;
    }

    public static void requireSending(Task configured, Task overridden) {
        if (!Setup.sends(configured)) {
            throw Failure.invalid("task " + configured.name()
                    + " sends nowhere; under [Ingestion], set EnableIngestion=True and IngestPort");
        }
        // A wider filter would remove sources that the config file leaves alone.
        if (Features.ALL.takesSources(configured.settings())) {
            for (Setting<?> filter : Setting.declaredIn(Filter.class)) {
                if (!configured
                        .settings()
                        .written(filter)
                        .equals(overridden.settings().written(filter))) {
                    throw Failure.denied("a request cannot set " + filter.name() + " for " + configured.name()
                            + ", because that task has DeleteAfterIngest or MoveAfterIngest");
                }
            }
        }
    }
}
