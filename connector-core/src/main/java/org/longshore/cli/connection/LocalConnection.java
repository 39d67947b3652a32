package org.longshore.cli.connection;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.longshore.aci.Dispatcher;
import org.longshore.aci.ViewAction;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Reply;
import org.longshore.aci.fetch.Fetch;
import org.longshore.audit.history.HistoryPage;
import org.longshore.audit.history.HistoryQuery;
import org.longshore.cli.output.Terminal;
import org.longshore.receive.InProcessTransport;
import org.longshore.runtime.Service;
import org.longshore.runtime.job.Job;
import org.longshore.runtime.probe.Probing;
import org.longshore.runtime.status.FailedFile;
import org.longshore.runtime.status.KeptStatus;
import org.longshore.runtime.status.Overview;
import org.longshore.runtime.status.StatusReader;
import org.longshore.runtime.status.TroubleWatch;
import org.longshore.runtime.status.WhyResult;
import org.longshore.runtime.status.WhySearch;
import org.longshore.spi.Failure;
import org.longshore.task.Task;
import org.longshore.wire.FetchResult;
import org.longshore.wire.Outcome;
import org.longshore.wire.Progress;
import org.longshore.wire.Upload;

/** A connector that runs in this process for as long as the command does. No answer passes through XML. */
record LocalConnection(Service service, TroubleWatch troubles) implements Connection {
    private static final int PAGE = 1000;

    LocalConnection(Service service) {
        this(service, new TroubleWatch(service));
        troubles.startForCommand();
    }

    @Override
    public Overview overview() {
        return new StatusReader(service).overview(Probing.PATIENT);
    }

    @Override
    public List<KeptStatus> kept() {
        StatusReader status = new StatusReader(service);
        return service.setup().tasks().stream()
                .map(task -> status.kept(task, ""))
                .toList();
    }

    @Override
    public List<FailedFile> failed(Task task, String afterPath) {
        return new StatusReader(service).failed(task, afterPath, PAGE);
    }

    @Override
    public WhyResult why(String text, boolean check) {
        return new WhySearch(service, check).search(text);
    }

    @Override
    public HistoryPage history(HistoryQuery query, String after) {
        return query.page(service.state().database(), service.setup().tasks(), after, PAGE);
    }

    @Override
    public FetchResult fetch(Map<String, String> request) {
        Supplier<FetchResult> run =
                () -> Dispatcher.withPlainFailures(() -> new Fetch(service).runNow(Call.of(request)));
        boolean lands = Set.of("Synchronize", "Retry").contains(request.getOrDefault("FetchAction", ""))
                ? !"true".equals(request.get("DryRun"))
                : "true".equals(request.get("Repair"));
        return lands && service.setup().hasBothEnds() ? service.withHousekeeping(run) : run.get();
    }

    @Override
    public Optional<Progress> progress(String actionId) {
        return service.jobs().find(actionId).map(job -> job.report().progress());
    }

    @Override
    public boolean stop(String actionId) {
        Optional<Job> job = service.jobs().find(actionId);
        job.ifPresent(running -> running.control().stop());
        return job.isPresent();
    }

    @Override
    public Outcome insert(Task task, Upload upload) {
        return new InProcessTransport(service.receiver(), task.name())
                .insert(List.of(upload))
                .get(0);
    }

    @Override
    public void download(Map<String, String> request, OutputStream to) {
        Reply.Raw reply = (Reply.Raw) new ViewAction(service).run(Call.of(request));
        long promised = Long.parseLong(requireNonNull(reply.headers().get("Content-Length")));
        try (InputStream body = reply.body()) {
            long copied = body.transferTo(to);
            if (copied != promised) {
                throw Failure.unavailable("the file ended after " + copied + " of its " + promised + " bytes");
            }
        } catch (IOException e) {
            throw Failure.of("read the file", e);
        }
    }

    @Override
    public void close() {
        try (service) {
            troubles.finish().ifPresent(warning -> Terminal.complain("warning: " + warning));
        }
    }
}
