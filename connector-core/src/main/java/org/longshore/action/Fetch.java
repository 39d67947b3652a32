package org.longshore.action;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.longshore.wire.ErrorCode;
import org.longshore.wire.xml.Node;

/** Finds and runs fetch actions, for a caller who waits and for the queue alike. */
final class Fetch {
    static final Parameter<String> NAME = Parameter.text("FetchAction", "What to do, such as Insert or Synchronize.");

    private final Jobs jobs;
    private final Usage usage;
    private final Map<String, FetchAction> actions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Fetch(Jobs jobs, Usage usage, List<FetchAction> actions) {
        this.jobs = jobs;
        this.usage = usage;
        actions.forEach(action -> this.actions.put(action.spec().name(), action));
    }

    List<Spec> specs() {
        return actions.values().stream().map(FetchAction::spec).toList();
    }

    FetchAction find(Call call) {
        String name = call.get(NAME);
        FetchAction action = actions.get(name.equalsIgnoreCase("Remove") ? "Delete" : name);
        if (action == null) {
            throw ErrorCode.ERRORNOTIMPLEMENTED.failure(
                    "the FetchAction " + name + " is not supported; use one of " + String.join(", ", actions.keySet()));
        }
        return action;
    }

    Node run(Call call, Job job) {
        FetchAction.Work work = find(call).prepare(call);
        work.tasks().forEach(task -> usage.started(task, job.action()));
        try {
            jobs.run(job, work.tasks(), () -> work.body().accept(job));
        } finally {
            work.tasks().forEach(task -> usage.finished(task, job.action()));
        }
        return job.result();
    }
}
