package org.longshore.tools.process;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Loopback ports for servers that are about to start. */
public final class Ports {
    // Below the range that the kernel hands out, so no outgoing connection takes one in the meantime.
    private static final int FIRST = 20_000;
    private static final int COUNT = 12_000;

    private static final List<DatagramSocket> CLAIMS = new ArrayList<>();

    private static int cursor = ThreadLocalRandom.current().nextInt(COUNT);

    private Ports() {}

    /** A port that is free now, and that neither this process nor another running one has been given here. */
    public static synchronized int free() {
        for (int tried = 0; tried < COUNT; tried++) {
            int port = FIRST + (cursor++ % COUNT);
            if (claim(port) && isFree(port)) {
                return port;
            }
        }
        throw ToolException.unavailable("no loopback port from %s to %s is free".formatted(FIRST, FIRST + COUNT - 1));
    }

    /**
     * A port stays unbound while its server starts or restarts, so another process could choose it too. Holding the UDP
     * port of the same number keeps them apart. It does not hinder the server, and it ends with this process.
     */
    private static boolean claim(int port) {
        try {
            CLAIMS.add(new DatagramSocket(port, InetAddress.getLoopbackAddress()));
            return true;
        } catch (SocketException claimedByAnother) {
            return false;
        }
    }

    public static boolean isFree(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException busy) {
            return false;
        }
    }
}
