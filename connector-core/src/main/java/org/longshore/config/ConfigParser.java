package org.longshore.config;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;
import org.jspecify.annotations.Nullable;

/** Reads the {@code .cfg} syntax: sections, keys, comments, includes, inheritance and variables. */
final class ConfigParser {
    private static final String COMMENT = "\\s*(?:(?://|#|;).*)?";
    private static final Pattern HEADER = Pattern.compile("\\[([^\\[\\]]+)]\\s*(?:<(.*))?" + COMMENT);
    private static final Pattern INCLUDE = Pattern.compile(
            "(?:\"([^\"]+)\")?\\s*(?:\\[([^\\[\\]]+)])?\\s*(?:([^=\\s\"\\[\\]/#;]+)\\s*(?:=(.*))?)?" + COMMENT);
    private static final Pattern VARIABLE = Pattern.compile("(\\$?)\\$\\{([A-Za-z_]\\w*)(?::-([^}]*))?}");

    private final Path file;
    private final List<Path> includers;
    /** Null for text from a request, which may reach neither files nor the environment. */
    private final @Nullable Map<String, String> environment;

    private final Map<String, Map<String, Value>> sections = Config.anyCase();
    private final List<Path> sources = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    /** The lines of this file itself, by section. What a section inherits or includes, it may set again. */
    private final Map<String, Map<String, Value>> written = Config.anyCase();

    private String currentName = "";
    private @Nullable Map<String, Value> current;
    private String origin = "";

    private ConfigParser(Path file, List<Path> includers, @Nullable Map<String, String> environment) {
        this.file = file;
        this.includers = includers;
        this.environment = environment;
        sources.add(file);
    }

    static Config read(Path file, Map<String, String> environment) {
        return new ConfigParser(file, List.of(), environment).parse(textOf(file, ""), file.toString());
    }

    static Config readUntrusted(Path base, String text, String origin) {
        return new ConfigParser(base, List.of(), null).parse(text, origin);
    }

    private static String textOf(Path file, String prefix) {
        try {
            return Files.readString(file);
        } catch (NoSuchFileException e) {
            throw new ConfigException(prefix + "the config file " + file + " does not exist");
        } catch (CharacterCodingException e) {
            throw new ConfigException(prefix + file + " is not UTF-8; save it as UTF-8");
        } catch (IOException e) {
            String why = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
            throw new ConfigException(prefix + "cannot read the config file " + file + ": " + why);
        }
    }

