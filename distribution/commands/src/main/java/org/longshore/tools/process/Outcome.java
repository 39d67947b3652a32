package org.longshore.tools.process;

/** How a program ended, and what it printed. */
public record Outcome(int exitCode, String stdout, String stderr) {
    public String output() {
        return stdout + stderr;
    }
}
