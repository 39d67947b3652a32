package org.longshore.runtime;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.longshore.config.Config;
import org.longshore.config.Setting;
import org.longshore.config.Type;
import org.longshore.config.Value;
import org.longshore.lua.Step;
import org.longshore.spi.LocalFiles;

/** A connector's config, scripts, secrets, state and logs, which are out of the reach of scans and requests. */
final class OwnFiles {
    private OwnFiles() {}

    /** As identities. */
    static List<String> of(Config config, List<Setting<?>> declared, List<Path> logs) {
        return Stream.of(
                        config.sources(), logs, List.of(ServiceSettings.stateFolder(config)), namedIn(config, declared))
                .flatMap(List::stream)
                .map(LocalFiles::identity)
                .distinct()
                .toList();
    }

    private static List<Path> namedIn(Config config, List<Setting<?>> declared) {
        List<Path> files = new ArrayList<>();
        for (String section : config.sections()) {
            for (Setting<?> setting : declared) {
                Optional<Value> written = config.find(section, setting.name())
                        .filter(value -> !value.text().isEmpty());
                if (setting.type().equals(Type.PATH)) {
                    written.map(Type.PATH::read).ifPresent(files::add);
                } else if (setting.type().equals(Step.LIST)) {
                    for (Step step : written.map(Step.LIST::read).orElse(List.of())) {
                        if (step instanceof Step.Script script) {
                            files.add(script.file());
                        }
                    }
                }
            }
        }
        return files;
    }
}
