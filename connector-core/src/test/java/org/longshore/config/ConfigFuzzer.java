package org.longshore.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.longshore.runtime.Setup;
import org.longshore.spi.Connector;
import org.longshore.spi.Store;

/** Fuzzes the config syntax and the value of every setting in core, as a file and as text from a request. */
public final class ConfigFuzzer {
    private static final Path FOLDER =
            Path.of("../config-files").toAbsolutePath().normalize();
    private static final Pattern MAY_INCLUDE_FROM_ELSEWHERE = Pattern.compile("<[^\n]*\"[^\n]*/");
    private static final List<Setting<?>> DECLARED = Setup.declarations(new NoStorage(), List.of());

    private ConfigFuzzer() {}

    public static void fuzzerInitialize() throws IOException {
        Files.writeString(Files.createDirectories(FOLDER).resolve("other.cfg"), "[Shared]\nSettleTime=1s\n");
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Path file = FOLDER.resolve("fuzzed.cfg");
        check(() -> ConfigParser.readUntrusted(file, new String(input, UTF_8), "the request"));
        if (!MAY_INCLUDE_FROM_ELSEWHERE.matcher(new String(input, ISO_8859_1)).find()) {
            Files.write(file, input);
            check(() -> ConfigParser.read(file, Map.of("TEAM", "a$1\\")));
        }
    }

    private static void check(Supplier<Config> parser) {
        try {
            Validation.check(parser.get(), DECLARED);
        } catch (ConfigException refused) {
            // The right answer to bad input.
        }
    }

    private static final class NoStorage implements Connector {
        @Override
        public String name() {
            return "none";
        }

        @Override
        public List<Setting<?>> settings() {
            return List.of();
        }

        @Override
        public Store open(Settings task) {
            throw new UnsupportedOperationException("validation opens no task");
        }
    }
}
