package org.longshore.lua;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.longshore.config.ScriptKeys;
import org.longshore.config.Type;

/** One item of an action list such as {@code META:Team=ops,Lua:route.lua}. */
public sealed interface Step {
    Type<List<Step>> LIST = new Type<Step>("action", Step::parse).list("(?i);\\s*(Lua|META)\\s*:|\\.lua;");

    /** Calls the {@code handler} that the file defines. */
    record Script(Path file) implements Step, ScriptKeys.Script {
        @Override
        public Set<String> texts(Path folder) {
            return Literals.in(file, folder);
        }
    }

    /** Adds a field. */
    record Meta(String name, String value) implements Step {}

    private static Step parse(String item, Path folder) {
        int colon = item.indexOf(':');
        String rest = item.substring(colon + 1).strip();
        return switch (item.substring(0, Math.max(colon, 0)).strip().toUpperCase(Locale.ROOT)) {
            case "LUA" -> {
                if (rest.isEmpty()) {
                    throw new IllegalArgumentException("expected a file after Lua:, as in Lua:script.lua");
                }
                yield new Script(folder.resolve(rest).normalize());
            }
            case "META" -> {
                int equals = rest.indexOf('=');
                if (equals < 1) {
                    throw new IllegalArgumentException("expected META:Field=value, not " + item);
                }
                if (rest.matches("(?is).*,\\s*(Lua|META)\\s*:.*")) {
                    throw new IllegalArgumentException(
                            "the quotes make one step of several; keep the commas outside them");
                }
                yield new Meta(
                        rest.substring(0, equals).strip(),
                        rest.substring(equals + 1).strip());
            }
            default ->
                throw new IllegalArgumentException(
                        "the action " + item + " is not supported; use Lua:script.lua or META:Field=value");
        };
    }
}
