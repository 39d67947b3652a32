package org.longshore.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;
import org.longshore.wire.http.BearerToken;
import org.longshore.wire.http.Endpoint;

/**
 * How the command line reaches a serving connector, whatever its TLS and access rules: a loopback port and a token,
 * in a file of the state folder. Whoever can read that file can already read the ledger.
 */
public final class CommandPort {
    static final String NAME = "local";
    static final String HOST = "127.0.0.1";
    private static final String FILE = "serving";

    private final Path file;
    private final String secret;

    CommandPort(Path stateFolder) {
        file = stateFolder.resolve(FILE);
        byte[] random = new byte[32];
        new SecureRandom().nextBytes(random);
        secret = HexFormat.of().formatHex(random);
    }

    void announce(int port) {
        try {
            Files.deleteIfExists(file);
            Files.writeString(Files.createFile(file, LocalFiles.withMode(0600)), port + " " + secret + "\n");
        } catch (IOException e) {
            throw Failure.of("write " + file, e);
        }
    }

    void require(Caller caller) {
        if (!caller.holds(new BearerToken(secret))) {
            throw Failure.denied("this port is for the command line alone; use the connector's Port");
        }
    }

    void close() {
        FileUtils.deleteQuietly(file.toFile());
    }

    /** Empty if no connector has announced itself. The file may be left from one that was killed. */
    public static Optional<Endpoint> find(Path stateFolder) {
        try {
            Matcher line =
                    Pattern.compile("([0-9]{1,5}) (\\w+)\n").matcher(Files.readString(stateFolder.resolve(FILE)));
            return line.matches()
                    ? Optional.of(
                            new Endpoint(HOST, Integer.parseInt(line.group(1)), null, new BearerToken(line.group(2))))
                    : Optional.empty();
        } catch (IOException notServing) {
            return Optional.empty();
        }
    }
}
