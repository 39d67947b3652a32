package org.longshore.runtime.queue;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;
import org.longshore.state.State;
import org.longshore.wire.xml.Payload;

/** Holds InsertXML while it is received and queued: in memory if small, otherwise in the state folder, within a limit. */
public final class Spool {
    private static final int LARGEST_IN_MEMORY = 1 << 20;

    private final State state;
    private volatile long limit;
    private final AtomicLong used = new AtomicLong();

    public Spool(State state, long limit) {
        this.state = state;
        this.limit = limit;
    }

    void setLimit(long bytes) {
        limit = bytes;
    }

    /** Reads the stream to its end. An IOException is the stream's own. */
    public Item receive(InputStream bytes) throws IOException {
        Item item = new Item();
        item.held = bytes.readNBytes(LARGEST_IN_MEMORY + 1);
        try {
            if (item.held.length > LARGEST_IN_MEMORY) {
                item.spill(state.scratchFolder().resolve(UUID.randomUUID() + ".xml"), bytes);
            }
            return item;
        } catch (IOException | RuntimeException e) {
            item.close();
            throw e;
        }
    }

    /** Takes over the payloads of these queued requests from an earlier process, and removes any others. */
    Map<String, Item> recover(Set<String> names) {
        Map<String, Item> items = new HashMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(state.queueFolder(), "*.xml")) {
            for (Path file : files) {
                Item item = new Item();
                item.file = file;
                item.size = Files.size(file);
                used.addAndGet(item.size);
                String name = file.getFileName().toString();
                if (names.contains(name)) {
                    items.put(name, item);
                } else {
                    item.close();
                }
            }
            return items;
        } catch (IOException e) {
            throw Failure.of("read the queue in " + state.queueFolder(), e);
        }
    }

    /** A full state disk is no fault of the request, which is worth sending again. */
    private static Failure cannotStore(Path folder, IOException e) {
        return Failure.unavailable(
                Failure.of("store the request in " + folder, e).getMessage());
    }

    /** One InsertXML. Closing it frees its space. */
    public final class Item implements Payload, AutoCloseable {
        private byte[] held = new byte[0];
        private @Nullable Path file;
        private long size;

        private Item() {}

        @Override
        public InputStream open() throws IOException {
            return (file == null ? Payload.of(held) : Payload.of(file)).open();
        }

        private void spill(Path to, InputStream rest) throws IOException {
            file = to;
            for (byte[] chunk = held; chunk.length > 0; chunk = rest.readNBytes(LARGEST_IN_MEMORY)) {
                append(to, chunk);
            }
            held = new byte[0];
        }

        private void append(Path to, byte[] chunk) {
            size += chunk.length;
            if (used.addAndGet(chunk.length) > limit) {
                throw Failure.unavailable("requests already take the limit of " + limit
                        + " bytes on disk (MaxSpoolSize); send less, or try again later");
            }
            try (OutputStream out = Channels.newOutputStream(Files.newByteChannel(
                    to, Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND), LocalFiles.withMode(0600)))) {
                out.write(chunk);
            } catch (IOException e) {
                throw cannotStore(requireNonNull(to.getParent()), e);
            }
        }

        /** Puts it safely on disk for the queue. The result owns the bytes from here on. */
        Item enqueue(String name) {
            Item queued = moveTo(state.queueFolder().resolve(name));
            try {
                LocalFiles.force(requireNonNull(queued.file));
                LocalFiles.force(state.queueFolder());
                return queued;
            } catch (IOException e) {
                queued.close();
                throw cannotStore(state.queueFolder(), e);
            }
        }

        /** Renames a queued payload so that nothing removes it. Unlike a copy, that works on a full disk. */
        Path setAside() {
            Path queued = requireNonNull(file);
            Path aside = queued.resolveSibling(UUID.randomUUID() + ".failed");
            try {
                Files.move(queued, aside);
            } catch (IOException e) {
                throw Failure.of("keep the failed request as " + aside, e);
            }
            return aside;
        }

        private Item moveTo(Path to) {
            try {
                if (file == null) {
                    spill(to, InputStream.nullInputStream());
                } else {
                    Files.move(file, to);
                }
            } catch (IOException e) {
                throw cannotStore(requireNonNull(to.getParent()), e);
            }
            Item moved = new Item();
            moved.file = to;
            moved.size = size;
            file = null;
            size = 0;
            return moved;
        }

        @Override
        public void close() {
            if (file != null) {
                FileUtils.deleteQuietly(file.toFile());
            }
            used.addAndGet(-size);
            file = null;
            size = 0;
        }
    }
}
