package org.longshore.receive;

import java.util.Objects;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.wire.Insert;

/** An order whose bytes the receiving side fetches from their source. */
record Pickup(Order order, Insert.ByPath file, InsertSource source) {
    /** Fails at once if the source is not the file that a sync's sender listed. */
    static Pickup of(Order order, Insert.ByPath file) {
        Pickup pickup = new Pickup(order, file, InsertSource.find(order.task(), file));
        if (pickup.source.identity().equals(order.task().store().identity(order.location()))) {
            throw Failure.invalid(order.reference() + " is its own source; use another reference");
        }
        Entry here = pickup.source.entry();
        Insert.Terms terms = order.insert().terms();
        if (terms != null
                && file.promised() == null
                && !(Objects.equals(file.size(), here.size())
                        && terms.modified().toEpochMilli() == here.modified().toEpochMilli())) {
            throw pickup.differs(
                    "has " + here.size() + " bytes from " + here.modified(),
                    file.size() + " bytes from " + terms.modified());
        }
        return pickup;
    }

    Attributes attributes() {
        return order.attributes(source);
    }

    /** Fails unless the file stayed still while it was read and, if its sender read it too, both read the same. */
    void check(Checksum seen) {
        if (!source.isUnchanged()
                || (order.insert().terms() != null
                        && seen.length() != source.entry().size())) {
            throw Failure.conflict(InsertSource.changed(file.path()));
        }
        if (file.promised() != null && !file.promised().equals(seen)) {
            throw differs("reads as " + seen, "as " + file.promised());
        }
    }

    private Failure differs(String here, String there) {
        return Failure.conflict("the source " + file.path() + " " + here + " here, but " + there
                + " at the sender; IngestTransfer=Path needs both to see the same disk");
    }
}
