package org.longshore.lua;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the quoted texts of a script, and of the {@code .lua} files that it names, without running any. */
final class Literals {
    /** A long comment, a comment, and the three forms of a string. */
    private static final Pattern TOKEN = Pattern.compile(
            "--\\[(=*)\\[.*?]\\1]|--[^\n]*|\"((?:[^\"\\\\\n]++|\\\\.)*+)\"|'((?:[^'\\\\\n]++|\\\\.)*+)'|\\[(=*)\\[(.*?)]\\4]",
            Pattern.DOTALL);

    private Literals() {}

    static Set<String> in(Path script, Path configFolder) {
        Set<String> texts = new HashSet<>();
        collect(script, script.toString(), configFolder, texts);
        return texts;
    }

    private static void collect(Path script, String name, Path configFolder, Set<String> texts) {
        // dofile starts at the config's folder, and script_path() gives the script's.
        for (Path start : new Path[] {configFolder, script.resolveSibling("")}) {
            TOKEN.matcher(read(start, name))
                    .results()
                    .flatMap(token -> Stream.of(token.group(2), token.group(3), token.group(5)))
                    .filter(Objects::nonNull)
                    .forEach(text -> {
                        if (texts.add(text) && text.endsWith(".lua")) {
                            collect(script, text, configFolder, texts);
                        }
                    });
        }
    }

    private static String read(Path start, String name) {
        try {
            return new String(Files.readAllBytes(start.resolve(name)), UTF_8);
        } catch (IOException | InvalidPathException reportedIfItIsEverLoaded) {
            return "";
        }
    }
}
