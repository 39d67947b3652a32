package org.longshore.cli.connection;

import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.longshore.audit.history.HistoryPage;
import org.longshore.audit.history.HistoryQuery;
import org.longshore.runtime.status.FailedFile;
import org.longshore.runtime.status.KeptStatus;
import org.longshore.runtime.status.Overview;
import org.longshore.runtime.status.WhyResult;
import org.longshore.task.Task;
import org.longshore.wire.FetchResult;
import org.longshore.wire.Outcome;
import org.longshore.wire.Progress;
import org.longshore.wire.Upload;

/** What a command can ask of its connector. The answers are the same whether that is in this process or serving. */
public sealed interface Connection extends AutoCloseable permits LocalConnection, RemoteConnection {
    Overview overview();

    List<KeptStatus> kept();

    /** The next page of the task's failed files. It is empty after the last. */
    List<FailedFile> failed(Task task, String afterPath);

    /** {@code check} has the target asked about the copy of a single file. */
    WhyResult why(String text, boolean check);

    /** The page that starts where an earlier one said, or the first if {@code after} is empty. */
    HistoryPage history(HistoryQuery query, String after);

    /** Runs a fetch action with {@code Sync=true}. */
    FetchResult fetch(Map<String, String> request);

    /** Empty if no fetch action with that ActionID is running. */
    Optional<Progress> progress(String actionId);

    /** Returns false if no fetch action with that ActionID is running. */
    boolean stop(String actionId);

    Outcome insert(Task task, Upload upload);

    /** Copies the answer of a View request, and fails unless it came whole. */
    void download(Map<String, String> request, OutputStream to);

    @Override
    void close();
}
