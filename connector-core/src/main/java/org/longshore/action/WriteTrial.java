package org.longshore.action;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.longshore.keep.Area;
import org.longshore.keep.Keeper;
import org.longshore.receive.Temporaries;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;
import org.longshore.spi.Probe;
import org.longshore.spi.Staged;
import org.longshore.spi.Store;
import org.longshore.task.Task;

/** The steps of {@code check} that write a hidden file in a root, rename it, replace it, move it to the trash and remove it. */
final class WriteTrial {
    static final String WRITE = "write";
    private static final byte[] TEXT = "Longshore checks that it can write here.\n".getBytes(UTF_8);

    private final Task task;
    private final Store store;
    private final Location written;
    private final Location renamed;
    private @Nullable Staged staged;

    WriteTrial(Task task, Location root) {
        this.task = task;
        store = task.store();
        written = root.child(Location.RESERVED_PREFIX + "check-" + UUID.randomUUID() + ".tmp");
        renamed = root.child(written.name() + ".tmp");
    }

    List<Probe> probes() {
        return List.of(
                new Probe(WRITE, () -> orRemove(this::write)),
                new Probe("rename", () -> orRemove(this::rename)),
                new Probe("replace", () -> orRemove(this::replace)),
                new Probe("delete", () -> orRemove(this::delete)));
    }

    private void stage(byte[] text) {
        Staged file = store.stage(
                written,
                new Attributes(Attributes.DEFAULT_MODE, new Metadata(null, null, List.of()), false, task.settings()));
        staged = file;
        try {
            file.write(text, 0, text.length);
            file.seal();
        } catch (Failure failure) {
            file.abort();
            throw failure;
        }
    }

    private String write() {
        stage(TEXT);
        String root = task.reference(written.parent());
        if (!store.checksum(task.file(written)).equals(Checksum.of(TEXT))) {
            throw Failure.unavailable("a test file in " + root + " did not read back as it was written");
        }
        return "wrote and read back a test file in " + root;
    }

    private String rename() {
        requireNonNull(staged).publish(renamed, false);
        return "renamed it";
    }

    private String replace() {
        byte[] other = Arrays.copyOf(TEXT, TEXT.length - 1);
        stage(other);
        requireNonNull(staged).publish(renamed, true);
        if (!store.checksum(task.file(renamed)).equals(Checksum.of(other))) {
            throw Failure.denied("a rename over a test file in " + task.reference(written.parent())
                    + " left the old one there, so no file can be replaced");
        }
        return "replaced it";
    }

    private String delete() {
        List<String> places = new ArrayList<>();
        for (Area.Kind kind : Area.Kind.values()) {
            Area area = Keeper.areaFor(task, written.parent(), kind, new Temporaries("check", null).of(task));
            Keeper.removeIfEmpty(store, area.location());
            places.add(area.location().name());
        }
        store.remove(renamed);
        return "removed it; replaced and deleted files go to " + String.join(" and ", places);
    }

    private String orRemove(Supplier<String> step) {
        try {
            return step.get();
        } catch (Failure failure) {
            try {
                store.remove(written);
                store.remove(renamed);
            } catch (Failure alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
    }
}
