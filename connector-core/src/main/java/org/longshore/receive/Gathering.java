package org.longshore.receive;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;
import org.longshore.spi.Packer;
import org.longshore.task.Task;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;

/**
 * Collects one request's small files on local disk, then has each folder's packed in one step. No receipt is given
 * before its container is published.
 */
final class Gathering implements AutoCloseable {
    private final Lander lander;
    private final Writers writers;
    private final Path scratchFolder;
    private final Map<String, List<Waiting>> byFolder = new LinkedHashMap<>();
    private @Nullable FileChannel scratch;
    private long size;

    /** A small file with its place in the scratch file, or a larger one that has already landed on its own. */
    private record Waiting(
            Order order,
            Attributes attributes,
            Checksum checksum,
            long offset,
            @Nullable Outcome alone,
            CompletableFuture<Outcome> outcome) {}

    Gathering(Lander lander, Writers writers, Path scratchFolder) {
        this.lander = lander;
        this.writers = writers;
        this.scratchFolder = scratchFolder;
    }

    CompletableFuture<Outcome> add(Order order, byte[] bytes, Attributes attributes) {
        Packer packer = order.task().store().packer().orElseThrow();
        // A sync's batch never gets here. This bounds the scratch file for any other request.
        if (size > 2 * packer.packSize() + packer.sizeLimit()) {
            flush();
        }
        long offset = size;
        try {
            for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
                scratch().write(rest, offset + rest.position());
            }
        } catch (IOException e) {
            throw Failure.unavailable(
                    "cannot hold the file in " + scratchFolder + " until it is packed: " + Failure.reasonOf(e));
        }
        size += bytes.length;
        return await(new Waiting(order, attributes, Checksum.of(bytes), offset, null, new CompletableFuture<>()));
    }

    /** Holds back the receipt of a file that landed on its own, until a packed file of that name is gone. */
    CompletableFuture<Outcome> landedAlone(Order order, Attributes attributes, Outcome outcome) {
        return outcome instanceof Outcome.Landed receipt
                ? await(new Waiting(order, attributes, receipt.checksum(), 0, outcome, new CompletableFuture<>()))
                : CompletableFuture.completedFuture(outcome);
    }

    private CompletableFuture<Outcome> await(Waiting waiting) {
        Order order = waiting.order();
        byFolder.computeIfAbsent(
                        order.task().key() + " " + order.location().parent().path(), absent -> new ArrayList<>())
                .add(waiting);
        return waiting.outcome();
    }

    /** Gives every waiting document its outcome. */
    void flush() {
        byFolder.values().stream()
                .map(folder -> writers.submit(() -> pack(folder)))
                .toList()
                .forEach(CompletableFuture::join);
        byFolder.clear();
        size = 0;
    }

    private boolean pack(List<Waiting> all) {
        Order first = all.get(0).order();
        try {
            for (Waiting alone : lander.locked(
                    first.task(),
                    first.location(),
                    () -> packLocked(first.task(), first.location().parent(), all))) {
                alone.outcome()
                        .complete(
                                alone.alone() != null
                                        ? alone.alone()
                                        : lander.land(
                                                alone.order(), new Content.Held(read(alone)), alone.attributes()));
            }
        } catch (Failure failure) {
            // A file that stands on its own has landed, so its sender must not take this for a refusal.
            all.forEach(waiting -> waiting.outcome()
                    .complete(waiting.order()
                            .failed(waiting.alone() == null ? failure : Failure.unavailable(failure.getMessage()))));
        }
        return true;
    }

    /** Returns the documents that stand on their own. A file that once did stays so, however small it gets. */
    private List<Waiting> packLocked(Task task, Location folder, List<Waiting> all) {
        Packer packer = task.store().packer().orElseThrow();
        Map<Location, Entry> present = packer.statAll(
                folder, all.stream().map(waiting -> waiting.order().location()).collect(Collectors.toSet()));
        List<Waiting> alone = new ArrayList<>();
        List<Waiting> puts = new ArrayList<>();
        Set<Location> shadowed = new HashSet<>();
        Map<Location, Location> kept = new HashMap<>();
        Map<List<Object>, Optional<Location>> bins = new HashMap<>();
        for (Waiting waiting : all) {
            Order order = waiting.order();
            lander.requireCurrent(order.insert().origin());
            Entry there = present.get(waiting.order().location());
            boolean plain =
                    there != null && there.isFile() && packer.containerOf(there).isEmpty();
            if (plain) {
                shadowed.add(waiting.order().location());
            }
            if (plain || waiting.alone() != null) {
                alone.add(waiting);
            } else if (needsWriting(packer, waiting, there)) {
                puts.add(waiting);
                if (there != null && there.isFile() && !Growth.of(read(waiting)).continues(task.store(), there)) {
                    Origin origin = order.insert().origin();
                    bins.computeIfAbsent(
                                    List.of(origin, order.time()),
                                    absent -> lander.binFor(task, folder, origin, order.time()))
                            .ifPresent(bin -> kept.put(order.location(), bin));
                }
            }
        }
        List<Packer.Member> members = puts.stream()
                .map(put -> new Packer.Member(
                        put.order().location(), put.checksum().length(), () -> read(put), put.attributes()))
                .toList();
        Map<Location, Location> containers = packer.change(
                new Packer.Change(folder, members, shadowed, kept),
                lander.temporaries().of(task));
        puts.forEach(put -> put.outcome()
                .complete(put.order()
                        .landed(requireNonNull(containers.get(put.order().location())), put.checksum(), false)));
        return alone;
    }

    private static boolean needsWriting(Packer packer, Waiting waiting, @Nullable Entry there) {
        Order order = waiting.order();
        try {
            Verdict verdict = Verdict.on(order, there, waiting.checksum());
            if (verdict == Verdict.SKIP) {
                waiting.outcome().complete(order.skipped());
            } else if (verdict == Verdict.ADOPT && order.fields().isEmpty()) {
                waiting.outcome()
                        .complete(order.landed(
                                packer.containerOf(requireNonNull(there)).orElseThrow(), waiting.checksum(), true));
            }
        } catch (Failure failure) {
            waiting.outcome().complete(order.failed(failure));
        }
        return !waiting.outcome().isDone();
    }

    private ByteBuffer read(Waiting waiting) {
        ByteBuffer bytes = ByteBuffer.allocate((int) waiting.checksum().length());
        try {
            while (bytes.hasRemaining()
                    && requireNonNull(scratch).read(bytes, waiting.offset() + bytes.position()) >= 0) {
                // Reads on until it is full.
            }
        } catch (IOException e) {
            throw Failure.unavailable("cannot read the file back from " + scratchFolder + ": " + Failure.reasonOf(e));
        }
        if (!Checksum.of(bytes.array()).equals(waiting.checksum())) {
            throw Failure.unavailable("the file was damaged in " + scratchFolder + " while it waited to be packed");
        }
        return bytes.flip();
    }

    private FileChannel scratch() throws IOException {
        if (scratch == null) {
            scratch = FileChannel.open(
                    scratchFolder.resolve(UUID.randomUUID() + ".gathered"),
                    Set.of(
                            StandardOpenOption.CREATE_NEW,
                            StandardOpenOption.READ,
                            StandardOpenOption.WRITE,
                            StandardOpenOption.DELETE_ON_CLOSE),
                    LocalFiles.withMode(0600));
        }
        return scratch;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(scratch);
    }
}
