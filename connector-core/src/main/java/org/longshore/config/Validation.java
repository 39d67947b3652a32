package org.longshore.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds a config against the declared settings. */
public final class Validation {
    private final Config config;
    private final List<Setting<?>> declared;
    private final ScriptKeys scriptKeys;
    private final List<String> errors = new ArrayList<>();
    private final List<String> warnings;

    private Validation(Config config, List<Setting<?>> declared) {
        this.config = config;
        this.declared = declared;
        this.scriptKeys = new ScriptKeys(config, declared);
        this.warnings = new ArrayList<>(config.warnings());
    }

    /** Returns the warnings, or throws with every error. */
    public static List<String> check(Config config, List<Setting<?>> declared) {
        Validation validation = new Validation(config, declared);
        config.sections().forEach(validation::checkSection);
        if (!validation.errors.isEmpty()) {
            throw new ConfigException(validation.errors.stream().distinct().collect(Collectors.joining("\n")));
        }
        return validation.warnings.stream().distinct().toList();
    }

    private void checkSection(String section) {
        Set<Scope> scopes = EnumSet.noneOf(Scope.class);
        for (Scope scope : Scope.values()) {
            if (Stream.concat(scope.shared().stream(), scope.owners(config).stream())
                    .anyMatch(section::equalsIgnoreCase)) {
                scopes.add(scope);
            }
        }
        if (scopes.isEmpty()) {
            config.values(section).stream().findFirst().ifPresent(first -> unknownSection(section, first));
        } else {
            List<Setting<?>> here = declared.stream()
                    .filter(setting -> scopes.contains(setting.scope()))
                    .toList();
            config.values(section).forEach(value -> checkValue(section, value, here));
        }
    }

    private void unknownSection(String section, Value first) {
        // A script's own section may have any name; one that holds our settings was meant to be ours.
        boolean holdsSettings = config.values(section).stream()
                .anyMatch(value -> named(value, declared).isPresent());
        Optional<String> meant = nearMiss(section, Stream.of(Scope.values()).flatMap(scope -> scope.shared().stream()));
        if (meant.isPresent() && (holdsSettings || meant.get().equals("FetchTasks"))) {
            errors.add(first.origin() + ": unknown section [" + section + "]; did you mean [" + meant.get() + "]?");
        } else {
            warnings.add(first.origin() + ": the connector does not read [" + section + "]"
                    + (holdsSettings ? "; if it is a task, list it under [FetchTasks]" : ""));
        }
    }

    private void checkValue(String section, Value value, List<Setting<?>> here) {
        if (Config.isNumbered(value.key(), "") || value.key().equalsIgnoreCase("Number")) {
            return;
        }
        Optional<Setting<?>> setting = named(value, here);
        Optional<Setting<?>> elsewhere = named(value, declared);
        try {
            if (setting.isPresent()) {
                setting.get().check(value);
                requireOneValue(section, value, setting.get());
            } else if (elsewhere.isPresent()) {
                misplaced(value, elsewhere.get());
            } else if (scriptKeys.isRead(section, value.key())) {
                Type.TEXT.read(value);
            } else {
                unknownKey(value, here);
            }
        } catch (ConfigException e) {
            errors.add(String.valueOf(e.getMessage()));
        }
    }

    private void requireOneValue(String section, Value value, Setting<?> setting) {
        if (setting.type().wrongSeparator().isEmpty()
                && config.numbered(section, setting.name()).indexOf(value) > 0) {
            throw value.problem(setting.name() + " takes one value, not a numbered list"
                    + (setting.type().equals(Type.REGEX) ? "; join the expressions with |" : ""));
        }
    }

    private void misplaced(Value value, Setting<?> setting) {
        String problem = value.origin() + ": " + value.key() + " has no effect here; it belongs in "
                + setting.scope().home();
        // Every filter is a task's setting that a request may set.
        if (setting.scope() == Scope.TASK && setting.overridable() && FilterKeys.wouldLeaveFilesOut(value)) {
            errors.add(problem + ". What this filter leaves out would land");
        } else {
            warnings.add(problem);
        }
    }

    private void unknownKey(Value value, List<Setting<?>> here) {
        String problem = value.origin() + ": unknown key " + value.key();
        Optional<String> meant = nearMiss(value.key(), here.stream().map(Setting::name));
        boolean ofATask = here.stream().map(Setting::scope).anyMatch(Set.of(Scope.TASK, Scope.INGESTION)::contains);
        if (meant.isPresent()) {
            errors.add(problem + "; did you mean " + meant.get() + "?");
        } else if (ofATask && FilterKeys.wouldLeaveFilesOut(value)) {
            errors.add(problem + " looks like a filter, and what it leaves out would land. " + FilterKeys.ADVICE
                    + ", or remove the line. If a script reads it, write its name there in quotes");
        } else {
            warnings.add(problem + "; only scripts will see it");
        }
    }

    private static Optional<Setting<?>> named(Value value, List<Setting<?>> among) {
        return among.stream().filter(setting -> setting.isNamed(value.key())).findFirst();
    }

    /** The known name that was probably meant. */
    public static Optional<String> nearMiss(String typed, Stream<String> known) {
        return known.filter(name -> typingSlips(typed, name) <= (name.length() < 10 ? 1 : 2))
                .min(Comparator.comparingInt(name -> typingSlips(typed, name)));
    }

    /** Edit distance in which two swapped letters count as one slip. */
    private static int typingSlips(String typed, String known) {
        String a = typed.toLowerCase(Locale.ROOT);
        String b = known.toLowerCase(Locale.ROOT);
        int[][] slips = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    slips[i][j] = i + j;
                    continue;
                }
                int replaced = slips[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                slips[i][j] = Math.min(replaced, 1 + Math.min(slips[i - 1][j], slips[i][j - 1]));
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    slips[i][j] = Math.min(slips[i][j], slips[i - 2][j - 2] + 1);
                }
            }
        }
        return slips[a.length()][b.length()];
    }
}
