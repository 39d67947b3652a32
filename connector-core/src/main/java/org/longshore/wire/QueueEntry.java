package org.longshore.wire;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What QueueInfo says of one request, as its sender reads it. */
public record QueueEntry(Node node) {
    /** A request that never arrived, or that went with the target's state. */
    public static QueueEntry unknown() {
        return new QueueEntry(new Node("action").add("status", "Error").add("error", "it no longer knows the request"));
    }

    public boolean hasEnded() {
        return Set.of("Finished", "Error", "Cancelled").contains(node.textOf("status"));
    }

    public boolean wasStopped() {
        return node.textOf("status").equals("Cancelled");
    }

    public String error() {
        return node.textOf("error");
    }

    public List<Outcome> outcomes() {
        return Outcome.allIn(node);
    }

    public String describe() {
        return Stream.of(node.textOf("activity"), node.textOf("status"))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
    }
}
