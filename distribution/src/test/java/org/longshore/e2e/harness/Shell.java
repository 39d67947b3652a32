package org.longshore.e2e.harness;

import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Outcome;

/** A user's bash, with {@code longshore} and this JVM's JDK on its PATH. */
public final class Shell {
    private Shell() {}

    public static Outcome run(Site site, String script) {
        ProcessBuilder bash = Launcher.command().command("bash", "-o", "pipefail", "-c", script);
        String first = Launcher.script().getParent() + ":" + System.getProperty("java.home") + "/bin:";
        bash.environment().compute("PATH", (name, path) -> first + path);
        bash.environment().put("no_proxy", "*");
        return site.start(bash).awaitExit();
    }
}
