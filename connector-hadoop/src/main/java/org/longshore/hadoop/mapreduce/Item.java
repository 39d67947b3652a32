package org.longshore.hadoop.mapreduce;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.longshore.receive.InsertSource;
import org.longshore.receive.Order;
import org.longshore.spi.Document;
import org.longshore.spi.Failure;
import org.longshore.spi.Field;
import org.longshore.task.Task;
import org.longshore.wire.Insert;

/** One line of a map task's input: a document as the scripts left it. */
record Item(String reference, List<Field> fields, Insert.ByPath source, Insert.@Nullable Terms terms, long size) {
    static Item of(Order order) {
        Insert.ByPath source = (Insert.ByPath) order.insert().source();
        return new Item(
                order.reference(),
                order.fields(),
                source,
                order.insert().terms(),
                source.size() != null ? source.size() : sizeOf(order.task(), source));
    }

    private static long sizeOf(Task task, Insert.ByPath file) {
        try {
            return InsertSource.find(task, file).entry().size();
        } catch (Failure reportedWhereItLands) {
            return 0;
        }
    }

    boolean isUnread() {
        return terms != null && source.promised() == null;
    }

    /** Confines the reference again, since a worker takes nothing on trust from a file. */
    Order toOrder(Task task) {
        return new Order(
                new Insert("", "", new Document(reference, fields), source, terms),
                task,
                task.confineForWriting(reference),
                fields);
    }
}
