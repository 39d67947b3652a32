package org.longshore.send;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.longshore.spi.Failure;
import org.longshore.state.Row;
import org.longshore.wire.Handshake;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;

/** The connector that a task sends to. */
public interface Target extends AutoCloseable {
    Handshake handshake();

    /** One outcome for each parcel, in order. */
    List<Outcome> insert(List<Parcel> parcels);

    /** For each claim, in order, why its file was not deleted; empty if it is gone. */
    List<Optional<Failure>> delete(List<Row.Claim> claims, Origin origin);

    /**
     * For each claim, in order, why its file and that file's versions were not narrowed to the claim's mode.
     *
     * @param changed hears how many files were wider
     */
    List<Optional<Failure>> narrow(List<Row.Claim> claims, LongConsumer changed);

    /**
     * A receipt for what is at each reference, in order.
     *
     * @param bytes about how much the target may have to read
     */
    List<Outcome> stat(List<String> references, long bytes, boolean deep);

    /** Lands an empty file at each reference, unless other content is there. */
    List<Outcome> createEmpty(List<String> references, Origin origin);

    /** Streams the references of the files below a folder. */
    void list(String folder, Consumer<String> files, Consumer<String> problems);

    @Override
    void close();
}
