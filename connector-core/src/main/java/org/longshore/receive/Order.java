package org.longshore.receive;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Field;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;
import org.longshore.task.Task;
import org.longshore.wire.Insert;
import org.longshore.wire.Outcome;

/**
 * A document that has passed the scripts and is confined to its task's root.
 *
 * @param time names the bin for the content that it replaces
 */
public record Order(Insert insert, Task task, Location location, List<Field> fields, Instant time) {
    public Order(Insert insert, Task task, Location location, List<Field> fields) {
        this(insert, task, location, fields, Instant.now());
    }

    public Order at(Instant other) {
        return new Order(insert, task, location, fields, other);
    }

    public String reference() {
        return task.reference(location);
    }

    /** Whether a sync has sent nothing else to this place, where a rename alone can tell if it is free. */
    boolean isFirstSending(Checksum checksum) {
        Insert.Terms terms = insert.terms();
        return terms != null
                && Set.of(checksum).containsAll(terms.sent())
                && task.store().packer().isEmpty();
    }

    public boolean mayReplace() {
        Insert.Terms terms = insert.terms();
        return terms == null || terms.overwrite() || !terms.sent().isEmpty();
    }

    /** Whether the source goes away once this has landed. */
    public boolean isDurable() {
        Insert.Terms terms = insert.terms();
        return (terms != null && terms.durable())
                || (insert.source() instanceof Insert.ByPath file && file.temporary());
    }

    /** What the new file gets. A file on this host gives its mode and time; a sync's terms can only narrow that mode. */
    Attributes attributes(@Nullable InsertSource file) {
        Insert.Terms terms = insert.terms();
        Entry source = file == null ? null : file.entry();
        // A sync's terms already allow for the folders above the file.
        int mode = terms != null
                ? terms.mode() & (source == null ? 0777 : source.mode())
                : file != null ? file.effectiveMode() : Attributes.DEFAULT_MODE;
        Instant modified = terms != null ? terms.modified() : source != null ? source.modified() : null;
        return new Attributes(
                task.settings().find(LandSettings.FORCED_MODE).orElse(mode),
                new Metadata(modified, null, fields),
                isDurable(),
                task.settings(),
                location);
    }

    public Outcome landed(Location stored, Checksum checksum, boolean adopted) {
        return new Outcome.Landed(
                insert.id(), insert.document().reference(), task.reference(stored), checksum, adopted);
    }

    public Outcome skipped() {
        return new Outcome.Skipped(
                insert.id(), insert.document().reference(), reference() + " holds other content, and OnConflict=Skip");
    }

    public Outcome failed(Failure failure) {
        return new Outcome.Failed(insert.id(), insert.document().reference(), failure);
    }
}
