package org.longshore.hadoop.pack;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.longshore.config.Settings;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.ChecksumStream;
import org.longshore.spi.Drafts;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;

/** Writes one container and its index, and publishes the index first. */
final class PackWriter implements AutoCloseable {
    private static final int BUFFER = 128 * 1024;

    private final Drafts drafts;
    private final Location container;
    private final Attributes attributes;
    private final Drafts.Draft draft;
    private final ChecksumStream counted;
    private final OutputStream buffered;
    private final Format.Writer writer;
    private final Map<String, Index.Line> lines = new LinkedHashMap<>();

    /** The members are known up front, because the container may be no more open than the most private of them. */
    PackWriter(Drafts drafts, Location container, Collection<Index.Line> members, boolean compress, Settings settings)
            throws IOException {
        this.drafts = drafts;
        this.container = container;

        int mode = members.stream()
                .mapToInt(Index.Line::mode)
                .reduce(Attributes.DEFAULT_MODE, (one, other) -> one & other);
        attributes = new Attributes(
                mode | 0400,
                new Metadata(null, null, List.of()),
                members.stream().anyMatch(Index.Line::durable),
                settings);
        draft = drafts.start(container.parent(), attributes);
        counted = new ChecksumStream(draft);
        buffered = new BufferedOutputStream(counted, BUFFER);
        String name = container.name();
        writer = Format.of(container).writer(buffered, name.endsWith(".seq") ? compress : name.endsWith(".gz"));
    }

    void add(Index.Line line, ByteBuffer bytes) throws IOException {
        Format.Item item = new Format.Item(container.parent().child(line.name()).path(), bytes);
        long offset = writer.append(item, line.mode(), Instant.ofEpochMilli(line.modified()));
        lines.put(line.name(), line.at(offset, Checksum.of(bytes)));
    }

    /** Returns where the index is. Earlier versions of members go to another folder than their own. */
    Location publish(Location to, boolean replace) throws IOException {
        Location index = publishIndex(to);
        publishContainer(to, replace);
        return index;
    }

    /** The first half of {@link #publish}. Nobody sees the members until the second. */
    Location publishIndex(Location to) throws IOException {
        seal();
        Location index = Pack.indexOf(to, counted.checksum());
        try (Drafts.Draft indexDraft = drafts.start(container.parent(), attributes)) {
            new Index(lines).write(new BufferedOutputStream(indexDraft, BUFFER));
            indexDraft.seal();
            indexDraft.publish(index, true);
        }
        return index;
    }

    void publishContainer(Location to, boolean replace) {
        draft.publish(to, replace);
    }

    private void seal() throws IOException {
        writer.finish();
        buffered.flush();
        draft.seal();
    }

    @Override
    public void close() {
        draft.close();
    }
}
