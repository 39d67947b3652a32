package org.longshore.runtime;

import com.google.common.io.Closer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.longshore.receive.Receiver;
import org.longshore.runtime.pair.PairTransports;
import org.longshore.spi.Failure;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.Transport;
import org.longshore.wire.http.HttpTransport;

/** Reaches the tasks' targets for a command that only asks them, and so does not hold the connector's state. */
public final class Targets implements Transport.Factory, AutoCloseable {
    private final Closer closer = Closer.create();
    private final Transport.Factory transports;

    public Targets(Setup setup) {
        transports =
                setup.hasBothEnds() ? new PairTransports(scratchReceiver(setup), setup.tasks()) : HttpTransport::new;
    }

    /** What a receiver answers of its files and stamps comes from the storage, so an empty state will do. */
    private Receiver scratchReceiver(Setup setup) {
        try {
            Path folder = Files.createTempDirectory("longshore");
            closer.register(() -> FileUtils.deleteQuietly(folder.toFile()));
            State state = State.tryOpen(folder).orElseThrow();
            closer.register(state::close);
            Receiver receiver = new Receiver(setup.tasks(), state);
            closer.register(receiver::close);
            return receiver;
        } catch (IOException e) {
            throw Failure.of("create a temporary folder", e);
        }
    }

    @Override
    public Transport open(Task sender) {
        return transports.open(sender);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(closer);
    }
}
