package org.longshore.runtime.status;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.longshore.ledger.Outstanding;
import org.longshore.ledger.Runs;
import org.longshore.runtime.Service;
import org.longshore.runtime.notify.Notifier;
import org.longshore.runtime.probe.Probing;
import org.longshore.spi.Failure;
import org.longshore.state.Facts;
import org.longshore.state.Pages;
import org.longshore.task.Task;
import org.longshore.task.Threads;
import org.longshore.wire.Count;
import org.longshore.wire.xml.StoredXml;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at the tasks' {@link Trouble}s every few seconds, and has each beginning and end sent to their NotifyUrl. */
public final class TroubleWatch {
    private static final Logger LOG = LoggerFactory.getLogger(TroubleWatch.class);
    private static final Duration PACE = Duration.ofSeconds(1);

    /** A command first gets the time to mend what it finds, as by landing the file that is late. */
    private static final Duration HEAD_START = Duration.ofSeconds(30);

    private final Service service;
    private final StatusReader status;
    private final Notifier notifier;
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(2, Threads.named("troubles"));

    /** It starts no thread. */
    public TroubleWatch(Service service) {
        this.service = service;
        status = new StatusReader(service);
        notifier = new Notifier(service.state().database(), service.setup().environment());
    }

    /** Watches a serving connector until that stops. */
    public void start() {
        start(PACE);
    }

    /** Watches for as long as a command runs, which must call {@link #finish} at its end. */
    public void startForCommand() {
        if (isWanted()) {
            start(HEAD_START);
        }
    }

    private void start(Duration firstLook) {
        every(firstLook, () -> look(Probing.RECENT));
        every(Duration.ZERO, () -> notifier.send(service.setup().tasks()));
    }

    /** Looks a last time and sends what it can. Returns a warning if notices are left for the next process. */
    public Optional<String> finish() {
        timer.shutdownNow();
        if (!isWanted()) {
            return Optional.empty();
        }
        try {
            look(Probing.PATIENT);
            return notifier.finish(service.setup().tasks())
                    .map(why -> "NotifyUrl has not taken a notice, which is kept for the next sync: " + why);
        } catch (Failure failure) {
            return Optional.of("NotifyUrl could not be told: " + failure.getMessage());
        }
    }

    /** A command that only reads the state leaves the notices to the process that writes it. */
    private boolean isWanted() {
        return !service.state().database().isReadOnly()
                && service.setup().tasks().stream().anyMatch(Notifier::isWantedBy);
    }

    private void every(Duration first, Runnable chore) {
        var unused = timer.scheduleWithFixedDelay(
                () -> {
                    try {
                        if (service.isStopping()) {
                            timer.shutdown();
                            notifier.stop();
                        } else if (isWanted()) {
                            chore.run();
                        }
                    } catch (RuntimeException e) {
                        if (!service.isStopping() && !timer.isShutdown()) {
                            LOG.warn("NotifyUrl could not be told, and will be tried again: {}", Failure.reasonOf(e));
                        }
                    }
                },
                first.toMillis(),
                PACE.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    private synchronized void look(Probing probing) {
        Map<Task, TaskStatus> seen = read(probing);
        if (seen.entrySet().stream().noneMatch(task -> hasChanged(task.getKey(), task.getValue()))) {
            return;
        }
        // An answer that is seconds old, or that was not waited for, is not enough to wake somebody.
        (probing.equals(Probing.PATIENT) ? seen : read(Probing.PATIENT)).forEach((task, now) -> {
            if (!service.isStopping()) {
                record(task, now);
            }
        });
    }

    private Map<Task, TaskStatus> read(Probing probing) {
        Map<String, TaskStatus> byName = Maps.uniqueIndex(status.tasks(probing), TaskStatus::name);
        return Maps.toMap(
                service.setup().tasks().stream()
                        .filter(task -> Notifier.isWantedBy(task) && byName.containsKey(task.name()))
                        .toList(),
                task -> requireNonNull(byName.get(task.name())));
    }

    private boolean hasChanged(Task task, TaskStatus now) {
        return !news(task, now).isEmpty() || !kindsOf(now).containsAll(notifier.announced(task));
    }

    private void record(Task task, TaskStatus now) {
        Map<String, String> beginning = new LinkedHashMap<>();
        news(task, now).forEach(trouble -> beginning.put(trouble.kind().label(), reasonOf(task, trouble)));
        service.state().database().transaction(() -> {
            if (hasOutage(task, now)) {
                runCutShort(task).ifPresent(run -> facts().put(excuseOf(task), run));
            }
            notifier.record(task, kindsOf(now), beginning);
        });
    }

    /** The troubles that have not been announced, but for those that another notice accounts for. */
    private List<Trouble> news(Task task, TaskStatus now) {
        Set<String> announced = notifier.announced(task);
        return now.troubles().stream()
                .filter(trouble -> !announced.contains(trouble.kind().label()))
                .filter(trouble -> switch (trouble.kind()) {
                    case FAILING -> now.undone().failed() > now.undone().parked() && !isDueToOutage(task, now);
                    case UNFINISHED -> !isBeingMadeUp(now) && !isDueToOutage(task, now);
                    default -> true;
                })
                .toList();
    }

    private static boolean isBeingMadeUp(TaskStatus now) {
        return now.phase() == TaskStatus.Phase.RUNNING || now.phase() == TaskStatus.Phase.QUEUED;
    }

    /** One outage is one trouble. The failures that it leaves are news only if the next run does not mend them. */
    private boolean isDueToOutage(Task task, TaskStatus now) {
        return now.troubles().stream().anyMatch(trouble -> trouble.kind().isOutage())
                || runCutShort(task)
                        .filter(run -> hasOutage(task, now)
                                || facts().get(excuseOf(task)).equals(Optional.of(run)))
                        .isPresent();
    }

    /** Whether an end is down, or was when the listener was last told. */
    private boolean hasOutage(Task task, TaskStatus now) {
        Set<String> announced = notifier.announced(task);
        return Stream.of(Trouble.Kind.values())
                .anyMatch(kind -> kind.isOutage() && (now.has(kind) || announced.contains(kind.label())));
    }

    /** The id of the last run that has ended, if that run found an end down. */
    private Optional<String> runCutShort(Task task) {
        return new Runs(service.state().database())
                .latest(task.key(), 2).stream()
                        .filter(run -> !run.result().isEmpty())
                        .findFirst()
                        .filter(run -> StoredXml.readRun(run.result()).counts().of(Count.UNAVAILABLE) > 0)
                        .map(run -> Long.toString(run.id()));
    }

    private String reasonOf(Task task, Trouble trouble) {
        Stream<String> examples = switch (trouble.kind()) {
            case FAILING ->
                status.undone(task, Outstanding.Kind.FAILED, "", 1).stream()
                        .map(item -> item.reference().map(file -> file + ": ").orElse("") + item.message());
            case PARKED ->
                status.failed(task, "", Pages.SIZE).stream()
                        .filter(FailedFile::parked)
                        .map(file -> file.reference() + ": " + file.message());
            default -> Stream.empty();
        };
        return trouble.message()
                + examples.findFirst().map(example -> ". " + example).orElse("");
    }

    private static List<String> kindsOf(TaskStatus now) {
        return now.troubles().stream().map(trouble -> trouble.kind().label()).toList();
    }

    private Facts facts() {
        return new Facts(service.state().database());
    }

    private static String excuseOf(Task task) {
        return "run in announced outage " + task.key();
    }
}
