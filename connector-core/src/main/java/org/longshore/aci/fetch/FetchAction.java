package org.longshore.aci.fetch;

import java.util.List;
import java.util.function.Consumer;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.runtime.job.Job;
import org.longshore.task.Task;

/** A {@code FetchAction}: work that is queued, unless the caller waits for it with {@code Sync=true}. */
interface FetchAction {
    ActionSpec spec();

    default ActionSpec.Role roleFor(Call call) {
        return spec().role();
    }

    /** Refuses a bad request, before it is queued and again before it runs. It changes nothing. */
    Work prepare(Call call);

    /** What the request will do, and the tasks that it may touch. */
    record Work(List<Task> tasks, Consumer<Job> body) {}
}
