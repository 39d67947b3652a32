package org.longshore.localhdfs;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** The {@code longshore hdfs} command. */
@Command(
        name = "longshore hdfs",
        description = "Runs a real one-node HDFS on loopback until it is stopped.",
        mixinStandardHelpOptions = true,
        footerHeading = "%nExamples:%n",
        footer = {"  longshore hdfs", "  longshore hdfs --port 9000 --http-port 9001 --data /tmp/hdfs"},
        showDefaultValues = true,
        sortOptions = false)
public final class LocalHdfs implements Callable<Integer> {
    private static final int UNAVAILABLE = 4;

    @Option(names = "--port", paramLabel = "P", description = "The port in hdfs:// addresses.")
    private int port = 8020;

    @Option(names = "--http-port", paramLabel = "H", description = "The port for WebHDFS.")
    private int httpPort = 9870;

    @Option(names = "--data", paramLabel = "DIR", description = "Where files and the log are kept across restarts.")
    private Path data = Path.of("hdfs-data");

    @Option(
            names = "-D",
            paramLabel = "KEY=VALUE",
            description = "A Hadoop setting, as in hdfs-site.xml. May be repeated.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private Map<String, String> overrides = new LinkedHashMap<>();

    public static void main(String[] args) {
        CommandLine command = new CommandLine(new LocalHdfs());
        command.getCommandSpec()
                .version("Longshore " + LocalHdfs.class.getPackage().getImplementationVersion());
        System.exit(command.execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        try {
            requireFree("--port", port);
            requireFree("--http-port", httpPort);
            if (port == httpPort) {
                throw new CannotStartException("--port and --http-port are both " + port + ". Choose two ports.");
            }
            try (DataFolder folder = DataFolder.open(data)) {
                return serve(folder);
            }
        } catch (CannotStartException e) {
            System.err.println("longshore hdfs: " + e.getMessage());
            return ExitCode.USAGE;
        }
    }

    private int serve(DataFolder folder) throws InterruptedException {
        // logback.xml reads this when the first Hadoop class loads.
        System.setProperty("longshore.hdfs.log", folder.log().toString());
        Cluster cluster;
        try {
            cluster = Cluster.start(folder, port, httpPort, overrides);
        } catch (IOException | RuntimeException e) {
            LoggerFactory.getLogger(LocalHdfs.class).error("HDFS did not start", e);
            System.err.printf("longshore hdfs: HDFS did not start: %s%nSee %s%n", e.getMessage(), folder.log());
            return UNAVAILABLE;
        }
        System.out.printf(
                "HDFS is ready at hdfs://localhost:%s/ with WebHDFS at http://localhost:%s/webhdfs/v1/%n",
                port, httpPort);
        // As in a full cluster, stopping is just exiting: HDFS journals each change before it answers.
        cluster.nameNode().join();
        return ExitCode.OK;
    }

    private static void requireFree(String option, int port) throws CannotStartException {
        if (port < 1 || port > 65_535) {
            throw new CannotStartException("%s is %s. Choose a port from 1 to 65535.".formatted(option, port));
        }
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        } catch (IOException e) {
            throw new CannotStartException("cannot listen on port %s: %s. Stop what is using it, or choose another %s."
                    .formatted(port, e.getMessage(), option));
        }
    }
}
