package org.longshore.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.longshore.tools.process.Workspace;

/** A running {@link BareCopier}. Its JVM has the options that the launcher gives Longshore on a small machine, or the like. */
final class BareClient implements Contender, AutoCloseable {
    static final List<String> ALWAYS = List.of("-XX:+UseSerialGC", "-XX:TLABSize=32k", "-XX:-ResizeTLAB");
    static final List<String> ONE_SHOT =
            List.of("-Xms96m", "-Xmn48m", "-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0");
    static final List<String> SERVING = List.of(
            "-Xms176m",
            "-Xmn96m",
            "-XX:SurvivorRatio=3",
            "-XX:TargetSurvivorRatio=90",
            "-XX:MaxInlineLevel=4",
            "-XX:FreqInlineSize=80",
            "-XX:InlineSmallCode=800");

    private final Path errors;
    private final Process process;
    private final BufferedWriter requests;
    private final BufferedReader answers;

    private BareClient(Workspace workspace, Cluster cluster, List<String> options) throws IOException {
        List<String> command = new ArrayList<>(List.of(Peers.JAVA, "-Xlog:disable"));
        command.addAll(ALWAYS);
        command.addAll(options);
        command.addAll(
                List.of("-cp", System.getProperty("java.class.path"), BareCopier.class.getName(), cluster.uri()));
        errors = Files.createTempFile(workspace.folder(), "bare", ".err");
        process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
        requests = process.outputWriter(UTF_8);
        answers = process.inputReader(UTF_8);
    }

    /** It keeps running between its copies, as the connectors do. */
    static BareClient serving(Workspace workspace, Cluster cluster) throws IOException {
        return new BareClient(workspace, cluster, SERVING);
    }

    /** Each copy has a process of its own. A copy of the sample first makes the class archive for them. */
    static Contender wholeProcess(Workspace workspace, Cluster cluster, Workload workload, Path sample)
            throws IOException {
        Path archive = Files.createTempDirectory(workspace.folder(), "bare").resolve("classes.jsa");
        try (BareClient first = new BareClient(workspace, cluster, List.of("-XX:ArchiveClassesAtExit=" + archive))) {
            first.run(sample);
        }
        List<String> options = new ArrayList<>(ONE_SHOT);
        options.addAll(List.of("-XX:SharedArchiveFile=" + archive, Peers.compilersFor(workload)));
        return source -> {
            long start = System.nanoTime();
            String target;
            try (BareClient client = new BareClient(workspace, cluster, options)) {
                target = client.run(source).target();
            }
            return new Run((System.nanoTime() - start) / 1e9, target, List.of());
        };
    }

    @Override
    public Run run(Path source) throws IOException {
        String target = "/bare-" + UUID.randomUUID();
        long start = System.nanoTime();
        requests.write(source + "\n" + target + "\n");
        requests.flush();
        if (answers.readLine() == null) {
            throw Run.failure("Hadoop's client has ended: " + Files.readString(errors));
        }
        return new Run((System.nanoTime() - start) / 1e9, target, List.of());
    }

    /** The copier ends with its input, so it also does when the benchmark is killed. */
    @Override
    public void close() throws IOException {
        requests.close();
        process.onExit().join();
    }
}
