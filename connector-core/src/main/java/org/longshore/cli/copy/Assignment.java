package org.longshore.cli.copy;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.longshore.config.Setting;
import org.longshore.config.Validation;
import org.longshore.config.Value;
import org.longshore.spi.Failure;

/** One line of the config that {@code copy} builds. An empty section stands for the task's own. */
public record Assignment(String section, String key, String text, String origin) {
    private static final Set<String> FROM_ARGUMENTS =
            Set.of("sourceuri", "targeturi", "sourcefile", "targetfile", "command");

    /** A line of the task's section, whose text is taken as it is. */
    static Assignment literal(Setting<?> setting, String text, String origin) {
        return new Assignment("", setting.name(), Value.quoted(text), origin);
    }

    /** Reads {@code --set Key=Value}. A config only warns of an unknown key, but here nothing else could read it. */
    public static Assignment parse(String typed, List<Setting<?>> declared) {
        int equals = typed.indexOf('=');
        if (equals < 1 || typed.lines().count() > 1) {
            throw Failure.invalid("--set takes Key=Value on one line, as in --set DirectoryFileMatch=*.csv");
        }
        String key = typed.substring(0, equals).strip();
        Setting<?> setting = declared.stream()
                .filter(candidate -> candidate.isNamed(key) && key.matches("[\\w.-]+"))
                .findFirst()
                .orElseThrow(() -> Failure.invalid("--set " + key + ": there is no such setting; "
                        + Validation.nearMiss(key, declared.stream().map(Setting::name))
                                .map(meant -> "did you mean " + meant + "?")
                                .orElse("docs/reference/configuration.md lists them")));
        if (FROM_ARGUMENTS.contains(setting.name().toLowerCase(Locale.ROOT))) {
            throw Failure.invalid("--set " + key + ": SOURCE and TARGET say what is copied where");
        }
        String section = switch (setting.scope()) {
            case TASK, INGESTION -> "";
            case SSL, ROLE ->
                throw Failure.invalid("--set " + key + ": it belongs in "
                        + setting.scope().home() + "; write a config with --save, and add it there");
            default -> setting.scope().home().replaceAll("[\\[\\]]", "");
        };
        return new Assignment(section, key, typed.substring(equals + 1).strip(), "--set");
    }

    boolean replaces(Assignment other) {
        return key.equalsIgnoreCase(other.key);
    }

    /** As a config file reads it back. There, a bare {@code //} would start a comment, and a variable be expanded. */
    String toLine() {
        if (text.contains("\n") || text.contains("\r")) {
            throw Failure.invalid("a config file cannot hold the line break in " + text + "; rename it");
        }
        boolean needsNoQuotes = text.matches("\"[\\w./:@=+-]+\"") && !text.startsWith("\"//");
        boolean needsQuotes = !text.startsWith("\"") && text.matches(".*(\\s(//|#|;)|//\\s).*");
        String written = needsNoQuotes ? text.substring(1, text.length() - 1) : needsQuotes ? Value.quoted(text) : text;
        return key + "=" + written.replaceAll("\\$(?=\\{[A-Za-z_]\\w*(:-[^}]*)?})", "\\$\\$");
    }
}
