package org.longshore.runtime.queue;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import com.google.gson.reflect.TypeToken;
import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.failsafe.function.CheckedSupplier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.longshore.config.ConfigException;
import org.longshore.runtime.job.Job;
import org.longshore.runtime.job.Jobs;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.state.QueueTable;
import org.longshore.wire.Count;
import org.longshore.wire.FetchResult;
import org.longshore.wire.xml.StoredXml;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one queued request and records how it ended. A request that is cut off by a shutdown stays queued. */
record QueueRunner(QueueTable table, Jobs jobs, RequestHandler handler, BooleanSupplier shuttingDown) {
    private static final Logger LOG = LoggerFactory.getLogger(QueueRunner.class);
    private static final Duration PAUSE = Duration.ofMillis(500);

    static String encode(Map<String, String> parameters) {
        return new Gson().toJson(parameters);
    }

    private Map<String, String> parameters(String token) {
        return requireNonNullElse(
                new Gson().fromJson(table.parameters(token), new TypeToken<Map<String, String>>() {}), Map.of());
    }

    Job jobFor(QueuedRequest queued) {
        return jobs.queued(
                queued.token,
                queued.action,
                result -> table.setResult(queued.token, StoredXml.write(result, queued.action, null, null)));
    }

    /** Returns false if the request must run again. */
    boolean run(QueuedRequest queued, Job job) {
        String committed = untilStateWorks(queued, () -> {
            table.start(queued.token);
            return table.result(queued.token);
        });
        FetchRequest request =
                new FetchRequest(untilStateWorks(queued, () -> parameters(queued.token)), queued.insertXml);
        if (!committed.isEmpty()) {
            finish(queued, request, QueueTable.Status.FINISHED, StoredXml.readResult(committed), null);
            return true;
        }
        String error = null;
        try {
            handler.run(request, job);
        } catch (Control.Stopped stopped) {
            if (job.isOutdated()) {
                table.setStatus(queued.token, QueueTable.Status.QUEUED);
                return false;
            }
            job.control().stop();
        } catch (RuntimeException | Error e) {
            boolean expected = e instanceof Failure || e instanceof ConfigException;
            error = expected ? String.valueOf(e.getMessage()) : "internal error: " + e;
            LOG.warn("queued {} failed: {}", queued.action, error, expected ? null : e);
        }
        FetchResult result = job.report().result();
        if (job.control().isStopped() && !job.isOutdated()) {
            if (!shuttingDown.getAsBoolean()) {
                finish(queued, request, QueueTable.Status.CANCELLED, result, "stopped before the end");
            }
            return true;
        }
        if ((error != null || result.total(Count.ERRORS) > 0) && !table.isWritable()) {
            // The state's disk is full. That may be why the request failed, which is no fault of the request.
            return false;
        }
        finish(queued, request, error == null ? QueueTable.Status.FINISHED : QueueTable.Status.ERROR, result, error);
        return true;
    }

    /**
     * Tries again for as long as the state cannot be written. A request whose end is not on record runs again after a
     * restart, so nothing behind it may run before its end is recorded.
     */
    private <T> T untilStateWorks(QueuedRequest queued, CheckedSupplier<T> useOfState) {
        RetryPolicy<T> policy = RetryPolicy.<T>builder()
                .handleIf(e -> e instanceof Failure && !shuttingDown.getAsBoolean())
                .withMaxAttempts(-1)
                .withDelay(PAUSE)
                .onRetryScheduled(event -> {
                    if (event.getAttemptCount() == 1) {
                        LOG.warn(
                                "queued {} waits, and keeps its place: {}",
                                queued.action,
                                event.getLastException().getMessage());
                    }
                })
                .build();
        return Failsafe.with(policy).get(useOfState);
    }

    void cancel(QueuedRequest queued) {
        table.finish(queued.token, QueueTable.Status.CANCELLED, "");
        if (queued.insertXml != null) {
            queued.insertXml.close();
        }
    }

    private void finish(
            QueuedRequest queued,
            FetchRequest request,
            QueueTable.Status status,
            FetchResult result,
            @Nullable String error) {
        Spool.Item payload = queued.insertXml;
        Path kept = null;
        if (payload != null
                && !handler.isFromASync(request)
                && (status != QueueTable.Status.FINISHED || result.listsFailures())) {
            String xml = StoredXml.write(result, queued.action, error, null);
            kept = untilStateWorks(queued, () -> keep(queued, request, payload, xml));
        }
        String xml = StoredXml.write(result, queued.action, error, kept);
        untilStateWorks(queued, () -> {
            table.finish(queued.token, status, xml);
            return status;
        });
        if (payload != null) {
            payload.close();
        }
    }

    private Path keep(QueuedRequest queued, FetchRequest request, Spool.Item payload, String result) {
        try {
            return FailedPayloads.keep(
                    handler.failedFolder(request).resolve(QueuedRequest.fileName(queued.token)), payload, result);
        } catch (Failure failure) {
            Path kept = payload.setAside();
            LOG.warn("{}; it is in {} instead", failure.getMessage(), kept);
            return kept;
        }
    }
}
