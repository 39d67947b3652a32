package org.longshore.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;

/** Linux's list of this host's TCP sockets, which says whose each one is. */
record SocketTable(Path folder) {
    static final SocketTable OF_THIS_HOST = new SocketTable(Path.of("/proc/self/net"));

    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final int UID = 7;
    private static final int INODE = 9;
    /** The kernel writes the list a page at a time, and can skip a line if other sockets close meanwhile. */
    private static final int READINGS = 3;

    /** The owner of the caller's end of a connection. Empty if that end is on another host, or has been closed. */
    Optional<LocalUser> ownerOf(InetSocketAddress caller, InetSocketAddress server) {
        Optional<LocalUser> owner = Optional.empty();
        for (int i = 0; owner.isEmpty() && i < READINGS; i++) {
            // An IPv4 connection is in tcp6 if the caller made it with an IPv6 socket, as Java does.
            owner = find("tcp6", spell(caller, 16) + " " + spell(server, 16))
                    .or(() -> caller.getAddress().getAddress().length == 4
                            ? find("tcp", spell(caller, 4) + " " + spell(server, 4))
                            : Optional.empty());
        }
        return owner;
    }

    private Optional<LocalUser> find(String file, String ends) {
        String wanted = ": " + ends + " ";
        try (Stream<String> lines = Files.lines(folder.resolve(file))) {
            return lines.filter(line -> line.contains(wanted))
                    .map(line -> line.strip().split(" +", -1))
                    // A socket that its process has closed has no inode, and is shown as root's whoever made it.
                    .filter(columns -> !columns[INODE].equals("0"))
                    .map(columns -> LocalUser.parse(columns[UID]))
                    .findFirst();
        } catch (IOException | UncheckedIOException noSuchList) {
            return Optional.empty();
        }
    }

    /** As the kernel writes it: each four bytes of the address are one number in this machine's byte order. */
    private static String spell(InetSocketAddress end, int length) {
        byte[] address = end.getAddress().getAddress();
        ByteBuffer words = ByteBuffer.allocate(length).put(length - address.length, address);
        if (address.length < length) {
            words.putShort(10, (short) 0xFFFF);
        }
        words.order(ByteOrder.nativeOrder());
        StringBuilder text = new StringBuilder();
        while (words.hasRemaining()) {
            text.append(HEX.toHexDigits(words.getInt()));
        }
        return text + ":" + HEX.toHexDigits((short) end.getPort());
    }
}
