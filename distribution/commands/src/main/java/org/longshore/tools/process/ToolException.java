package org.longshore.tools.process;

/** A failure whose message is all that the user needs, with the exit code that goes with it. */
public final class ToolException extends RuntimeException {
    public static final int FILES_DIFFER = 1;
    public static final int USAGE = 2;
    public static final int UNAVAILABLE = 4;

    private final int exitCode;

    public ToolException(int exitCode, String message) {
        super(message);
        this.exitCode = exitCode;
    }

    public static ToolException usage(String message) {
        return new ToolException(USAGE, message);
    }

    public static ToolException unavailable(String message) {
        return new ToolException(UNAVAILABLE, message);
    }

    public int exitCode() {
        return exitCode;
    }
}
