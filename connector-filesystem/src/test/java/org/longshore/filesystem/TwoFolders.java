package org.longshore.filesystem;

import com.google.common.reflect.Reflection;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.Uncheck;
import org.longshore.audit.Explainer;
import org.longshore.audit.Explanation;
import org.longshore.audit.Verifier;
import org.longshore.audit.history.HistoryPage;
import org.longshore.audit.history.HistoryQuery;
import org.longshore.audit.history.TimeSpan;
import org.longshore.audit.restore.Restore;
import org.longshore.config.Config;
import org.longshore.config.Settings;
import org.longshore.feature.Features;
import org.longshore.ledger.Landings;
import org.longshore.ledger.Outstanding;
import org.longshore.plan.SyncOptions;
import org.longshore.receive.InProcessTransport;
import org.longshore.receive.Receiver;
import org.longshore.send.Synchronizer;
import org.longshore.spi.Control;
import org.longshore.spi.Entry;
import org.longshore.spi.Environment;
import org.longshore.spi.Failure;
import org.longshore.spi.Forwarding;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;
import org.longshore.spi.ResumableStore;
import org.longshore.spi.Store;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.KeptSizes;
import org.longshore.wire.Outcome;
import org.longshore.wire.Report;
import org.longshore.wire.Transport;
import org.longshore.wire.Upload;

/** A sender and a receiver in this process, on real folders and real SQLite. Time passes only when the sender waits. */
final class TwoFolders implements AutoCloseable {
    final Path in;
    Path out;

    /** The sender's DirectoryPathCSVs. */
    String roots = "in";

    /** How long the sender has waited, each time that it did. */
    final List<Duration> waits = new CopyOnWriteArrayList<>();

    /** Is called with the name of each method of the transport before that runs, and may throw. */
    Consumer<String> beforeCall = method -> {};

    /** The same after the method has run, as when its answer is lost. */
    Consumer<String> afterCall = method -> {};

    /** If it is set, the target gives this failure for each file that it is asked about. */
    Failure statFailure;

    /** Is called with the offset of each part of a large file before that is sent, and may throw. */
    LongConsumer beforePart = offset -> {};

    /** The name of each source file that the sender has read, each time that it did. */
    final List<String> reads = new CopyOnWriteArrayList<>();

    /** Gives the stream from which the sender reads the source file of this name. */
    BiFunction<String, InputStream, InputStream> reading = (name, bytes) -> bytes;

    /** Is called with the name of a source file before the sender reads or asks about it, and may throw. */
    Consumer<String> beforeLook = name -> {};

    /** The name of each folder that the target has swept, each time that it did. */
    final List<String> sweeps = new CopyOnWriteArrayList<>();

    /** What producers do while the sender waits. */
    IORunnable whileWaiting = () -> {};

    /** Of the run that is under way, or else of the last one. */
    volatile Report latestReport;

    private final Path folder;
    private final State senderState;
    private final State receiverState;
    private Receiver receiver;
    private String settings = "";

    private final Environment environment = new Environment() {
        @Override
        public Instant now() {
            return Instant.now().plus(waits.stream().reduce(Duration.ZERO, Duration::plus));
        }

        @Override
        public UUID newId() {
            return SYSTEM.newId();
        }

        @Override
        public void sleep(Duration time, Control control) {
            Uncheck.run(whileWaiting);
            waits.add(time);
        }

        @Override
        public ExecutorService newPool(String name, int threads) {
            return SYSTEM.newPool(name, threads);
        }
    };

    TwoFolders(Path folder) throws IOException {
        this.folder = folder;
        in = Files.createDirectories(folder.resolve("in"));
        out = Files.createDirectories(folder.resolve("out"));
        senderState = State.tryOpen(folder.resolve("sender"), environment).orElseThrow();
        receiverState = State.tryOpen(folder.resolve("receiver"), environment).orElseThrow();
        receiver = new Receiver(List.of(notingSweeps(task("DirectoryPathCSVs=out\nWritable=True"))), receiverState);
    }

    /** Gives the target another root, as an edit of TargetUri does where both ends are in one config. */
    void useTarget(String name) throws IOException {
        receiver.close();
        out = Files.createDirectories(folder.resolve(name));
        receiver = new Receiver(List.of(task("DirectoryPathCSVs=" + name + "\nWritable=True")), receiverState);
    }

    List<String> historyEvents() {
        return historyEvents("");
    }

    List<String> historyEvents(String pattern) {
        return new HistoryQuery(
                        pattern, new TimeSpan(Instant.EPOCH, environment.now().plusSeconds(1)), "")
                .page(senderState.database(), List.of(sender()), "", 100).lines().stream()
                        .map(HistoryPage.Line::event)
                        .toList();
    }

    /** The reasons of what status lists as failed. */
    List<String> failures() {
        return new Outstanding(senderState.database(), "T")
                .page(Outstanding.Kind.FAILED, "", 100).stream()
                        .map(Outstanding.Item::reason)
                        .toList();
    }

    /** Leaves the sender with no record of what it has landed. */
    void purge() {
        Features.ALL.ledger(senderState.database(), sender(), 0).purge();
    }

    /** Sets the further lines of the sender's task. */
    void configure(String... lines) {
        settings = String.join("\n", lines);
    }

    void write(String name, String content) throws IOException {
        Files.createDirectories(in.resolve(name).getParent());
        Files.writeString(in.resolve(name), content);
    }

    Report sync() {
        return run(new SyncOptions(false, true, null, false, List.of(), false, List.of()));
    }

