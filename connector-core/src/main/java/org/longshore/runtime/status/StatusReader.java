package org.longshore.runtime.status;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.longshore.config.Settings;
import org.longshore.ledger.Losses;
import org.longshore.ledger.Outstanding;
import org.longshore.ledger.Row;
import org.longshore.ledger.Rows;
import org.longshore.ledger.Runs;
import org.longshore.lua.LuaSettings;
import org.longshore.runtime.Service;
import org.longshore.runtime.Setup;
import org.longshore.runtime.Version;
import org.longshore.runtime.notify.Notifier;
import org.longshore.runtime.probe.Probing;
import org.longshore.runtime.queue.ActionQueue;
import org.longshore.send.transfer.TargetStamp;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.CodePoints;
import org.longshore.state.Database;
import org.longshore.task.Task;
import org.longshore.wire.Counts;
import org.longshore.wire.KeptSizes;
import org.longshore.wire.RunSummary;
import org.longshore.wire.Transport;
import org.longshore.wire.TransportSettings;
import org.longshore.wire.xml.StoredXml;

/** Reads how a connector stands. The {@code status} command, the console and the metrics all ask here. */
public final class StatusReader {
    private static final int RECENT_RUNS = 20;

    private final Service service;
    private final Database database;
    private final TaskStatusReader tasks;

    public StatusReader(Service service) {
        this.service = service;
        database = service.state().database();
        tasks = new TaskStatusReader(service);
    }

    /** How each task stands, in the order of the config. */
    public List<TaskStatus> tasks(Probing probing) {
        return tasks.read(probing);
    }

    public Health health() {
        Map<String, List<Trouble>> troubles = new LinkedHashMap<>();
        tasks(Probing.NOW).forEach(task -> troubles.put(task.name(), task.troubles()));
        return new Health(troubles, service.refusedReload());
    }

    public Overview overview(Probing probing) {
        Setup setup = service.setup();
        ActionQueue queue = service.queue();
        return new Overview(
                setup.connector().name(),
                Version.NUMBER,
                queue.isStarted(),
                queue.waiting(),
                queue.isPaused(),
                service.refusedReload(),
                setup.environment().now(),
                tasks(probing),
                recentRuns(),
                service.throughput().samples());
    }

    public long waitingNotices(Task task) {
        return Notifier.waiting(database, task);
    }

    public TaskFigures figures(Task task) {
        return tasks.figures(task);
    }

    static Optional<String> targetOf(Task task) {
        Settings settings = task.settings();
        if (settings.find(TransportSettings.PORT).isEmpty()) {
            return settings.find(LuaSettings.TARGET_URI).filter(uri -> Setup.sends(task));
        }
        return Setup.sends(task)
                ? Optional.of(settings.get(TransportSettings.HOST) + ":" + settings.get(TransportSettings.PORT))
                : Optional.empty();
    }

    /** Each task has its share of the list, so that a watched one does not crowd out the rest. */
    private List<Overview.Run> recentRuns() {
        List<Task> senders =
                service.setup().tasks().stream().filter(Setup::sends).toList();
        int share = Math.max(2, RECENT_RUNS / Math.max(1, senders.size()));
        List<Overview.Run> runs = new ArrayList<>();
        for (Task task : senders) {
            List<Runs.Item> latest = new Runs(database).latest(task.key(), share);
            Optional<Runs.Item> underWay = tasks.runUnderWay(task);
            for (Runs.Item run : latest) {
                runs.add(describe(task, run, underWay.equals(Optional.of(run))));
            }
        }
        runs.sort(Comparator.comparingLong(Overview.Run::id).reversed());
        return runs;
    }

    /** @param alive whether a run with no recorded end is under way, as against killed */
    private static Overview.Run describe(Task task, Runs.Item run, boolean alive) {
        RunSummary summary = run.finished() != null && !run.result().isEmpty()
                ? StoredXml.readRun(run.result())
                : new RunSummary(
                        new Counts(task.key(), Map.of()), alive ? RunSummary.Ending.RUNNING : RunSummary.Ending.KILLED);
        Optional<Duration> duration =
                Optional.ofNullable(run.finished()).map(end -> Duration.between(run.started(), end));
        return new Overview.Run(run.id(), task.name(), run.started(), duration, summary);
    }

