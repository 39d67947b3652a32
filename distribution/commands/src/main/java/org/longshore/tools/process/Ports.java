package org.longshore.tools.process;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** Loopback ports for servers that are about to start. */
public final class Ports {
    // Below the range that the kernel hands out, so no outgoing connection takes one in the meantime.
    private static final int FIRST = 20_000;
    private static final int COUNT = 12_000;

    private static int cursor = ThreadLocalRandom.current().nextInt(COUNT);

    private Ports() {}

    /** A port that is free now, and differs from those given before. */
    public static synchronized int free() {
        for (int tried = 0; tried < COUNT; tried++) {
            int port = FIRST + (cursor++ % COUNT);
            if (isFree(port)) {
                return port;
            }
        }
        throw ToolException.unavailable("no loopback port from %s to %s is free".formatted(FIRST, FIRST + COUNT - 1));
    }

    public static boolean isFree(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException busy) {
            return false;
        }
    }
}
