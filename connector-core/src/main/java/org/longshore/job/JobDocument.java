package org.longshore.job;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.longshore.receive.write.InsertSource;
import org.longshore.receive.write.WriteRequest;
import org.longshore.spi.Engine;
import org.longshore.spi.Failure;
import org.longshore.spi.Field;
import org.longshore.task.Document;
import org.longshore.task.Task;
import org.longshore.wire.Insert;

/** The instructions of one {@link Engine.Item}: a document as the scripts left it. */
record JobDocument(List<Field> fields, Insert.ByPath source, Insert.@Nullable Terms terms) {
    static Engine.Item itemOf(WriteRequest request) {
        Insert.ByPath source = (Insert.ByPath) request.insert().source();
        return new Engine.Item(
                request.reference(),
                source.size() != null ? source.size() : sizeOf(request.task(), source),
                Json.GSON.toJson(new JobDocument(
                        request.fields(), source, request.insert().terms())));
    }

    private static long sizeOf(Task task, Insert.ByPath file) {
        try {
            return InsertSource.find(task, file).entry().size();
        } catch (Failure reportedWhereItLands) {
            return 0;
        }
    }

    /** Confines the reference again, since a worker takes nothing on trust from a file. */
    static WriteRequest requestOf(Engine.Item item, Task task, Instant time) {
        JobDocument document = Json.GSON.fromJson(item.instructions(), JobDocument.class);
        return new WriteRequest(
                new Insert("", "", new Document(item.reference(), document.fields), document.source, document.terms),
                task,
                task.confineForWriting(item.reference()),
                document.fields,
                time);
    }
}
