package org.longshore.tools.init;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.ToolException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Writes two config files and a script into the current folder, ready to run.",
        footer = {
            "  longshore init /srv/docs hdfs://namenode:8020/landing",
            "  longshore init /srv/docs hdfs://namenode:8020/landing --remote edge1"
        },
        showDefaultValues = true)
public final class InitCommand implements Callable<Integer> {
    private static final Pattern HDFS_URI = Pattern.compile("(?i)(s?web)?hdfs://[^/\\s]+(/.*)?");

    @Parameters(
            index = "0",
            paramLabel = "SOURCE_DIR",
            description = "The folder to land.",
            showDefaultValue = Visibility.NEVER)
    private Path source = Path.of("");

    @Parameters(
            index = "1",
            paramLabel = "TARGET_URI",
            description = "Where it lands, such as hdfs://namenode:8020/landing.",
            showDefaultValue = Visibility.NEVER)
    private String target = "";

    @Option(names = "--filesystem-port", paramLabel = "P", description = "The file-system connector's port.")
    private int filesystemPort = 7002;

    @Option(names = "--hadoop-port", paramLabel = "P", description = "The Hadoop connector's port.")
    private int hadoopPort = 7008;

    @Option(
            names = "--remote",
            paramLabel = "HOST",
            showDefaultValue = Visibility.NEVER,
            description = "The Hadoop connector runs on HOST. Also writes a fresh token and a TLS certificate for it.")
    private String remote = "";

    @Override
    public Integer call() throws IOException {
        if (!Files.isDirectory(source)) {
            throw ToolException.usage(
                    source + " is not a folder. Give the folder to land first, then the HDFS address.");
        }
        if (!HDFS_URI.matcher(target).matches()) {
            throw ToolException.usage(
                    target + " is not an HDFS address. Give one such as hdfs://namenode:8020/landing.");
        }
        if (Math.min(filesystemPort, hadoopPort) < 1
                || Math.max(filesystemPort, hadoopPort) > 65_535
                || (remote.isEmpty() && filesystemPort == hadoopPort)) {
            throw ToolException.usage("each connector needs a port of its own, from 1 to 65535.");
        }
        Pipeline pipeline = new Pipeline(
                Path.of("").toAbsolutePath(), source.toAbsolutePath().normalize(), target, filesystemPort, hadoopPort);
        if (!remote.isEmpty()) {
            return writeRemote(pipeline);
        }
        pipeline.write();
        grantSudoUser(pipeline.filesystemConfig(), pipeline.hadoopConfig());
        System.out.printf("""
                Wrote filesystem.cfg, hadoop.cfg and script.lua. Start the Hadoop connector:

                  %1$s hadoop check hadoop.cfg
                  %1$s hadoop serve hadoop.cfg

                Then, in a second terminal in this folder, land the files:

                  %1$s filesystem check filesystem.cfg
                  %1$s filesystem sync filesystem.cfg
                """, Launcher.shellWord(Launcher.script()));
        return ExitCode.OK;
    }

    /** Whoever sets up a service with sudo will open its console as themselves, and not as the service's user. */
    private static void grantSudoUser(Path... configs) throws IOException {
        String user = System.getenv().getOrDefault("SUDO_USER", "");
        String uid = System.getenv().getOrDefault("SUDO_UID", "");
        if (!uid.matches("[1-9][0-9]*") || !user.matches("[\\w.@-]+")) {
            return;
        }
        // A name that stops being known would keep the connector from starting, and a uid does not.
        for (Path config : configs) {
            Files.writeString(config, """

                    [AuthorizationRoles]
                    0=Operators

                    [Operators]
                    // Who may use the console and the port, beside the connector's own user and root. %2$s is %1$s.
                    StandardRoles=Admin,Query
                    Users=%2$s
                    """.formatted(user, uid), StandardOpenOption.APPEND);
        }
        System.out.println("The user " + user + " may use the console and the port; see [Operators].");
    }

    private int writeRemote(Pipeline pipeline) throws IOException {
        if (!remote.matches("[\\w.-]+|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:]*")) {
            throw ToolException.usage(
                    remote + " is not a host. Give a name or address alone; the port goes in --hadoop-port.");
        }
        if (pipeline.folder().toRealPath().startsWith(source.toRealPath())) {
            throw ToolException.usage(
                    "the private key would be written inside the source folder, and land. Run init in another folder.");
        }
        pipeline.write(RemoteSetup.to(remote));
        grantSudoUser(pipeline.filesystemConfig());
        System.out.printf(
                """
                Wrote two configs, a script, a token and a certificate.
                Move hadoop.cfg and %3$s to %2$s, and copy %4$s and %5$s beside them. There, run:

                  longshore hadoop check hadoop.cfg
                  longshore hadoop serve hadoop.cfg

                Then, in this folder, land the files:

                  %1$s filesystem check filesystem.cfg
                  %1$s filesystem sync filesystem.cfg
                """,
                Launcher.shellWord(Launcher.script()),
                remote,
                RemoteSetup.KEY,
                RemoteSetup.CERTIFICATE,
                RemoteSetup.TOKEN);
        return ExitCode.OK;
    }
}
