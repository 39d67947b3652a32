package org.longshore.job;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.longshore.parts.PartSettings;
import org.longshore.receive.write.InsertSource;
import org.longshore.receive.write.SharedFile;
import org.longshore.receive.write.WriteRequest;
import org.longshore.spi.Engine;
import org.longshore.spi.Failure;
import org.longshore.spi.Field;
import org.longshore.spi.PartLayout;
import org.longshore.spi.WriteContext;
import org.longshore.task.Document;
import org.longshore.task.Task;
import org.longshore.wire.Insert;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The instructions of one {@link Engine.Item}: a document as the scripts left it.
 *
 * @param range set if the item is one range of a large file
 */
record JobDocument(
        List<Field> fields,
        Insert.ByPath source,
        Insert.@Nullable Terms terms,
        @Nullable Range range) {
    private static final Logger LOG = LoggerFactory.getLogger("log.insert");

    record Range(long offset, long partSize) {}

    /** One item for each range of a large file that the store can join, and otherwise one for the whole. */
    static List<Engine.Item> itemsOf(WriteRequest request, WriteContext context, Patience patience) {
        Insert.ByPath source = (Insert.ByPath) request.insert().source();
        long size = source.size() != null ? source.size() : sizeOf(request.task(), source);
        return PartSettings.partSizeFor(request.task().settings(), size)
                .flatMap(partSize -> layoutOf(request, partSize, context, patience))
                .map(layout -> layout.ranges().stream()
                        .map(offset -> new Engine.Item(
                                Engine.Item.referenceOfRange(request.reference(), offset),
                                layout.endOfRange(offset) - offset,
                                instructions(request, new Range(offset, layout.partSize()))))
                        .toList())
                .orElseGet(() -> List.of(new Engine.Item(request.reference(), size, instructions(request, null))));
    }

    private static Optional<PartLayout> layoutOf(
            WriteRequest request, long partSize, WriteContext context, Patience patience) {
        try {
            return patience.with(() -> SharedFile.of(request, partSize, context))
                    .map(SharedFile::layout);
        } catch (Failure failure) {
            LOG.info("{}: {} is not shared out: {}", request.task().key(), request.reference(), failure.getMessage());
            return Optional.empty();
        }
    }

    private static String instructions(WriteRequest request, @Nullable Range range) {
        Insert insert = request.insert();
        return Json.GSON.toJson(
                new JobDocument(request.fields(), (Insert.ByPath) insert.source(), insert.terms(), range));
    }

    static JobDocument of(Engine.Item item) {
        return Json.GSON.fromJson(item.instructions(), JobDocument.class);
    }

    private static long sizeOf(Task task, Insert.ByPath file) {
        try {
            return InsertSource.find(task, file).entry().size();
        } catch (Failure reportedWhereItLands) {
            return 0;
        }
    }

    /** Confines the reference again, since a worker takes nothing on trust from a file. */
    WriteRequest toRequest(Engine.Item item, Task task, Instant time) {
        String reference = Engine.Item.fileOf(item.reference());
        return new WriteRequest(
                new Insert("", "", new Document(reference, fields), source, terms),
                task,
                task.confineForWriting(reference),
                fields,
                time);
    }
}
