package org.longshore.aci.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOConsumer;
import org.longshore.spi.Failure;
import org.longshore.task.Threads;
import org.longshore.wire.http.Listing;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An answer of any length, which is sent as its lines are found. */
public final class ListingReply {
    private static final Logger LOG = LoggerFactory.getLogger(ListingReply.class);

    private ListingReply() {}

    /** The writer gets a consumer of files and one of problems. If it fails, the answer lacks its last line. */
    public static Reply of(BiConsumer<Consumer<String>, Consumer<String>> writer) {
        try {
            Pipe pipe = Pipe.open();
            Threads.named("list")
                    .newThread(() -> write(writer, Channels.newOutputStream(pipe.sink())))
                    .start();
            return new Reply.Raw(
                    200, Map.of("Content-Type", "text/plain; charset=UTF-8"), Channels.newInputStream(pipe.source()));
        } catch (IOException e) {
            throw Failure.of("start the listing", e);
        }
    }

    private static void write(BiConsumer<Consumer<String>, Consumer<String>> writer, OutputStream pipe) {
        try (Writer out = new OutputStreamWriter(pipe, UTF_8)) {
            IOConsumer<String> writeLine = line -> out.write(line + "\n");
            Consumer<String> lines = writeLine.asConsumer();
            Consumer<String> problems = problem -> lines.accept(Listing.problem(problem));
            try {
                writer.accept(file -> lines.accept(Listing.file(file)), problems);
                lines.accept(Listing.end());
            } catch (Failure failure) {
                problems.accept(failure.getMessage());
            }
        } catch (IOException | UncheckedIOException callerLeft) {
            LOG.debug("a listing was not read to its end");
        }
    }
}
