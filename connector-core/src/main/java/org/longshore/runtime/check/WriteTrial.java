package org.longshore.runtime.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.longshore.keep.Area;
import org.longshore.keep.BinAllocator;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;
import org.longshore.spi.Mutation;
import org.longshore.spi.PendingFile;
import org.longshore.spi.Probe;
import org.longshore.spi.SinkWriter;
import org.longshore.spi.Store;
import org.longshore.spi.Trait;
import org.longshore.task.Task;

/** The steps of {@code check} that write a hidden file in a root, commit it, replace it and remove it. */
final class WriteTrial {
    static final String WRITE = "write";
    private static final byte[] TEXT = "Longshore checks that it can write here.\n".getBytes(UTF_8);

    private final Task task;
    private final Store store;
    private final Location file;

    WriteTrial(Task task, Location root) {
        this.task = task;
        store = task.store();
        file = root.child(
                Location.RESERVED_PREFIX + "check-" + task.environment().newId() + ".tmp");
    }

    List<Probe> probes() {
        return List.of(
                probe(WRITE, this::write),
                probe(task.has(Trait.RENAME) ? "rename" : "commit", this::create),
                probe("replace", this::replace),
                probe("delete", this::delete));
    }

    private String write(SinkWriter writer) {
        upload(writer, TEXT, content -> {});
        return "wrote a test file in " + task.reference(file.parent());
    }

    private String create(SinkWriter writer) {
        upload(writer, TEXT, content -> writer.commitOne(new Mutation.Put(content, null, null)));
        if (!store.checksum(task.file(file)).equals(Checksum.of(TEXT))) {
            throw Failure.unavailable(
                    "a test file in " + task.reference(file.parent()) + " did not read back as it was written");
        }
        return "gave it its name, and read it back";
    }

    private String replace(SinkWriter writer) {
        byte[] other = Arrays.copyOf(TEXT, TEXT.length - 1);
        upload(writer, other, content -> writer.commitOne(new Mutation.Put(content, task.file(file), null)));
        if (!store.checksum(task.file(file)).equals(Checksum.of(other))) {
            throw Failure.denied("a commit over a test file in " + task.reference(file.parent())
                    + " left the old one there, so no file can be replaced");
        }
        return "replaced it";
    }

    private String delete(SinkWriter writer) {
        List<String> places = new ArrayList<>();
        for (Area.Kind kind : Area.Kind.values()) {
            Area area = BinAllocator.areaFor(task, writer, file.parent(), kind);
            store.removeIfEmpty(area.location());
            places.add(area.location().name());
        }
        store.remove(file);
        return "removed it; replaced and deleted files go to " + String.join(" and ", places);
    }

    private void upload(SinkWriter writer, byte[] text, Consumer<PendingFile> then) {
        Attributes attributes = new Attributes(Attributes.DEFAULT_MODE, Metadata.NONE, false, task.settings());
        try (PendingFile content = writer.upload(file, attributes)) {
            content.write(text, 0, text.length);
            content.seal();
            then.accept(content);
        }
    }

    private Probe probe(String name, Function<SinkWriter, String> step) {
        return new Probe(name, () -> orRemove(step));
    }

    private String orRemove(Function<SinkWriter, String> step) {
        try (SinkWriter writer = store.begin(task.writeContext())) {
            return step.apply(writer);
        } catch (Failure failure) {
            try {
                store.remove(file);
            } catch (Failure alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
    }
}
