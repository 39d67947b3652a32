package org.longshore.cli;

import com.google.gson.Gson;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.longshore.cli.log.Logs;
import org.longshore.runtime.pair.PairConnector;
import org.longshore.state.SqliteLibrary;
import org.longshore.task.Threads;
import org.longshore.wire.xml.Node;
import org.longshore.wire.xml.XmlReader;
import org.longshore.wire.xml.XmlWriter;

/** Starts the libraries that a copy needs on other cores, while the main thread reads its arguments and settings. */
final class EarlyStart {
    private static final Executor THREADS =
            work -> Threads.named("start").newThread(work).start();

    private EarlyStart() {}

    /** Nothing may log before the result is there. */
    static CompletableFuture<PairConnector> of(List<String> arguments) {
        CompletableFuture<PairConnector> connector = CompletableFuture.supplyAsync(
                () -> {
                    Logs.silence();
                    return PairConnector.load();
                },
                THREADS);
        // Whatever fails here is reported by the work that needs it.
        var unusedStores = connector.thenAcceptAsync(pair -> pair.loadLibrariesFor(arguments), THREADS);
        var unusedState = connector.thenRunAsync(EarlyStart::loadForTheLedger, THREADS);
        return connector;
    }

    /** The ledger keeps some of its values as XML and as JSON. */
    private static void loadForTheLedger() {
        SqliteLibrary.load();
        XmlReader.read(XmlWriter.write(new Node("sample")), "a sample");
        var unused = new Gson();
    }
}
