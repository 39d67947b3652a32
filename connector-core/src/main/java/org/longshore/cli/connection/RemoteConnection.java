package org.longshore.cli.connection;

import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.longshore.aci.status.FailedAction;
import org.longshore.aci.status.HistoryAction;
import org.longshore.aci.status.KeptAction;
import org.longshore.aci.status.OverviewXml;
import org.longshore.aci.status.WhyAction;
import org.longshore.audit.history.HistoryPage;
import org.longshore.audit.history.HistoryQuery;
import org.longshore.runtime.status.FailedFile;
import org.longshore.runtime.status.KeptStatus;
import org.longshore.runtime.status.Overview;
import org.longshore.runtime.status.WhyResult;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.task.Task;
import org.longshore.wire.FetchResult;
import org.longshore.wire.Outcome;
import org.longshore.wire.Progress;
import org.longshore.wire.Upload;
import org.longshore.wire.http.ActionClient;
import org.longshore.wire.xml.Node;
import org.longshore.wire.xml.ResultXml;

/** A connector that is serving in another process. A call waits for as long as its action takes. */
record RemoteConnection(ActionClient client) implements Connection {
    private static final Duration NO_TIMEOUT = Duration.ZERO;

    @Override
    public Overview overview() {
        return OverviewXml.read(call(Map.of("action", "Overview", "Fresh", "true")));
    }

    @Override
    public List<KeptStatus> kept() {
        return KeptAction.read(call(Map.of("action", "Kept")));
    }

    @Override
    public List<FailedFile> failed(Task task, String afterPath) {
        return FailedAction.read(call(Map.of("action", "Failed", "ConfigSection", task.name(), "After", afterPath)));
    }

    @Override
    public WhyResult why(String text, boolean check) {
        return WhyAction.read(call(Map.of("action", "Why", "Path", text, "Check", Boolean.toString(check))));
    }

    @Override
    public HistoryPage history(HistoryQuery query, String after) {
        return HistoryAction.read(call(HistoryAction.request(query, after)));
    }

    @Override
    public FetchResult fetch(Map<String, String> request) {
        return ResultXml.read(call(request));
    }

    @Override
    public Optional<Progress> progress(String actionId) {
        return queueInfo("progress", actionId)
                .flatMap(
                        data -> data.all("action", "progress", "stage").stream().findFirst())
                .map(ResultXml::readProgress);
    }

    @Override
    public boolean stop(String actionId) {
        return queueInfo("stop", actionId).isPresent();
    }

    private Optional<Node> queueInfo(String queueAction, String actionId) {
        try {
            return Optional.of(call(Map.of("action", "QueueInfo", "QueueAction", queueAction, "Token", actionId)));
        } catch (Failure notRunningNow) {
            return Optional.empty();
        }
    }

    @Override
    public Outcome insert(Task task, Upload upload) {
        Map<String, String> request =
                Map.of("action", "Fetch", "FetchAction", "Insert", "Sync", "true", "ConfigSection", task.name());
        return ResultXml.read(answer(() -> client.send(request, NO_TIMEOUT, batch -> batch.uploads(List.of(upload)))))
                .outcomes()
                .get(0);
    }

    @Override
    public void download(Map<String, String> request, OutputStream to) {
        try {
            client.stream(request, NO_TIMEOUT, answer -> answer.transferTo(to));
        } catch (Failure failure) {
            throw ifUnanswered(failure, "broke off before the end of the file; its log says why");
        }
    }

    private Node call(Map<String, String> request) {
        return answer(() -> client.call(request, NO_TIMEOUT));
    }

    private static Node answer(Supplier<Node> call) {
        try {
            return call.get();
        } catch (Failure failure) {
            throw ifUnanswered(failure, "has stopped answering; start it again, and repeat the command");
        }
    }

    /** The client's own words would name a port that no config has. */
    private static Failure ifUnanswered(Failure failure, String what) {
        return failure.tag() == ActionClient.Trouble.NO_ANSWER
                ? new Failure(Fault.UNAVAILABLE, "the connector that serves this config " + what, failure)
                : failure;
    }

    @Override
    public void close() {
        client.close();
    }
}
