package org.longshore.e2e.harness;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Outcome;

/** Runs the file-system connector as a user whom permissions bind, even when the tests run as root. */
public final class Unprivileged {
    private static final int NOBODY = 65534;

    private final Site site;

    public Unprivileged(Site site) throws IOException {
        this.site = site;
        if (isRoot()) {
            // The checkout may lie in a folder that only root can enter.
            for (String part : List.of("bin", "connector-filesystem/target/lib")) {
                FileUtils.copyDirectory(
                        Launcher.home().resolve(part).toFile(),
                        site.path("home/" + part).toFile());
            }
            String jar = "connector-filesystem/target/connector-filesystem.jar";
            Files.copy(Launcher.home().resolve(jar), site.path("home/" + jar));
        }
    }

    /** Runs {@code longshore filesystem COMMAND CONFIG} as the owner of everything in the site. */
    public Outcome run(String command, Connector filesystem) throws IOException {
        ProcessBuilder process = Launcher.command("filesystem", command, filesystem.config());
        if (isRoot()) {
            try (Stream<Path> all = Files.walk(site.path(""))) {
                for (Path file : all.toList()) {
                    if (!Files.getAttribute(file, "unix:uid").equals(NOBODY)) {
                        Files.setAttribute(file, "unix:uid", NOBODY);
                    }
                }
            }
            process.command(
                    "sh",
                    site.path("home/bin/longshore").toString(),
                    "filesystem",
                    command,
                    filesystem.config().toString());
        }
        return site.start(demote(process)).awaitExit();
    }

    /** Makes the command run as nobody, if the tests run as root. */
    public static ProcessBuilder demote(ProcessBuilder command) {
        if (isRoot()) {
            command.command(Stream.concat(
                            Stream.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"),
                            command.command().stream())
                    .toList());
        }
        return command;
    }

    private static boolean isRoot() {
        return new UnixSystem().getUid() == 0;
    }
}
