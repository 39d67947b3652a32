package org.longshore.receive;

import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.function.Consumer;
import org.longshore.keep.Keeper;
import org.longshore.spi.Checksum;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.wire.Insert;
import org.longshore.wire.Outcome;

/** What an {@link Engine} lands each file with: the steps of a local Insert, in a process that has no state. */
public final class Worker {
    private final Lander lander;
    private final Control control;

    /** The owner names the temporary files, for {@link #sweepAfter}. */
    public Worker(String owner, Control control) {
        lander = new Lander(new Temporaries(owner, null), new Keeper((task, area) -> {}), origin -> {});
        this.control = control;
    }

    /** Tells the checksum of the file once it has passed its check, and before it is published. */
    public Outcome land(Order order, Consumer<Checksum> beforePublishing) {
        try {
            control.checkpoint();
            Pickup pickup = Pickup.of(order, (Insert.ByPath) order.insert().source());
            try (InputStream bytes =
                    order.task().throttle().slow(pickup.source().open(), control)) {
                Content content = Content.of(bytes, Content.LARGEST_HELD, seen -> {
                    pickup.check(seen);
                    beforePublishing.accept(seen);
                });
                return lander.land(order, content, pickup.attributes());
            }
        } catch (IOException e) {
            return order.failed(Content.unreceived(e));
        } catch (Failure failure) {
            return order.failed(failure);
        }
    }

    /** Removes the temporary files that workers which have ended left in these folders. */
    public static void sweepAfter(String owner, Task task, Set<Location> folders) {
        Temporaries ended = new Temporaries(owner, null);
        for (Location folder : folders) {
            try {
                ended.sweep(task, folder);
            } catch (Failure failure) {
                // A folder that is closed to us was closed to the workers too.
                if (failure.fault() == Fault.UNAVAILABLE) {
                    throw failure;
                }
            }
        }
    }
}
