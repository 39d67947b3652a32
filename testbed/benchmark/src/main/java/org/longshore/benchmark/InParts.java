package org.longshore.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.longshore.tools.process.Outcome;
import org.longshore.tools.process.Program;
import org.longshore.tools.process.Workspace;

/** Times what parts cost and what they gain: several streams for one file, and going on after {@code kill -9}. */
record InParts(Workspace workspace, Cluster cluster, Plan plan, Results results, double scale) {
    private static final Pattern WRITTEN = Pattern.compile("wchar: (\\d+)");
    private static final Pattern HELD = Pattern.compile("goes on after (\\d+) of");
    private static final int FAR_MILLIS = 100;

    private long partSize() {
        return Math.max(1, Math.round(32 * Workload.MIB * Math.min(1, scale)));
    }

    /** The same connectors send the files in parts and in one piece. {@code far} adds a long link, for one file. */
    void besideOnePiece(Workload workload, boolean far) throws IOException {
        Path source = workload.generate(workspace);
        // A second name for the same files, since each task's settings go by its source.
        Path whole = Files.createSymbolicLink(source.resolveSibling(source.getFileName() + "-whole"), source);
        Race race = new Race(workspace, cluster, plan, results);
        Lane.Check check = race.readBack(Layout.PLAIN, source);
        try (DelayLine line = new DelayLine()) {
            line.setDelay(Duration.ofMillis(FAR_MILLIS));
            Connectors connectors = new Connectors(
                    workspace,
                    Connectors.Mode.STREAMED,
                    plan.javaOptions(),
                    List.of(source, whole),
                    plan.rounds() + 1,
                    folder -> "SettleTime=0\nPartSize=" + (folder.equals(whole) ? 0 : partSize()),
                    far ? new Connectors.Route(cluster.uri(), line::to) : Connectors.Route.direct(cluster));
            connectors.serving(source);
            String link = far ? ", " + FAR_MILLIS + " ms each way" : "";
            List<Lane> lanes = List.of(
                    new Lane("longshore in parts" + link, workload, source, plan.rounds(), connectors::serving, check),
                    new Lane(
                            "longshore, PartSize=0" + link,
                            workload,
                            whole,
                            plan.rounds(),
                            connectors::serving,
                            check));
            race.takeTurns(lanes);
            results.add(lanes, lanes.subList(0, 1));
            connectors.sender().stop();
            connectors.receiver().stop();
        }
    }

    /** Times the copy that follows one which was killed at 90%. rclone starts from zero, so its time is that of a whole. */
    void afterAKill(Workload workload) throws IOException {
        Path source = workload.generate(workspace);
        Race race = new Race(workspace, cluster, plan, results);
        Lane.Check check = race.readBack(Layout.PLAIN, source);
        Copies copies = new Copies(workspace, cluster, plan, false);
        String[] options = {"--set=SettleTime=0", "--set=PartSize=" + partSize()};
        // Or a timed copy would stop to make the launcher's class archive.
        goOn(copies, source, workload, options, new ArrayList<>());
        copies.run(source, Copies.newTarget(), options);
        List<Long> again = new ArrayList<>();
        List<Lane> lanes = new ArrayList<>(List.of(
                new Lane(
                        "longshore copy, after a kill at 90%",
                        workload,
                        source,
                        plan.rounds(),
                        folder -> goOn(copies, folder, workload, options, again),
                        check),
                new Lane(
                        "longshore copy, whole",
                        workload,
                        source,
                        plan.rounds(),
                        folder -> copies.run(folder, Copies.newTarget(), options),
                        check)));
        if (plan.peers().contains(Peer.RCLONE)) {
            Peers peers = new Peers(workspace, cluster);
            lanes.add(new Lane(
                    "rclone, whole", workload, source, plan.rounds(), folder -> peers.rclone(4, folder), check));
        }
        race.takeTurns(lanes);
        results.add(lanes, lanes.subList(0, 1));
        results.note(
                "At most these many MiB were sent again, as all that the killed process had written less what the next one kept: "
                        + again.stream()
                                .map(bytes -> Long.toString(bytes / Workload.MIB))
                                .collect(Collectors.joining(", "))
                        + ".");
    }

    private Run goOn(Copies copies, Path source, Workload workload, String[] options, List<Long> again)
            throws IOException {
        String target = Copies.newTarget();
        Program killed = workspace.start(copies.command(source, target, options));
        long written = 0;
        for (; written < workload.bytes() / 10 * 9; written = writtenBy(killed)) {
            LockSupport.parkNanos(Duration.ofMillis(2).toNanos());
        }
        killed.kill();

        long start = System.nanoTime();
        Outcome second =
                workspace.start(copies.command(source, target, options)).awaitExit();
        double seconds = (System.nanoTime() - start) / 1e9;
        Matcher held = HELD.matcher(second.output());
        if (second.exitCode() != 0 || !held.find()) {
            throw Run.failure("the second copy did not go on: " + second.output());
        }
        again.add(written - Long.parseLong(held.group(1)));
        return new Run(seconds, target, List.of());
    }

    /** From the kernel's count. It fails once the process has ended. */
    private static long writtenBy(Program program) throws IOException {
        Matcher count = WRITTEN.matcher(Files.readString(Path.of("/proc/" + program.pid() + "/io")));
        return count.find() ? Long.parseLong(count.group(1)) : 0;
    }
}
