package org.longshore.receive;

import java.util.List;
import java.util.Optional;
import org.longshore.receive.write.WriteRequest;
import org.longshore.task.Task;
import org.longshore.wire.Outcome;

/** Something that may land a request's documents in the receiver's stead. */
@FunctionalInterface
public interface Offload {
    Offload NONE = (task, requests, operation) -> Optional.empty();

    /**
     * What became of the documents.
     *
     * @param outcomes one for each request, in order
     * @param release frees what was kept for a restart. It is run once the outcomes are committed
     */
    record Taken(List<Outcome> outcomes, Runnable release) {}

    /** Lands all these documents of one task, or none of them if it returns empty. */
    Optional<Taken> take(Task task, List<WriteRequest> requests, Operation operation);
}
