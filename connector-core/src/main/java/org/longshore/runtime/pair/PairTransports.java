package org.longshore.runtime.pair;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.longshore.receive.InProcessTransport;
import org.longshore.receive.Receiver;
import org.longshore.scan.PairSettings;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.task.Tasks;
import org.longshore.wire.Transport;

/** Connects each sending task to its target in this process. */
public record PairTransports(Receiver receiver, List<Task> tasks) implements Transport.Factory {
    @Override
    public Transport open(Task sender) {
        Task target = new Tasks(tasks).named(Ends.targetOf(sender.name()));
        requireApart(sender, target);
        return new InProcessTransport(receiver, target.name());
    }

    /**
     * A run compares its two ends by their names, but one cluster has several: by each protocol, host name and
     * address. Where the paths nest, this asks both ends whether they see the very same source folder.
     */
    private static void requireApart(Task sender, Task target) {
        Location from = sender.namespace().roots().get(0);
        Location to = target.namespace().roots().get(0);
        Location source = PairSettings.onlyFile(sender).orElse(from);
        Location copy = to.resolve(PairSettings.relativePath(sender, source));
        if (source.holds(copy)
                && !sender.namespace().origin().equals(target.namespace().origin())
                && isSameIn(sender, target, source)) {
            throw Failure.invalid("the target " + target.reference(copy) + " is inside its own source "
                    + sender.reference(source) + ", by another name of the same storage; move one of them");
        }
    }

    private static boolean isSameIn(Task one, Task other, Location location) {
        try {
            Optional<Entry> entry = one.store().stat(location).filter(found -> found.inode() != null);
            return entry.isPresent()
                    && other.store()
                            .stat(location)
                            .filter(found -> found.version().equals(entry.get().version()))
                            .isPresent();
        } catch (Failure reportedByTheRun) {
            return false;
        }
    }

    /** The task that it may write in must not reach its own source, which may lie below its root. */
    public static Task shieldingSource(Task task, List<Task> all) {
        List<String> own = new ArrayList<>(task.ownFiles());
        String root = task.store().identity(task.namespace().roots().get(0));
        all.stream()
                .filter(sender -> Ends.targetOf(sender.name()).equals(task.name()))
                .map(sender -> sender.store()
                        .identity(PairSettings.onlyFile(sender)
                                .orElse(sender.namespace().roots().get(0))))
                .filter(source -> !source.equals(root) && Location.holds(root, source))
                .forEach(own::add);
        return own.equals(task.ownFiles())
                ? task
                : new Task(task.settings(), task.store(), List.copyOf(own), task.environment());
    }
}
