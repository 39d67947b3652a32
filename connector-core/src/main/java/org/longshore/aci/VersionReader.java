package org.longshore.aci;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.longshore.audit.restore.HeldContent;
import org.longshore.keep.StoredHoldings;
import org.longshore.ledger.Landings;
import org.longshore.runtime.Service;
import org.longshore.runtime.Setup;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.task.Threads;
import org.longshore.wire.Transport;

/** Opens what has landed of a file, for View: at the target of a sending task, and in the storage of any other. */
record VersionReader(Service service) {
    record Opened(InputStream bytes, long length) {}

    /** With no time, it is the content that landed last. */
    Opened open(Task task, Location file, Optional<Instant> time) {
        try {
            return Setup.sends(task)
                    ? fromTarget(task, file, time)
                    : fromStorage(task, file, time.orElseGet(task::now));
        } catch (IOException e) {
            throw Failure.of("read " + task.reference(file), e);
        }
    }

    private static Opened fromStorage(Task task, Location file, Instant time) throws IOException {
        StoredHoldings holdings = new StoredHoldings(task);
        HeldContent content = HeldContent.at(holdings, task.reference(file), time);
        return new Opened(
                holdings.open(content.reference(), content.checksum(), content.ended()),
                content.checksum().length());
    }

    /** It returns once the first byte can come, so that a refusal is an error and not an empty download. */
    private Opened fromTarget(Task task, Location file, Optional<Instant> time) throws IOException {
        Pipe pipe = Pipe.open();
        CompletableFuture<Long> length = new CompletableFuture<>();
        Threads.named("version")
                .newThread(() -> copy(task, file, time, pipe, length))
                .start();
        try {
            return new Opened(Channels.newInputStream(pipe.source()), length.join());
        } catch (CompletionException e) {
            pipe.source().close();
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** After a later failure the answer is shorter than its Content-Length, which every client takes for an error. */
    private void copy(Task task, Location file, Optional<Instant> time, Pipe pipe, CompletableFuture<Long> length) {
        try (OutputStream out = Channels.newOutputStream(pipe.sink());
                Transport target = service.transports().open(task)) {
            HeldContent content = HeldContent.ofSource(
                    target.holdings(), new Landings(service.state().database(), task.key()), file, time);
            target.holdings().read(content.reference(), content.checksum(), content.ended(), bytes -> {
                length.complete(content.checksum().length());
                bytes.transferTo(out);
            });
        } catch (IOException | RuntimeException e) {
            length.completeExceptionally(e);
        }
    }
}
