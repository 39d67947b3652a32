package org.longshore.action;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import com.google.gson.reflect.TypeToken;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.longshore.config.ConfigException;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.state.QueueTable;
import org.longshore.task.Threads;
import org.longshore.wire.Count;
import org.longshore.wire.xml.Node;
import org.longshore.wire.xml.XmlReader;
import org.longshore.wire.xml.XmlWriter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one queued request and records how it ended. A request that is cut off by a shutdown stays queued. */
record QueueRunner(Setup setup, QueueTable table, Fetch fetch, BooleanSupplier shuttingDown) {
    private static final Logger LOG = LoggerFactory.getLogger(QueueRunner.class);
    private static final Duration PAUSE = Duration.ofMillis(500);

    static String encode(Map<String, String> parameters) {
        return new Gson().toJson(parameters);
    }

    Map<String, String> parameters(String token) {
        return requireNonNullElse(
                new Gson().fromJson(table.parameters(token), new TypeToken<Map<String, String>>() {}), Map.of());
    }

    Job jobFor(Queued queued) {
        return Job.queued(
                queued.token, queued.action, result -> table.setResult(queued.token, XmlWriter.write(result)));
    }

    /**
     * Waits for as long as the state cannot be written. A request whose end is not on record runs again after a
     * restart, so nothing behind it may run before that.
     *
     * @return false if it must run again
     */
    boolean run(Queued queued, Job job) {
        String committed = insisting(queued, () -> {
            table.start(queued.token);
            return table.result(queued.token);
        });
        Call call = new Call(insisting(queued, () -> parameters(queued.token)), queued.insertXml, null);
        if (!committed.isEmpty()) {
            finish(queued, call, QueueTable.Status.FINISHED, XmlReader.read(committed, "a stored result"));
            return true;
        }
        QueueTable.Status status = QueueTable.Status.FINISHED;
        String error = null;
        try {
            fetch.run(call, job);
        } catch (Control.Stopped stopped) {
            job.control().stop();
        } catch (RuntimeException | Error e) {
            status = QueueTable.Status.ERROR;
            boolean expected = e instanceof Failure || e instanceof ConfigException;
            error = expected ? e.getMessage() : "internal error: " + e;
            LOG.warn("queued {} failed: {}", queued.action, error, expected ? null : e);
        }
        if (job.control().isStopped()) {
            if (!shuttingDown.getAsBoolean()) {
                finish(queued, call, QueueTable.Status.CANCELLED, job.result().add("error", "stopped before the end"));
            }
            return true;
        }
        if ((error != null || job.report().total(Count.ERRORS) > 0) && !table.isWritable()) {
            // The full disk may be why it failed, which is no fault of the request.
            return false;
        }
        finish(queued, call, status, job.result().add("error", error));
        return true;
    }

    private <T> T insisting(Queued queued, Supplier<T> useOfState) {
        for (boolean first = true; ; first = false) {
            try {
                return useOfState.get();
            } catch (Failure failure) {
                if (shuttingDown.getAsBoolean()) {
                    throw failure;
                }
                if (first) {
                    LOG.warn("queued {} waits, and keeps its place: {}", queued.action, failure.getMessage());
                }
                Threads.sleep(PAUSE);
            }
        }
    }

    void cancel(Queued queued) {
        table.finish(queued.token, QueueTable.Status.CANCELLED, "");
        if (queued.insertXml != null) {
            queued.insertXml.close();
        }
    }

    private void finish(Queued queued, Call call, QueueTable.Status status, Node result) {
        Spool.Item payload = queued.insertXml;
        // A sync has the files in its ledger, and sends them again.
        if (payload != null
                && !call.isFromASync()
                && (status != QueueTable.Status.FINISHED
                        || !result.all("tasks", "failed").isEmpty())) {
            result.add("failedpayload", insisting(queued, () -> keep(queued, call, payload, result)));
        }
        String xml = XmlWriter.write(result);
        insisting(queued, () -> {
            table.finish(queued.token, status, xml);
            return status;
        });
        if (payload != null) {
            payload.close();
        }
    }

    private Path keep(Queued queued, Call call, Spool.Item payload, Node result) {
        try {
            return FailedDirectory.keep(setup, call, Queued.fileName(queued.token), payload, result);
        } catch (Failure failure) {
            Path kept = payload.setAside();
            LOG.warn("{}; it is in {} instead", failure.getMessage(), kept);
            return kept;
        }
    }
}
