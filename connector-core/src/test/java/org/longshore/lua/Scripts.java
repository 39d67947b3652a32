package org.longshore.lua;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.longshore.config.Config;
import org.longshore.config.Settings;
import org.longshore.spi.Field;
import org.longshore.task.Document;

/** Loads scripts as a task does. */
final class Scripts {
    private Scripts() {}

    static Pipeline load(Path folder, String actions, String settings) throws IOException {
        Config config = Config.read(Files.writeString(folder.resolve("a.cfg"), "[Docs]\n" + settings));
        return Pipeline.load(Step.LIST.parser().apply(actions, folder), new Settings(config, "Docs"));
    }

    static Pipeline handler(Path folder, String body, String settings) throws IOException {
        Files.writeString(folder.resolve("s.lua"), "function handler(config, d, params)\n" + body + "\nend");
        return load(folder, "Lua:s.lua", settings);
    }

    static Document apply(Pipeline pipeline, String path, Field... fields) {
        return pipeline.apply(new Document(path, List.of(fields)), Pipeline.Event.ADD, path)
                .orElseThrow();
    }

    static String spell(Document document) {
        return document.fields().stream()
                .map(field -> field.name() + "=" + field.value())
                .collect(Collectors.joining(" "));
    }
}
