package org.longshore.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SocketTableTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource({"INET, 127.0.0.1", "INET6, 127.0.0.1", "INET6, ::1"})
    void aSocketIsItsMakersUntilItIsClosedAndThenNobodys(StandardProtocolFamily family, String address)
            throws IOException {
        LocalUser own = new LocalUser((int) Files.getAttribute(folder, "unix:uid"));
        assertThat(LocalUser.own()).contains(own);
        try (ServerSocketChannel listener = listen(family, address)) {
            InetSocketAddress server = (InetSocketAddress) listener.getLocalAddress();
            InetSocketAddress caller;
            try (SocketChannel socket = SocketChannel.open(family)) {
                socket.connect(server);
                caller = (InetSocketAddress) socket.getLocalAddress();
                assertThat(SocketTable.OF_THIS_HOST.ownerOf(caller, server)).contains(own);

                socket.shutdownOutput();
                assertThat(SocketTable.OF_THIS_HOST.ownerOf(caller, server)).contains(own);
            }

            // Its request could still be read, and the kernel now lists it with uid 0.
            assertThat(SocketTable.OF_THIS_HOST.ownerOf(caller, server)).isEmpty();
        }
    }

    @Test
    void withoutTheKernelsListNobodyIsKnown() {
        InetSocketAddress end = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);

        assertThat(new SocketTable(folder).ownerOf(end, end)).isEmpty();
    }

    private static ServerSocketChannel listen(StandardProtocolFamily family, String address) {
        try {
            return ServerSocketChannel.open(family).bind(new InetSocketAddress(address, 0));
        } catch (IOException | UnsupportedOperationException e) {
            return abort("this machine has no IPv6");
        }
    }
}
