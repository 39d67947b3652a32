package org.longshore.aci.call;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one declaration of an action. Dispatch, access and Help all come from it. */
public record ActionSpec(String name, Role role, String help, List<Parameter<?>> parameters) {
    public enum Role {
        /** Reads. */
        QUERY,
        /** Changes something. */
        ADMIN,
        SERVICE_STATUS,
        SERVICE_CONTROL;

        /** As the config file spells it. */
        public String label() {
            return Stream.of(name().split("_", -1))
                    .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining());
        }
    }

    public static ActionSpec of(String name, Role role, String help, Parameter<?>... parameters) {
        return new ActionSpec(name, role, help, List.of(parameters));
    }
}
