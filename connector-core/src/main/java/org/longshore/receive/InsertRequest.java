package org.longshore.receive;

import java.util.List;
import java.util.function.UnaryOperator;
import org.longshore.task.Task;
import org.longshore.wire.Insert;
import org.longshore.wire.Outcome;

/**
 * The documents of one Insert.
 *
 * @param section the task of each document that names none, or empty text for whichever holds its reference
 * @param overrides gives a task with the request's settings laid over it
 */
public record InsertRequest(String section, List<Insert> inserts, UnaryOperator<Task> overrides) {
    /**
     * What became of one document.
     *
     * @param task the task that it is counted under
     * @param reference where it went or would have gone, which a script may have changed
     */
    public record Result(Insert insert, Task task, String reference, Outcome outcome) {}

    String sectionOf(Insert insert) {
        return insert.section().isEmpty() ? section : insert.section();
    }
}
