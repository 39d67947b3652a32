package org.longshore.job;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.longshore.keep.BinAllocator;
import org.longshore.parts.PartSettings;
import org.longshore.parts.ReceivedPart;
import org.longshore.parts.ReceivedParts;
import org.longshore.receive.write.Committer;
import org.longshore.receive.write.DocumentWriter;
import org.longshore.receive.write.SharedFile;
import org.longshore.receive.write.WriteRequest;
import org.longshore.spi.Checksum;
import org.longshore.spi.Engine;
import org.longshore.spi.Failure;
import org.longshore.spi.JobEvent;
import org.longshore.spi.SinkWriter;
import org.longshore.spi.WriteContext;
import org.longshore.task.Task;
import org.longshore.wire.Outcome;

/** What a job's workers have written of one large file. */
final class JobRanges {
    private final ReceivedParts written = new ReceivedParts();
    private final Set<String> versions = new HashSet<>();
    private final Map<Long, JobEvent.Failed> failures = new TreeMap<>();

    /** The events are those of its ranges, from every attempt. */
    JobRanges(List<JobEvent> events) {
        for (JobEvent event : events) {
            long offset = Engine.Item.offsetOf(event.reference());
            if (event.landed() != null) {
                written.add(new ReceivedPart(offset, event.landed().checksum(), "", null));
                versions.add(event.landed().stored());
            } else if (event.failed() != null) {
                failures.put(offset, event.failed());
            }
        }
        failures.keySet().removeAll(written.checksums().keySet());
    }

    /** The checksum of the file, if every range has been written. */
    Optional<Checksum> whole() {
        return versions.stream().findFirst().flatMap(version -> written.checksumOfFirst(SharedFile.sizeIn(version)));
    }

    /** Empty if some range is missing, and no worker has said why. */
    Optional<Outcome> land(WriteRequest request, WriteContext context, Patience patience) {
        if (whole().isEmpty()) {
            return failures.values().stream()
                    .findFirst()
                    .map(failed -> request.failed(failed.failure().inDoubt(false)));
        }
        Task task = request.task();
        DocumentWriter documents = new DocumentWriter(
                new Committer(origin -> {}), new BinAllocator(task.environment(), (owner, area) -> {}));
        return Optional.of(request.guarded(() -> {
            try (SinkWriter writer = task.store().begin(context)) {
                return PartSettings.partSizeFor(
                                task.settings(), whole().orElseThrow().length())
                        .flatMap(partSize -> patience.with(() -> SharedFile.of(request, partSize, context)))
                        .orElseThrow(() -> Failure.unavailable(request.reference() + " can no longer be joined"))
                        .land(written, versions, documents, writer);
            }
        }));
    }
}
