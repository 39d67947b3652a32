package org.longshore.runtime.queue;

import java.nio.file.Path;
import java.util.List;
import org.longshore.runtime.job.Job;
import org.longshore.task.Task;

/** Knows what requests mean. The queue only stores them and chooses when they run. */
public interface RequestHandler {
    /** What a request will do, and the tasks that it may touch. */
    record Admission(String action, List<Task> tasks) {}

    /** Refuses a bad request before it is queued. It changes nothing. */
    Admission admit(FetchRequest request);

    void run(FetchRequest request, Job job);

    /** Whether it is a batch from a sender's run. That sender collects the result, and sends failed files again. */
    boolean isFromASync(FetchRequest request);

    /** The folder that keeps the request's payload if it fails. */
    Path failedFolder(FetchRequest request);
}
