package org.longshore.server;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.longshore.config.ConfigException;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.receive.write.LandSettings;
import org.longshore.runtime.ServiceSettings;
import org.longshore.wire.http.Tls;

/** The settings that a connector reads only as it starts. */
final class FixedSettings {
    private FixedSettings() {}

    /** Throws, naming each of them that the edited config changes. */
    static void requireSame(Settings present, Settings edited) {
        Map<Setting<?>, Object> now = valuesOf(present);
        List<String> problems = new ArrayList<>();
        valuesOf(edited).forEach((setting, value) -> {
            if (!value.equals(now.get(setting))) {
                problems.add(edited.problem(
                                setting,
                                "this cannot change while serving, and is " + now.get(setting)
                                        + " now; put it back, or restart the connector")
                        .getMessage());
            }
        });
        if (!problems.isEmpty()) {
            throw new ConfigException(String.join("\n", problems));
        }
    }

    private static Map<Setting<?>, Object> valuesOf(Settings settings) {
        return ImmutableMap.of(
                ServiceSettings.PORT, settings.get(ServiceSettings.PORT),
                ServiceSettings.HOST, settings.get(ServiceSettings.HOST),
                ServiceSettings.SERVICE_PORT,
                        settings.find(ServiceSettings.SERVICE_PORT)
                                .map(String::valueOf)
                                .orElse("not set"),
                ServiceSettings.STATE, ServiceSettings.stateFolder(settings.config()),
                LandSettings.WRITERS, settings.get(LandSettings.WRITERS),
                AccessSettings.SSL_CONFIG,
                        Tls.namedBy(settings, AccessSettings.SSL_CONFIG).isPresent() ? "on" : "off");
    }
}
