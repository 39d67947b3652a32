package org.longshore.send;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.wire.Count;

/** Scans a task's roots, and remembers what it could not see, so that no gap is taken for a deletion. */
final class Survey {
    private static final int MOST_GAPS = 10_000;

    private final Run run;
    private final Scanner scanner;
    private final Mounts mounts;
    private final Set<Location> gaps = new HashSet<>();
    private final Set<Location> rootsWithContent = new HashSet<>();
    private final Set<Location> lostRoots = new HashSet<>();

    Survey(Run run, Scanner scanner, Mounts mounts) {
        this.mounts = mounts;
        this.run = run;
        this.scanner = scanner;
    }

    void scan(Location root, Consumer<Entry> files) {
        boolean whole = run.options().only().isEmpty();
        if (whole) {
            entryOf(root).ifPresent(this::enter);
        }
        Optional<Failure> failure = ReadAhead.walk(
                scanner,
                root,
                new Scanner.Visitor() {
                    @Override
                    public void found(Entry entry) {
                        rootsWithContent.add(root);
                        files.accept(entry);
                    }

                    @Override
                    public void entered(Entry folder) {
                        if (whole) {
                            enter(folder);
                        }
                    }

                    @Override
                    public void pruned(Location folder) {
                        rootsWithContent.add(root);
                    }

                    @Override
                    public void unreadable(Location location, Failure why) {
                        rootsWithContent.add(root);
                        gaps.add(gaps.size() < MOST_GAPS ? location : root);
                        run.books().error(location, why);
                        if (why.fault() == Fault.UNAVAILABLE) {
                            run.count(Count.UNAVAILABLE);
                        }
                    }
                },
                run.control());
        failure.ifPresent(why -> {
            lostRoots.add(root);
            run.count(Count.UNAVAILABLE);
            run.books()
                    .error(
                            root,
                            Failure.unavailable(
                                    why.getMessage() + "; mount or create this source folder, or correct the config"));
        });
    }

    private Optional<Entry> entryOf(Location root) {
        try {
            return run.store().stat(root);
        } catch (Failure reportedByTheWalk) {
            return Optional.empty();
        }
    }

    private void enter(Entry folder) {
        mounts.entered(folder);
        run.flows().forEach(flow -> flow.entered(folder));
    }

    /** Scans one file or folder that a caller named. */
    void scanPart(Location location, Filter filter, Consumer<Entry> files) {
        Entry entry;
        try {
            entry = run.store()
                    .stat(location)
                    .filter(found -> !scanner.hides(location))
                    .orElse(null);
        } catch (Failure failure) {
            run.books().error(location, failure);
            return;
        }
        if (entry == null) {
            if (run.options().forced()) {
                run.books().error(location, Failure.notFound("it does not exist"));
            }
        } else if (filter.excludes(entry).isPresent()) {
            run.count(Count.SKIPPED);
        } else if (entry.isFolder()) {
            scan(location, files);
        } else {
            files.accept(entry);
        }
    }

    boolean isLost(Location root) {
        return lostRoots.contains(root);
    }

    /** Looks again, because a share can be unmounted in the middle of a scan. */
    boolean isEmpty(Location root) {
        AtomicBoolean anything = new AtomicBoolean();
        try {
            scanner.list(root, entry -> anything.set(true), (location, failure) -> anything.set(true));
        } catch (Failure gone) {
            return true;
        }
        return !anything.get() || !rootsWithContent.contains(root);
    }

    /** Whether the scan would have come across a file here. */
    boolean covered(Location file) {
        for (Location at = file; !at.equals(Location.TOP); at = at.parent()) {
            if (gaps.contains(at)) {
                return false;
            }
        }
        return !gaps.contains(Location.TOP) && !scanner.hides(file);
    }
}
