package org.longshore.wire.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Optional;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.spi.Failure;

/** A shared secret, from a file or the environment. It never prints itself. */
public final class BearerToken {
    private static final int SHORTEST = 16;
    private static final String SCHEME = "Bearer ";

    private final String secret;

    public BearerToken(String secret) {
        this.secret = secret;
    }

    public static Optional<BearerToken> from(Settings settings, Setting<Path> file, Setting<String> variable) {
        return settings.find(file)
                .map(path -> checked(settings, file, read(settings, file, path)))
                .or(() -> settings.find(variable)
                        .map(name -> checked(settings, variable, requireNonNullElse(System.getenv(name), ""))));
    }

    private static String read(Settings settings, Setting<Path> setting, Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw settings.problem(setting, Failure.of("read " + file, e).getMessage());
        }
    }

    private static BearerToken checked(Settings settings, Setting<?> setting, String text) {
        String secret = text.replace("\uFEFF", "").strip();
        if (secret.length() < SHORTEST || !secret.matches("\\p{Graph}+")) {
            throw settings.problem(
                    setting,
                    "this must hold one token of at least " + SHORTEST
                            + " characters with no spaces; make one with: openssl rand -hex 32");
        }
        return new BearerToken(secret);
    }

    /** The value of an Authorization header. */
    String header() {
        return SCHEME + secret;
    }

    public boolean isIn(String header) {
        return header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && MessageDigest.isEqual(
                        header.substring(SCHEME.length()).strip().getBytes(UTF_8), secret.getBytes(UTF_8));
    }
}
