package org.longshore.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The scripts of one config. Each is read from its file whenever it is loaded, so an edit counts from the next run on.
 * Once a reload has been refused, each stays as it was when it last loaded well.
 */
public final class ScriptTexts {
    private final Map<Path, byte[]> good = new ConcurrentHashMap<>();
    private volatile boolean frozen;

    ScriptTexts() {}

    public byte[] read(Path script) throws IOException {
        byte[] known = frozen ? good.get(script) : null;
        return known != null ? known : Files.readAllBytes(script);
    }

    public void loadedWell(Path script, byte[] text) {
        good.put(script, text);
    }

    public void freeze() {
        frozen = true;
    }
}