    private Config parse(String text, String name) {
        List<String> lines =
                text.replace("\uFEFF", "").replace('\u00A0', ' ').lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            origin = name + ":" + (i + 1);
            String line = lines.get(i).strip();
            if (!line.isEmpty() && !line.startsWith("//") && !line.startsWith("#") && !line.startsWith(";")) {
                statement(line);
            }
        }
        return new Config(file, sources, sections, warnings);
    }

    private void statement(String line) {
        if (line.startsWith("[")) {
            Matcher header = HEADER.matcher(line);
            if (!header.matches() || header.group(1).isBlank()) {
                throw problem("a section starts with a line such as [Name]");
            }
            open(header.group(1).strip());
            if (header.group(2) != null) {
                include(header.group(2), true);
            }
        } else if (line.startsWith("<")) {
            include(line.substring(1), false);
        } else {
            int equals = line.indexOf('=');
            String key = line.substring(0, Math.max(equals, 0)).strip();
            // The equals sign may belong to a comment.
            // It may also belong to a webhook's URL, which the warning about an unknown key would give away.
            if (key.isEmpty()
                    || key.matches("(?i)NotifyUrl.*://.*")
                    || !Commented.split(key).text().equals(key)) {
                throw problem("expected Key=Value, [Section] or a // comment");
            }
            assign(key, line.substring(equals + 1));
        }
    }

    private void open(String section) {
        currentName = section;
        current = sections.computeIfAbsent(section, name -> Config.anyCase());
    }

    private Map<String, Value> section() {
        if (current == null) {
            throw problem("this line comes before the first [Section]; put it under one");
        }
        return current;
    }

    private void assign(String key, String text) {
        Commented line = Commented.split(text);
        String expanded = expand(line.text());
        Value value = new Value(
                key, expanded.equals("\"\"") ? "" : expanded, origin, requireNonNull(file.getParent()), line.tail());
        section().put(key, value);
        Value earlier =
                written.computeIfAbsent(currentName, name -> Config.anyCase()).put(key, value);
        if (earlier != null && !earlier.text().equals(value.text())) {
            warnings.add(origin + ": " + key + " is also set at " + earlier.origin() + "; the later line counts");
        }
    }

    private void include(String text, boolean inherit) {
        Matcher include = INCLUDE.matcher(text.strip());
        if (!include.matches()
                || (include.group(2) == null && (inherit || include.group(1) == null || include.group(3) != null))) {
            throw problem("an include reads < \"file\", < \"file\" [Section] or < \"file\" [Section] Key");
        }
        Config from = include.group(1) == null
                ? new Config(file, sources, sections, warnings)
                : load(expand(include.group(1)));
        if (include.group(2) == null) {
            from.sections().forEach(name -> copySection(from, name));
            return;
        }
        String name = include.group(2).strip();
        if (include.group(3) != null) {
            copyKeys(from, name, include.group(3), include.group(4));
        } else if (!from.sections().contains(name)) {
            throw problem("there is no section [" + name + "] to include");
        } else if (inherit) {
            List.copyOf(from.values(name)).forEach(value -> section().putIfAbsent(value.key(), value));
        } else {
            copySection(from, name);
            open(name);
        }
    }

    private void copySection(Config from, String name) {
        Map<String, Value> into = sections.computeIfAbsent(name, absent -> Config.anyCase());
        List.copyOf(from.values(name)).forEach(value -> into.put(value.key(), value));
    }

    private void copyKeys(Config from, String name, String wildcard, @Nullable String fallback) {
        List<Value> found = from.values(name).stream()
                .filter(value -> FilenameUtils.wildcardMatch(value.key(), wildcard, IOCase.INSENSITIVE))
                .toList();
        found.forEach(value -> section().put(value.key(), value));
        if (found.isEmpty()) {
            if (fallback == null) {
                throw problem("[" + name + "] has no key " + wildcard + "; add it, or write " + wildcard + "=default");
            }
            assign(wildcard, fallback);
        }
    }

    private Config load(String name) {
        if (environment == null) {
            throw problem("a request cannot include files");
        }
        List<Path> chain = Stream.concat(includers.stream(), Stream.of(file)).toList();
        Path included;
        try {
            // The vendor's nested includes are relative to the main file.
            Path beside = file.resolveSibling(name);
            included = (Files.exists(beside) ? beside : chain.get(0).resolveSibling(name)).normalize();
        } catch (InvalidPathException e) {
            throw problem("the include is not a path: " + e.getReason());
        }
        if (chain.contains(included)) {
            throw problem(included + " includes itself; remove one of the includes");
        }
        Config config = new ConfigParser(included, chain, environment)
                .parse(textOf(included, origin + ": "), included.toString());
        sources.addAll(config.sources());
        warnings.addAll(config.warnings());
        return config;
    }

    private String expand(String text) {
        Map<String, String> variables = environment;
        if (variables == null) {
            return text;
        }
        return VARIABLE.matcher(text).replaceAll(variable -> {
            if (!variable.group(1).isEmpty()) {
                return Matcher.quoteReplacement(variable.group().substring(1));
            }
            String value = variables.getOrDefault(variable.group(2), variable.group(3));
            if (value == null) {
                throw problem("the environment variable " + variable.group(2) + " is not set; set it, or write ${"
                        + variable.group(2) + ":-default}");
            }
            return Matcher.quoteReplacement(value);
        });
    }

    private ConfigException problem(String why) {
        return new ConfigException(origin + ": " + why);
    }
}