    void validate() {
        Features.ALL.validate(sender());
    }

    Report dryRun() {
        return run(new SyncOptions(true, true, null, false, List.of(), false, List.of()));
    }

    Report run(SyncOptions options) {
        Task task = sender();
        Report report = new Report(Set.of());
        latestReport = report;
        new Synchronizer(senderState, List.of(task), Features.ALL, this::transport)
                .run(task, options, report, new Control());
        return report;
    }

    Report verify(boolean repair) {
        Report report = new Report(Set.of());
        Verifier.verify(
                sender(),
                senderState.database(),
                Features.ALL,
                this::transport,
                new Verifier.Options(false, repair, false),
                report,
                new Control());
        return report;
    }

    String why(String name) {
        return explain(name).lines().get(0);
    }

    Explanation explain(String name) {
        return new Explainer(sender(), senderState.database(), Features.ALL, this::transport)
                .explain(LocalFiles.location(in.resolve(name)), false);
    }

    /** The source's files as they were at that time. */
    Map<String, String> restore(Instant at) throws IOException {
        return filesIn(restoreToFolder(at));
    }

    Path restoreToFolder(Instant at) throws IOException {
        Path to = Files.createTempDirectory(folder, "restored");
        try (Restore restore = new Restore(transport(sender()).holdings(), to, at, problem -> {}, environment)) {
            restore.ofSource(new Landings(senderState.database(), "T"), LocalFiles.location(in));
        }
        return to;
    }

    /** The content of each file that a reader of the folder sees, by its path. */
    static Map<String, String> filesIn(Path folder) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                if (!LocalFiles.location(file).isReserved()) {
                    files.put(folder.relativize(file).toString(), Files.readString(file));
                }
            }
        }
        return files;
    }

    Map<String, String> landed() throws IOException {
        return filesIn(out);
    }

    private Task sender() {
        Task task = task("DirectoryPathCSVs=" + roots + "\nSettleTime=0\nTargetUri=" + out + "\n" + settings);
        Store watched = Reflection.newProxy(Store.class, (proxy, method, arguments) -> {
            if (Set.of("open", "checksum", "readBack").contains(method.getName())) {
                reads.add((arguments[0] instanceof Entry file ? file.location() : (Location) arguments[0]).name());
            }
            if (arguments != null && arguments[0] instanceof Location file) {
                beforeLook.accept(file.name());
            }
            Object answer = Forwarding.call(method, task.store(), arguments);
            return answer instanceof InputStream bytes && arguments[0] instanceof Location file
                    ? reading.apply(file.name(), bytes)
                    : answer;
        });
        return new Task(task.settings(), watched, List.of(), environment);
    }

    private Task notingSweeps(Task task) {
        Store watched = Reflection.newProxy(ResumableStore.class, (proxy, method, arguments) -> {
            if (method.getName().equals("sweep")) {
                sweeps.add(((Location) arguments[0]).name());
            }
            return Forwarding.call(method, task.store(), arguments);
        });
        return new Task(task.settings(), watched, List.of(), environment);
    }

    private Task task(String lines) {
        return task("T", lines);
    }

    private Task task(String taskName, String lines) {
        Config config = Config.empty(folder.resolve("test.cfg"))
                .parseOverlay("[FetchTasks]\n0=" + taskName + "\n[" + taskName + "]\n" + lines, "test");
        Settings task = new Settings(config, taskName);
        return new Task(task, new FileSystemConnector().open(task), List.of(), environment);
    }

    private Transport transport(Task sender) {
        Transport real = InProcessTransport.to(receiver).open(sender);
        return Reflection.newProxy(Transport.class, (proxy, method, arguments) -> {
            beforeCall.accept(method.getName());
            if (method.getName().equals("sendParts")) {
                arguments[2] = watched((Long) arguments[1], (List<?>) arguments[2]);
            }
            if (statFailure != null && method.getName().equals("stat")) {
                return ((List<?>) arguments[0])
                        .stream()
                                .map(reference -> new Outcome.Failed("", (String) reference, statFailure))
                                .toList();
            }
            Object answer = Forwarding.call(method, real, arguments);
            afterCall.accept(method.getName());
            return answer;
        });
    }

    private List<Upload.Bytes> watched(long first, List<?> parts) {
        long partSize = ((Upload.Bytes) parts.get(0)).size();
        return new AbstractList<>() {
            @Override
            public Upload.Bytes get(int position) {
                beforePart.accept(first + position * partSize);
                return (Upload.Bytes) parts.get(position);
            }

            @Override
            public int size() {
                return parts.size();
            }
        };
    }

    /** How many files in parts the target remembers. */
    long unfinishedAtTarget() {
        return receiverState.database().number("SELECT count(*) FROM unfinished");
    }

    /** As {@code status} gives it, for that sender or, with empty text, for all. */
    KeptSizes kept(String sender) {
        return receiver.kept("T", sender);
    }

    /** Starts the target again with these further lines, and lets it do its chores. */
    void restartTarget(String... lines) {
        restartTargetAs("T", lines);
    }

    void restartTargetAs(String taskName, String... lines) {
        receiver.close();
        receiver = new Receiver(
                List.of(task(taskName, "DirectoryPathCSVs=" + out + "\nWritable=True\n" + String.join("\n", lines))),
                receiverState);
        sweepTarget();
    }

    void sweepTarget() {
        receiver.sweep();
    }

    @Override
    public void close() {
        receiver.close();
        receiverState.close();
        senderState.close();
    }
}
