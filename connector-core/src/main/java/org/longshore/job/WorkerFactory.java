package org.longshore.job;

import java.util.function.Consumer;
import java.util.function.Function;
import org.longshore.config.Settings;
import org.longshore.keep.BinAllocator;
import org.longshore.receive.write.Committer;
import org.longshore.receive.write.DocumentWriter;
import org.longshore.receive.write.SharedFile;
import org.longshore.receive.write.WriteRequest;
import org.longshore.spi.Control;
import org.longshore.spi.Engine;
import org.longshore.spi.Failure;
import org.longshore.spi.JobEvent;
import org.longshore.spi.JobWorker;
import org.longshore.spi.SinkWriter;
import org.longshore.spi.Store;
import org.longshore.spi.WriteContext;
import org.longshore.task.Task;
import org.longshore.wire.Outcome;

/** Gives an engine's processes the steps of a local Insert. They have no state, so the connector sweeps after them. */
public final class WorkerFactory implements JobWorker.Factory {
    @Override
    public JobWorker open(String text, Function<Settings, Store> opener, Control control) {
        JobSpec spec = Json.GSON.fromJson(text, JobSpec.class);
        Task task = spec.openTask(opener);
        BinAllocator bins = new BinAllocator(task.environment(), (owner, area) -> {});
        WriteContext context = WriteContext.stateless(task.settings(), task.environment(), spec.owner());
        return new Worker(
                task,
                context,
                task.store().begin(context),
                new DocumentWriter(new Committer(origin -> {}), bins),
                bins,
                new Patience(Patience.TIMEOUT, task.environment(), control),
                control);
    }

    private record Worker(
            Task task,
            WriteContext context,
            SinkWriter writer,
            DocumentWriter documents,
            BinAllocator bins,
            Patience patience,
            Control control)
            implements JobWorker {
        @Override
        public void land(Engine.Item item, Consumer<JobEvent> log) {
            JobDocument document = JobDocument.of(item);
            WriteRequest request = document.toRequest(item, task, bins.nextTime());
            Outcome outcome = document.range() != null
                    ? writeRange(request, document.range())
                    : documents.writeFromPath(
                            request,
                            writer,
                            control,
                            checksum -> log.accept(JobEvent.publishing(item.reference(), checksum)));
            if (!(outcome instanceof Outcome.Landed)) {
                // A file that a stop has cut short has no outcome, so that a later attempt takes it up.
                control.checkpoint();
            }
            log.accept(new JobEvent(
                    item.reference(),
                    null,
                    outcome instanceof Outcome.Landed landed
                            ? new JobEvent.Landed(landed.stored(), landed.checksum(), landed.adopted())
                            : null,
                    outcome instanceof Outcome.Failed failed
                            ? new JobEvent.Failed(failed.fault(), failed.message(), failed.inDoubt())
                            : null,
                    outcome instanceof Outcome.Skipped skipped ? new JobEvent.Skipped(skipped.message()) : null));
        }

        private Outcome writeRange(WriteRequest request, JobDocument.Range range) {
            return request.guarded(() -> patience.with(() -> {
                SharedFile file = SharedFile.of(request, range.partSize(), context)
                        .orElseThrow(() -> Failure.unavailable(request.reference() + " can no longer be shared out"));
                return new Outcome.Landed(
                        "", request.reference(), file.version(), file.writeRange(range.offset(), control), false);
            }));
        }

        @Override
        public void close() {
            writer.close();
            task.store().close();
        }
    }
}
