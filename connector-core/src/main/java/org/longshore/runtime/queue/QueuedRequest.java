package org.longshore.runtime.queue;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.longshore.runtime.job.Job;
import org.longshore.state.QueueTable;

/** A queued request that has not finished. The queue's lock guards what changes. */
final class QueuedRequest {
    final String token;
    final String action;
    final Set<String> tasks;
    final Spool.@Nullable Item insertXml;
    int priority;
    boolean paused;
    /** Set while it runs. */
    @Nullable
    Job job;

    QueuedRequest(QueueTable.Item item, Spool.@Nullable Item insertXml) {
        token = item.token();
        action = item.action();
        tasks = item.tasks();
        priority = item.priority();
        paused = item.status() == QueueTable.Status.PAUSED;
        this.insertXml = insertXml;
    }

    /** A token is base64, which can hold a slash. */
    static String fileName(String token) {
        return token.replace('/', '_').replace("=", "") + ".xml";
    }
}
