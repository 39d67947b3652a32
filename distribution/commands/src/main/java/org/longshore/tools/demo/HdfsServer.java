package org.longshore.tools.demo;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Ports;
import org.longshore.tools.process.Program;
import org.longshore.tools.process.Workspace;

/** {@code longshore hdfs} on free ports. */
public final class HdfsServer extends Server {
    private final int port = Ports.free();
    private final int httpPort = Ports.free();
    private final Path data;
    private final List<String> settings;
    private final Map<String, String> environment = new HashMap<>();

    /** Each of the settings is a Hadoop {@code key=value}. */
    public HdfsServer(Workspace workspace, String... settings) {
        super(workspace, "HDFS");
        this.data = workspace.folder().resolve("hdfs-" + port);
        this.settings = List.of(settings);
    }

    /** Names the superuser, who is otherwise the user that starts HDFS. Call it before the first start. */
    public HdfsServer runAs(String superuser) {
        environment.put("HADOOP_USER_NAME", superuser);
        return this;
    }

    /** Such as {@code hdfs://localhost:8020}, with no final slash. */
    public String uri() {
        return "hdfs://localhost:" + port;
    }

    public String webHdfsUrl() {
        return "http://localhost:" + httpPort + "/webhdfs/v1";
    }

    public Path data() {
        return data;
    }

    @Override
    ProcessBuilder command() {
        List<Object> arguments =
                new ArrayList<>(List.of("hdfs", "--port", port, "--http-port", httpPort, "--data", data));
        settings.forEach(setting -> arguments.add("-D" + setting));
        ProcessBuilder command = Launcher.command(arguments.toArray());
        command.environment().putAll(environment);
        return command;
    }

    @Override
    boolean isReady(Program started) {
        return started.output().contains("HDFS is ready");
    }
}
