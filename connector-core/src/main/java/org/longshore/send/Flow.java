package org.longshore.send;

import java.util.List;
import org.longshore.spi.Entry;
import org.longshore.spi.Location;
import org.longshore.wire.Outcome;

/** An optional step of a run. The engine calls each of these at its moment, and knows nothing else of the step. */
interface Flow extends AutoCloseable {
    /** Before the scan. */
    default void start() {}

    /** For each folder of a whole run's scan, its roots too, before what is in it. */
    default void entered(Entry folder) {}

    /** For every file that passes the filters. False if the step takes it over, and counts it later. */
    default boolean sees(Entry file) {
        return true;
    }

    /** For a settled file that is about to be sent. False if the step has dealt with it instead. */
    default boolean admits(Offer offer) {
        return true;
    }

    /** On a sender's thread, just before the request. A failure has the batch tried again. */
    default void beforeSending(List<Parcel> parcels) {}

    /** In the transaction that records the receipt. */
    default void landed(Parcel parcel, Outcome.Landed receipt) {}

    /** On a sender's thread, once that transaction is on disk. */
    default void committed(List<Parcel> landed) {}

    /** For a file or folder that was deferred or failed. */
    default void missed(Location source) {}

    /** Once a batch's offers all have their outcomes. */
    default void delivered(List<Offer> offers) {}

    /** After the deletes and the conflicts. What it offers has its outcome before the next step's turn. */
    default void finish(Planner planner) {}

    @Override
    default void close() {}
}
