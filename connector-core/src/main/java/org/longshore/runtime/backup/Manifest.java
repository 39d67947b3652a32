package org.longshore.runtime.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * What a backup says of itself, in its entry {@code backup.json}.
 *
 * @param state the id of the state that was saved
 * @param entries the names of all its other entries
 */
record Manifest(int format, String connector, String state, String time, List<String> tasks, List<String> entries) {
    static final int FORMAT = 1;
    static final String NAME = "backup.json";
    static final String DATABASE = "state.db";

    /** The copies of the config's files. They are for people, and are never put back. */
    static final String CONFIG = "config/";

    /** The folders of the state whose files may exist nowhere else: requests' payloads, and a Command's output. */
    static final List<String> FOLDERS = List.of("queue", "failed", "output");

    byte[] toJson() {
        return new Gson().toJson(this).getBytes(UTF_8);
    }

    /** An IOException says what is wrong with it. */
    static Manifest parse(String json) throws IOException {
        try {
            JsonObject object = JsonParser.parseString(json).getAsJsonObject();
            if (object.get("format").getAsInt() > FORMAT) {
                throw new IOException("it is from a newer Longshore; upgrade this one");
            }
            Manifest manifest = new Gson().fromJson(object, Manifest.class);
            return new Manifest(
                    manifest.format,
                    requireNonNull(manifest.connector),
                    requireNonNull(manifest.state),
                    requireNonNull(manifest.time),
                    List.copyOf(manifest.tasks),
                    List.copyOf(manifest.entries));
        } catch (RuntimeException e) {
            throw new IOException("it is damaged: its " + NAME + " cannot be read", e);
        }
    }

    /** Whether the entry names a file inside one of {@link #FOLDERS}. */
    static boolean isPayload(String entry) {
        List<String> names = List.of(entry.split("[/\\\\]", -1));
        return names.size() > 1 && FOLDERS.contains(names.get(0)) && Collections.disjoint(names, Set.of("", ".", ".."));
    }
}
