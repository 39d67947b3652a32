package org.longshore.hadoop.mapreduce;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.longshore.receive.Order;
import org.longshore.receive.Worker;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.task.Task;
import org.longshore.wire.Outcome;

/** Works out each document's outcome from the logbooks of a job that has ended. */
record Receipts(Task task, String owner, List<Order> orders) {
    /** @param ending how the job ended, for the documents that it did not get to */
    List<Outcome> collect(JobFolder folder, String ending) throws IOException {
        List<List<Logbook.Line>> logbooks = Logbook.readAll(folder, "");
        // One whole attempt for each split, with nothing but receipts, has left no temporary file.
        boolean clean = logbooks.size() == folder.list(folder.input()).size()
                && logbooks.stream()
                                .flatMap(List::stream)
                                .filter(line -> line.landed() != null)
                                .count()
                        == orders.size();
        if (!clean) {
            // With its logbook closed and its files gone, an attempt that is still alive can publish nothing more.
            Worker.sweepAfter(
                    owner,
                    task,
                    orders.stream().map(order -> order.location().parent()).collect(Collectors.toSet()));
        }
        Map<String, List<Logbook.Line>> lines =
                logbooks.stream().flatMap(List::stream).collect(Collectors.groupingBy(Logbook.Line::reference));
        return orders.stream()
                .map(order -> outcome(order, lines.getOrDefault(order.reference(), List.of()), ending))
                .toList();
    }

    private Outcome outcome(Order order, List<Logbook.Line> lines, String ending) {
        Outcome last = new Outcome.Failed("", "", Failure.unavailable("it did not land, and " + ending));
        Outcome.Landed receipt = null;
        for (Logbook.Line line : lines) {
            receipt = line.landed() != null ? line.landed() : receipt;
            last = line.outcome().orElse(last);
        }
        if (receipt != null) {
            return order.landed(task.namespace().locate(receipt.stored()), receipt.checksum(), receipt.adopted());
        }
        Optional<Checksum> published = published(
                order,
                lines.stream()
                        .flatMap(line -> Stream.ofNullable(line.publishing()))
                        .toList());
        if (published.isPresent()) {
            return order.landed(task.store().storedAt(order.location()), published.get(), false);
        }
        return last instanceof Outcome.Failed failed ? order.failed(failed.failure()) : order.skipped();
    }

    /** What an attempt landed just before it died. Such a copy may be an older one that is not on disk, so it frees no source. */
    private Optional<Checksum> published(Order order, List<Checksum> attempted) {
        try {
            return attempted.isEmpty() || order.isDurable()
                    ? Optional.empty()
                    : task.store()
                            .stat(order.location())
                            .filter(Entry::isFile)
                            .map(task.store()::checksum)
                            .filter(attempted::contains);
        } catch (Failure failure) {
            if (failure.fault() == Fault.UNAVAILABLE) {
                throw failure;
            }
            return Optional.empty();
        }
    }
}
