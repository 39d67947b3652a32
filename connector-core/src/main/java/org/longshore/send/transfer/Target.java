package org.longshore.send.transfer;

import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOConsumer;
import org.longshore.ledger.Row;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.wire.Handshake;
import org.longshore.wire.Move;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;
import org.longshore.wire.Transport;
import org.longshore.wire.Upload;

/** The target as one run changes it. */
public interface Target {
    /** What the target said at the start of the run. */
    Handshake handshake();

    /** Names this run in each change that it makes. */
    Origin origin();

    /** Has the target refuse every request so far that comes late, so that what it now has at this reference stays so. */
    default void refuseLateRequests(String reference) {}

    /** One outcome for each transfer, in order. */
    List<Outcome> send(List<Transfer> transfers);

    /** As {@link #send}, for bytes that are no whole source file. Their terms must have this run's {@link #origin}. */
    List<Outcome> upload(List<Upload> uploads);

    /** The way by which the parts of a file go ahead of its request. Empty if this run sends no bytes. */
    default Optional<Transport> forParts(String reference) {
        return Optional.empty();
    }

    /** Has the target forget this task's large files of these versions, and remove any parts that it still has. */
    default void discardParts(List<String> versions) {}

    /** Whether this run began by listing the target, and found no file. */
    default boolean wasFoundEmpty() {
        return false;
    }

    /** The weight from which a batch for this reference goes to the target's queue, if any does. */
    Optional<Long> queueThreshold(String reference);

    /** Lands an empty file at each reference, unless other content is there. */
    List<Outcome> createEmpty(List<String> references);

    /** For each claim, in order, why its copy was not deleted; empty if it is gone. */
    List<Optional<Failure>> delete(List<Row.Claim> claims, Origin.Keep keep);

    /** For each move, in order, a receipt for its new reference, or why there is none. */
    List<Outcome> move(List<Move> moves);

    /** Narrows each claim's copy, and its earlier versions, to the claim's mode. */
    Transport.Narrowed narrow(List<Row.Claim> claims);

    /**
     * A receipt for what is at each reference, in order.
     *
     * @param bytes about how much the target may have to read
     */
    List<Outcome> stat(List<String> references, long bytes);

    /** Streams the references of the files below a folder. */
    void list(String folder, Consumer<String> files, Consumer<String> problems);

    /** Reads the content that is at a reference. */
    void read(String reference, Checksum content, IOConsumer<InputStream> reader);

    /** As {@link #stat}, with an outage thrown. */
    default List<Outcome> statUnlessOutage(List<String> references, long bytes) {
        List<Outcome> outcomes = stat(references, bytes);
        for (Outcome outcome : outcomes) {
            if (outcome instanceof Outcome.Failed failed && failed.fault() == Fault.UNAVAILABLE) {
                throw failed.failure();
            }
        }
        return outcomes;
    }
}
