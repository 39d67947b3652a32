package org.longshore.aci.status;

import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.longshore.runtime.Throughput;
import org.longshore.runtime.status.Overview;
import org.longshore.runtime.status.TaskStatus;
import org.longshore.runtime.status.Trouble;
import org.longshore.task.Tally;
import org.longshore.wire.xml.Node;
import org.longshore.wire.xml.ResultXml;
import org.longshore.wire.xml.StoredXml;

/** The answer of {@code action=Overview}. Times are in seconds since 1970, except {@code lastheld} and {@code lastfailed}. */
public final class OverviewXml {
    private OverviewXml() {}

    static Node write(Overview overview) {
        return Node.data()
                .add(new Node("connector")
                        .with("name", overview.connector())
                        .with("version", overview.version())
                        .with("serving", overview.serving())
                        .with("queued", overview.queued())
                        .with("paused", overview.paused())
                        .with("refusedreload", overview.refusedReload().orElse(null))
                        .with("time", overview.time().getEpochSecond()))
                .addAll(overview.tasks().stream().map(OverviewXml::write).toList())
                .add(new Node("runs")
                        .addAll(overview.runs().stream().map(OverviewXml::write).toList()))
                .add(new Node("throughput")
                        .addAll(overview.throughput().stream()
                                .map(OverviewXml::write)
                                .toList()));
    }

    public static Overview read(Node data) {
        Node connector = data.all("connector").get(0);
        return new Overview(
                connector.attribute("name"),
                connector.attribute("version"),
                connector.flag("serving"),
                connector.number("queued"),
                connector.flag("paused"),
                Optional.ofNullable(connector.attributeOrNull("refusedreload")),
                Instant.ofEpochSecond(connector.number("time")),
                data.all("task").stream().map(OverviewXml::readTask).toList(),
                data.all("runs", "run").stream().map(OverviewXml::readRun).toList(),
                data.all("throughput", "sample").stream()
                        .map(OverviewXml::readSample)
                        .toList());
    }

    private static Node write(TaskStatus task) {
        Node node = new Node("task")
                .with("name", task.name())
                .with("state", task.phase().label())
                .with("target", task.target().orElse(null))
                .with("writable", task.writable())
                .with("watching", task.watching())
                .with("nextrun", task.nextRun().map(Instant::getEpochSecond).orElse(null))
                .with(
                        "lastsuccess",
                        task.lastSuccess().map(Instant::getEpochSecond).orElse(null))
                .with("lastheld", task.lastHeld().map(Instant::toEpochMilli).orElse(null))
                .with("lastfailed", task.lastFailed().map(Instant::toEpochMilli).orElse(null))
                .with("landed", task.sinceStart().landed())
                .with("bytes", task.sinceStart().bytes())
                .with("errors", task.sinceStart().errors())
                .with("failed", task.undone().failed())
                .with("waiting", task.undone().waiting())
                .with("parked", task.undone().parked())
                .with("held", task.undone().held())
                .with("allowable", task.undone().allowable())
                .with("lost", task.undone().lost());
        task.troubles()
                .forEach(trouble -> node.add(Node.leaf("trouble", trouble.message())
                        .with("kind", trouble.kind().label())));
        task.sinceStart()
                .recentErrors()
                .forEach(error -> node.add(Node.leaf("recenterror", error.message())
                        .with("time", error.time().getEpochSecond())));
        task.roots().forEach(root -> node.add("root", root));
        task.work()
                .ifPresent(work -> node.add(ResultXml.write(work.progress())
                        .with("action", work.action())
                        .with("token", work.token())
                        .with("started", work.started().getEpochSecond())));
        return node;
    }

    private static TaskStatus readTask(Node task) {
        return new TaskStatus(
                task.attribute("name"),
                TaskStatus.Phase.valueOf(task.attribute("state").toUpperCase(Locale.ROOT)),
                task.all("trouble").stream()
                        .map(trouble -> new Trouble(
                                Trouble.Kind.valueOf(trouble.attribute("kind").toUpperCase(Locale.ROOT)),
                                trouble.text()))
                        .toList(),
                task.texts("root"),
                Optional.ofNullable(task.attributeOrNull("target")),
                task.flag("writable"),
                task.flag("watching"),
                task.optionalNumber("nextrun").map(Instant::ofEpochSecond),
                task.optionalNumber("lastsuccess").map(Instant::ofEpochSecond),
                task.optionalNumber("lastheld").map(Instant::ofEpochMilli),
                task.optionalNumber("lastfailed").map(Instant::ofEpochMilli),
                new TaskStatus.SinceStart(
                        task.number("landed"),
                        task.number("bytes"),
                        task.number("errors"),
                        task.all("recenterror").stream()
                                .map(error -> new Tally.RecentError(
                                        Instant.ofEpochSecond(error.number("time")), error.text()))
                                .toList()),
                new TaskStatus.Undone(
                        task.number("failed"),
                        task.number("parked"),
                        task.number("waiting"),
                        task.number("held"),
                        task.number("allowable"),
                        task.number("lost")),
                task.all("stage").stream()
                        .findFirst()
                        .map(stage -> new TaskStatus.Work(
                                stage.attribute("action"),
                                stage.attribute("token"),
                                Instant.ofEpochSecond(stage.number("started")),
                                ResultXml.readProgress(stage))));
    }

    private static Node write(Overview.Run run) {
        return ResultXml.write(run.summary().counts(), new Node("run"))
                .with("ending", run.summary().ending().label())
                .with("id", run.id())
                .with("task", run.task())
                .with("started", run.started().getEpochSecond())
                .with("millis", run.duration().map(Duration::toMillis).orElse(null));
    }

    private static Overview.Run readRun(Node run) {
        return new Overview.Run(
                run.number("id"),
                run.attribute("task"),
                Instant.ofEpochSecond(run.number("started")),
                run.optionalNumber("millis").map(Duration::ofMillis),
                StoredXml.readRun(run));
    }

    private static Node write(Throughput.Sample sample) {
        return new Node("sample")
                .with("time", sample.time().getEpochSecond())
                .with("files", String.format(Locale.ROOT, "%.1f", sample.filesPerSecond()))
                .with("bytes", sample.bytesPerSecond());
    }

    private static Throughput.Sample readSample(Node sample) {
        return new Throughput.Sample(
                Instant.ofEpochSecond(sample.number("time")),
                Double.parseDouble(sample.attribute("files")),
                sample.number("bytes"));
    }
}
