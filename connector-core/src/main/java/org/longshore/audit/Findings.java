package org.longshore.audit;

import org.jspecify.annotations.Nullable;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Finding;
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
        report.add(new Finding.Difference(how, reference, source == null ? null : task.reference(source), why));
        LOG.warn("{}: {} {}: {}", task.key(), how.label(), reference, why);
    }

    void error(String reference, Failure failure) {
        count(Count.ERRORS);
        if (failure.fault() == Fault.UNAVAILABLE) {
            count(Count.UNAVAILABLE);
        }
        report.add(new Finding.Failed(reference, failure.getMessage()));
    }

    void note(String text) {
        report.note(task.key(), text);
    }
}
