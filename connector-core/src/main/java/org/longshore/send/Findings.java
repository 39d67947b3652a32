package org.longshore.send;

import org.jspecify.annotations.Nullable;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Node;
import org.longshore.wire.Report;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What verify reports of one task. */
record Findings(Task task, Report report) {
    private static final Logger LOG = LoggerFactory.getLogger(Findings.class);

    void count(Count count) {
        report.count(task.key(), count);
    }

    void differs(Count how, String reference, @Nullable Location source, String why) {
        count(how);
        report.sample(new Node(how.label())
                .with("reference", reference)
                .with("source", source == null ? null : task.reference(source))
                .with("message", why));
        LOG.warn("{}: {} {}: {}", task.key(), how.label(), reference, why);
    }

    void error(String reference, Failure failure) {
        count(Count.ERRORS);
        if (failure.fault() == Fault.UNAVAILABLE) {
            count(Count.UNAVAILABLE);
        }
        report.sample(new Node("failed").with("reference", reference).with("message", failure.getMessage()));
    }

    void note(String text) {
        report.note(task.key(), text);
    }
}
