package org.longshore.aci.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Reply;
import org.longshore.runtime.Setup;
import org.longshore.runtime.probe.Probing;
import org.longshore.runtime.queue.ActionQueue;
import org.longshore.runtime.status.StatusReader;
import org.longshore.runtime.status.TaskFigures;
import org.longshore.runtime.status.TaskStatus;
import org.longshore.runtime.status.Trouble;
import org.longshore.spi.Fault;
import org.longshore.task.Tally;
import org.longshore.task.Task;

/** Figures for Prometheus. The registry is made at the first scrape, so that a command's start does not pay for it. */
public final class MetricsAction implements Action {
    private final Setup setup;
    private final StatusReader status;
    private final ActionQueue queue;
    private final Map<String, TaskFigures> scraped = new HashMap<>();
    private final Map<String, TaskStatus> states = new HashMap<>();
    private @Nullable PrometheusMeterRegistry registry;

    public MetricsAction(Setup setup, StatusReader status, ActionQueue queue) {
        this.setup = setup;
        this.status = status;
        this.queue = queue;
    }

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Metrics",
                ActionSpec.Role.QUERY,
                "Gives the metrics in Prometheus's text format. It is also at /metrics.");
    }

    @Override
    public synchronized Reply run(Call call) {
        setup.tasks().forEach(task -> scraped.put(task.key(), status.figures(task)));
        status.tasks(Probing.RECENT).forEach(task -> states.put(task.name(), task));
        if (registry == null) {
            registry = newRegistry();
        }
        return Reply.Raw.of(
                200,
                "text/plain; version=0.0.4; charset=utf-8",
                registry.scrape().getBytes(UTF_8));
    }

    private PrometheusMeterRegistry newRegistry() {
        PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        new JvmMemoryMetrics().bindTo(meters);
        new UptimeMetrics().bindTo(meters);
        Gauge.builder("longshore.queue.depth", queue::waiting)
                .description("Queued actions that have not started")
                .register(meters);
        for (Task task : setup.tasks()) {
            TaskMeters own = new TaskMeters(meters, task);
            own.counter("files.landed", "Files that have landed", Tags.empty(), Tally::landed);
            own.counter("files.deleted", "Files that were deleted at the target", Tags.empty(), Tally::deleted);
            own.counter("landed.bytes", "Bytes written for the files that have landed", Tags.empty(), Tally::bytes);
            for (Fault fault : Fault.values()) {
                own.counter(
                        "errors",
                        "Failures, by what to do about them",
                        Tags.of("kind", fault.name().toLowerCase(Locale.ROOT)),
                        tally -> tally.errors(fault));
            }
            own.gauge(
                    "last.success.timestamp.seconds",
                    "The end of the last run with no error or, for a target, the last landing; 0 if none",
                    Tags.empty(),
                    figures ->
                            figures.lastSuccess().map(Instant::getEpochSecond).orElse(0L));
            own.gauge(
                    "notices.waiting",
                    "Notices that NotifyUrl has not taken yet",
                    Tags.empty(),
                    figures -> status.waitingNotices(task));
            for (Trouble.Kind kind : Trouble.Kind.values()) {
                own.gauge(
                        "trouble",
                        "1 while the task has this trouble",
                        Tags.of("kind", kind.label()),
                        figures -> own.state().has(kind) ? 1 : 0);
            }
            if (Setup.sends(task)) {
                Map.<String, ToLongFunction<TaskStatus.Undone>>of(
                                "failed", TaskStatus.Undone::failed,
                                "waiting", TaskStatus.Undone::waiting,
                                "held", TaskStatus.Undone::held,
                                "lost", TaskStatus.Undone::lost)
                        .forEach((kind, count) -> own.gauge(
                                "outstanding.files",
                                "What the latest runs left undone",
                                Tags.of("kind", kind),
                                figures -> count.applyAsLong(own.state().undone())));
                own.gauge(
                        "oldest.unlanded.age.seconds",
                        "How long the oldest failed or waiting file has been so; 0 if none",
                        Tags.empty(),
                        figures -> figures.oldestUnlanded()
                                .map(since ->
                                        Duration.between(since, Instant.now()).toSeconds())
                                .orElse(0L));
            }
        }
        return meters;
    }

    private final class TaskMeters {
        private final PrometheusMeterRegistry meters;
        private final Task task;

        TaskMeters(PrometheusMeterRegistry meters, Task task) {
            this.meters = meters;
            this.task = task;
        }

        TaskStatus state() {
            return requireNonNull(states.get(task.name()));
        }

        void counter(String name, String help, Tags tags, ToDoubleFunction<Tally> figure) {
            FunctionCounter.builder("longshore." + name, task.tally(), figure)
                    .description(help)
                    .tags(tags.and("task", task.name()))
                    .register(meters);
        }

        void gauge(String name, String help, Tags tags, ToDoubleFunction<TaskFigures> figure) {
            Gauge.builder("longshore." + name, () -> figure.applyAsDouble(requireNonNull(scraped.get(task.key()))))
                    .description(help)
                    .tags(tags.and("task", task.name()))
                    .register(meters);
        }
    }
}