    /**
     * This is no part of the overview, because it walks the versions, and a console asks every few seconds.
     *
     * @param sender empty for the task's own figures, which a sending task asks its target for
     */
    public KeptStatus kept(Task task, String sender) {
        try {
            return new KeptStatus(task.name(), sizesOf(task, sender), Optional.empty());
        } catch (Failure failure) {
            return new KeptStatus(task.name(), Optional.empty(), Optional.of(failure.getMessage()));
        }
    }

    private Optional<KeptSizes> sizesOf(Task task, String sender) {
        if (sender.isEmpty() && Setup.sends(task)) {
            try (Transport target = service.transports().open(task)) {
                return Optional.of(target.kept(TargetStamp.senderOf(task, service.state())));
            }
        }
        return task.store().isWritable() ? Optional.of(service.receiver().kept(task.name(), sender)) : Optional.empty();
    }

    /** One page of the task's failed files, folders and deletes, in order of path. */
    public List<FailedFile> failed(Task task, String afterPath, int most) {
        Map<String, FailedFile> byPath = new TreeMap<>(CodePoints.ORDER);
        // The listing starts after the failure of the whole task, which is no file's.
        String after = afterPath.isEmpty() ? Outstanding.WHOLE_TASK.path() : afterPath;
        for (Outstanding.Item item : new Outstanding(database, task.key()).page(Outstanding.Kind.FAILED, after, most)) {
            String path = item.source().path();
            String outlook =
                    (item.deleting() ? "the delete" : "it") + " is tried again at the next sync, or when retry is run";
            byPath.put(
                    path,
                    new FailedFile(task.name(), task.reference(item.source()), path, item.reason(), 0, false, outlook));
        }
        for (Row row : new Rows(database).failed(task.key(), afterPath, most)) {
            Row.Trouble trouble = row.trouble();
            String path = row.source().path();
            byPath.put(
                    path,
                    new FailedFile(
                            task.name(),
                            task.reference(row.source()),
                            path,
                            trouble.reason(),
                            trouble.attempts(),
                            trouble.isParked(),
                            trouble.outlook(task.now())));
        }
        return byPath.values().stream().limit(most).toList();
    }

    /** One page of what the task's runs have left undone, in order of path. */
    public List<UndoneItem> undone(Task task, Outstanding.Kind kind, String afterPath, int most) {
        boolean outdated = kind == Outstanding.Kind.FAILED
                && tasks.hasOutdatedFailure(
                        task, service.probes().ask(task, Probing.RECENT).join());
        return new Outstanding(database, task.key())
                .page(kind, outdated && afterPath.isEmpty() ? Outstanding.WHOLE_TASK.path() : afterPath, most).stream()
                        .map(item -> new UndoneItem(
                                task.name(),
                                item.source().equals(Outstanding.WHOLE_TASK)
                                        ? Optional.empty()
                                        : Optional.of(task.reference(item.source())),
                                item.source().path(),
                                item.reason(),
                                item.deleting(),
                                item.since(),
                                item.deleting() ? Optional.empty() : outlookOf(task, item.source())))
                        .toList();
    }

    /** One page of the copies that verify has found missing or altered, in order of their references. */
    public List<UndoneItem> lost(Task task, String afterReference, int most) {
        return new Losses(database, task.key())
                .page(afterReference, most).stream()
                        .map(loss -> new UndoneItem(
                                task.name(),
                                Optional.of(task.reference(loss.source())),
                                loss.reference(),
                                loss.reason(),
                                false,
                                loss.since(),
                                Optional.empty()))
                        .toList();
    }

    private Optional<String> outlookOf(Task task, Location source) {
        return new Rows(database)
                .find(task.key(), source)
                .filter(row -> row.status() == Row.Status.FAILED)
                .map(row -> row.trouble().outlook(task.now()));
    }
}
