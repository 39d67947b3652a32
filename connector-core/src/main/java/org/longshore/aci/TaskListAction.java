package org.longshore.aci;

import java.util.Locale;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.config.Type;
import org.longshore.runtime.Setup;
import org.longshore.runtime.job.CallCounts;
import org.longshore.task.Task;
import org.longshore.wire.xml.Node;

/** Lists each task with the fetch actions that have run on it since the connector started. */
record TaskListAction(Setup setup, CallCounts calls) implements Action {
    private static final Parameter<String> NAME =
            new Parameter<>("MatchName", Type.TEXT, "*", "List only tasks with this name; * and ? are wildcards.");
    private static final Parameter<String> ACTION =
            new Parameter<>("MatchAction", Type.TEXT, "*", "List only this fetch action.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "TaskList",
                ActionSpec.Role.QUERY,
                "Lists each task and fetch action, with its calls since the start.",
                NAME,
                ACTION);
    }

    @Override
    public Reply run(Call call) {
        Node data = Node.data();
        for (Task task : setup.tasks()) {
            calls.of(task).forEach((action, use) -> {
                if (matches(task.name(), call.get(NAME)) && matches(action, call.get(ACTION))) {
                    data.add(new Node("task")
                            .add("name", task.key())
                            .add("action", action.toUpperCase(Locale.ROOT))
                            .add("calls", use.calls())
                            .add("lastStartTime", QueueListing.format(use.lastStart()))
                            .add("lastFinishTime", QueueListing.format(use.lastFinish())));
                }
            });
        }
        return new Reply.Data(data);
    }

    private static boolean matches(String name, String wildcard) {
        return FilenameUtils.wildcardMatch(name, wildcard, IOCase.INSENSITIVE);
    }
}
