package org.longshore.tools.demo;

import com.google.gson.Gson;
import org.longshore.tools.process.Outcome;
import org.longshore.tools.process.ToolException;

/** What {@code sync --json} prints. */
public record SyncCounts(
        long seen,
        long added,
        long updated,
        long deleted,
        long unchanged,
        long deferred,
        long skipped,
        long errors,
        long bytes) {

    public static SyncCounts of(Outcome sync) {
        if (sync.stdout().isBlank()) {
            throw ToolException.unavailable(
                    "sync ended with exit code %s and no counts:\n%s".formatted(sync.exitCode(), sync.stderr()));
        }
        return new Gson().fromJson(sync.stdout(), SyncCounts.class);
    }
}
