package org.longshore.parts;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.PartialFile;
import org.longshore.task.Task;

/** One try at an unfinished file, from its ticket until the next try or the file's commit. */
final class Attempt {
    final Unfinished file;
    final Task task;
    final ReceivedParts parts;

    /** Whether there has been an earlier try. */
    final boolean resumed;

    /** Null if an earlier try has published the file, and its sender has not heard of that. */
    private final @Nullable PartialFile partial;

    private final long oldLength;
    private final Map<Long, RangeWriter> writers = new ConcurrentHashMap<>();
    private boolean ended;

    Attempt(
            Unfinished file,
            Task task,
            ReceivedParts parts,
            boolean resumed,
            @Nullable PartialFile partial,
            long oldLength) {
        this.file = file;
        this.task = task;
        this.parts = parts;
        this.resumed = resumed;
        this.partial = partial;
        this.oldLength = oldLength;
    }

    /** Each range is written once in a try, so a request that arrives twice is refused. */
    synchronized RangeWriter writerAt(long offset, Consumer<ReceivedPart> remember) {
        if (!file.layout().startsAPart(offset)) {
            throw Failure.unavailable("no part starts at byte " + offset);
        }
        if (ended || partial == null || writers.containsKey(file.layout().rangeOf(offset))) {
            throw Failure.unavailable("the parts from byte " + offset + " come too late");
        }
        RangeWriter writer = new RangeWriter(partial, oldLength, remember.andThen(parts::add));
        writers.put(file.layout().rangeOf(offset), writer);
        return writer;
    }

    /** It takes no lock, since {@link #end} may be waiting for a store that does not answer. */
    boolean isWriting() {
        return writers.values().stream().anyMatch(RangeWriter::isOpen);
    }

    /** Once this returns, no request of this try writes any more. */
    synchronized void end() {
        ended = true;
        writers.values().forEach(RangeWriter::close);
    }

    JoinedFile join(Checksum whole) {
        if (!parts.checksumOfFirst(file.layout().size()).equals(Optional.of(whole))) {
            throw new Failure(
                    Fault.FAILED,
                    "the parts of " + task.reference(file.slot().file()) + " do not add up to what was sent");
        }
        return new JoinedFile(
                whole,
                parts::checksumOfFirst,
                Optional.ofNullable(partial).map(all -> all.join(parts.asStored(), whole, resumed)));
    }
}
