package org.longshore.lua;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.longshore.config.ConfigException;
import org.longshore.config.Settings;
import org.longshore.spi.Failure;
import org.longshore.task.Document;

/** A task's steps, ready to run. For one thread at a time; pipelines share nothing with each other. */
public final class Pipeline {
    /** Why a document is here: a script's {@code params.TYPE}. */
    public enum Event {
        ADD,
        DELETE,
        COLLECT
    }

    /** A loaded step. It changes the draft, and answers whether to keep it. */
    @FunctionalInterface
    private interface Handler {
        boolean handle(FieldNode draft, Event event, String filename, String relativePath);
    }

    private record Stage(String name, Handler handler) {}

    private final List<Stage> stages;
    private final String digest;
    private String droppedBy = "";

    private Pipeline(List<Stage> stages, String digest) {
        this.stages = stages;
        this.digest = digest;
    }

    /**
     * Reads the scripts and runs their top level. LuaJ is loaded only if there is a script.
     *
     * @throws ConfigException if a script is unreadable or broken, or defines no {@code handler}
     */
    public static Pipeline load(List<Step> steps, Settings task) {
        List<Stage> stages = new ArrayList<>();
        MessageDigest hash = DigestUtils.getSha256Digest();
        for (Step step : steps) {
            if (step instanceof Step.Script script) {
                byte[] source = read(script.file(), task);
                Interpreter interpreter = new Interpreter(script.file(), source, task);
                task.config().scripts().loadedWell(script.file(), source);
                stages.add(new Stage(String.valueOf(script.file().getFileName()), interpreter::handle));
                mix(hash, "Lua", source);
            } else if (step instanceof Step.Meta meta) {
                stages.add(new Stage("META:" + meta.name(), (draft, event, filename, relativePath) -> {
                    draft.add(meta.name(), meta.value());
                    return true;
                }));
                mix(hash, "META", (meta.name() + "=" + meta.value()).getBytes(UTF_8));
            }
        }
        mix(hash, "TargetUri", task.find(LuaSettings.TARGET_URI).orElse("").getBytes(UTF_8));
        return new Pipeline(stages, HexFormat.of().formatHex(hash.digest(), 0, 8));
    }

    /**
     * Runs the steps in order. Empty if a script drops the document.
     *
     * @param filename the local file with the content, or empty if there is none
     * @throws Failure if a script fails; the pipeline can still be used for the next document
     */
    public Optional<Document> apply(Document document, Event event, String filename) {
        return apply(document, event, filename, "");
    }

    /** The same for a file that a scan has found, with its path below the task's root. */
    public Optional<Document> apply(Document document, Event event, String filename, String relativePath) {
        FieldNode draft = FieldNode.document(document.reference(), filename);
        document.fields().forEach(field -> draft.add(field.name(), field.value()));
        for (Stage stage : stages) {
            if (!stage.handler().handle(draft, event, filename, relativePath)) {
                droppedBy = stage.name();
                return Optional.empty();
            }
        }
        return Optional.of(draft.toDocument());
    }

    /** The file name of the script that last dropped a document, or empty if none has. */
    public String droppedBy() {
        return droppedBy;
    }

    /** Changes with the steps, the scripts' bytes and {@code TargetUri}, but not when a script merely moves. */
    public String digest() {
        return digest;
    }

    private static byte[] read(Path script, Settings task) {
        try {
            return task.config().scripts().read(script);
        } catch (IOException e) {
            throw new ConfigException(Failure.of("read the script " + script, e).getMessage()
                    + "; check the path after Lua:, which is relative to the config file");
        }
    }

    private static void mix(MessageDigest hash, String kind, byte[] content) {
        hash.update((kind + content.length + ":").getBytes(UTF_8));
        hash.update(content);
    }
}
