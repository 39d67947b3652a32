package org.longshore.feature.moved;

import com.google.common.collect.Streams;
import com.google.gson.Gson;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.longshore.config.CommaList;
import org.longshore.ledger.Landings;
import org.longshore.ledger.Ledger;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.report.RunReporter;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Facts;
import org.longshore.task.Task;

/**
 * Before a scan, finds the roots that have moved. The config may say so. Otherwise a new root that holds the files of
 * one which has left the config is taken for that one, and if it holds only some of them the run is refused.
 */
final class MovedRoots implements RunHooks {
    private final Task task;
    private final boolean mirror;
    private final boolean rootIsOurs;
    private final Ledger ledger;
    private final RunReporter reporter;
    private final Control control;
    private final Facts facts;
    private final Landings landings;
    private final List<Location> roots;

    /** Whether a root has left, and no new one is known to be it. */
    private boolean undecided;

    /** {@code rootIsOurs} is for a Command, whose root lies in the state folder and moves with that. */
    MovedRoots(Task task, boolean mirror, boolean rootIsOurs, Ledger ledger, RunReporter reporter, Control control) {
        this.task = task;
        this.mirror = mirror;
        this.rootIsOurs = rootIsOurs;
        this.ledger = ledger;
        this.reporter = reporter;
        this.control = control;
        facts = new Facts(ledger.database());
        landings = new Landings(ledger.database(), task.key());
        roots = task.namespace().roots();
    }

    @Override
    public void beforeScan() {
        List<Location> declared = MovedRootsFeature.earlierRoots(task);
        if (declared.isEmpty()) {
            recognize();
        } else {
            moveAsDeclared(declared);
        }
        if (!undecided) {
            rememberRoots();
        }
    }

    /** A new root that is still empty may yet be filled with the old one's files, so the next run looks again. */
    @Override
    public void afterScan(Offers offers) {
        if (undecided && newRoots().stream().allMatch(landings::knows)) {
            rememberRoots();
        }
    }

    private void moveAsDeclared(List<Location> declared) {
        String moves = textOf(declared) + textOf(roots);
        if (facts.get("moved " + task.key()).equals(Optional.of(moves))) {
            return;
        }
        ledger.transaction(() -> {
            Streams.forEachPair(declared.stream(), roots.stream(), (from, to) -> {
                if (!from.equals(to) && landings.knows(from)) {
                    move(from, to);
                } else if (!from.equals(to)
                        && !landings.knows(to)
                        && !lostRoots().isEmpty()) {
                    throw Failure.invalid("MovedFrom names " + from.path()
                            + ", but nothing has landed from there; the task's earlier root was "
                            + lostRoots().get(0).path());
                }
            });
            facts.put("moved " + task.key(), moves);
        });
    }

    private void recognize() {
        List<Location> candidates = new ArrayList<>(newRoots());
        for (Location from : lostRoots()) {
            Optional<Location> to = candidates.stream()
                    .filter(root -> rootIsOurs || isTheSame(from, root))
                    .findFirst();
            if (to.isPresent()) {
                candidates.remove(to.get());
                move(from, to.get());
            } else if (!candidates.isEmpty()) {
                undecided = true;
                reporter.note("the root " + from.path() + " has left the config, and "
                        + candidates.get(0).path()
                        + " is taken for another folder. If it is the same one, set MovedFrom=" + from.path()
                        + " to carry its history over");
            }
        }
    }

    private boolean isTheSame(Location from, Location to) {
        Likeness likeness = Likeness.of(task, ledger, from, to, control);
        if (!likeness.provesAMove(mirror) && likeness.suggestsAMove()) {
            throw Failure.invalid("the root " + from.path() + " seems to have moved to " + to.path() + ", but "
                    + likeness.missing() + " of its files are missing there, and "
                    + (likeness.compared() - likeness.identical())
                    + " of " + likeness.compared()
                    + " that were read differ. Nothing is sent or deleted. If it has moved, finish copying it, or set MovedFrom="
                    + earlierRootsWith(from, to)
                    + ". If it is another folder, say that it has always been where it is, with MovedFrom="
                    + earlierRootsWith(to, to));
        }
        return likeness.provesAMove(mirror);
    }

    private String earlierRootsWith(Location from, Location to) {
        return CommaList.join(roots.stream()
                .map(root -> (root.equals(to) ? from : root).path())
                .toList());
    }

    private void move(Location from, Location to) {
        ledger.rootMoved(from, to);
        reporter.note("the root " + from.path() + " has moved to " + to.path() + ", so its files count as landed");
    }

    /** The roots of the last run that have landed something, and whose files no root holds now. */
    private List<Location> lostRoots() {
        return lastRoots().stream()
                .filter(last -> task.namespace().rootOf(last).isEmpty() && landings.knows(last))
                .toList();
    }

    /** A root that has only been narrowed to one of its folders is not new. */
    private List<Location> newRoots() {
        List<Location> last = lastRoots();
        return roots.stream()
                .filter(root -> last.stream().noneMatch(earlier -> earlier.holds(root)))
                .toList();
    }

    private List<Location> lastRoots() {
        return facts.get("roots " + task.key()).stream()
                .flatMap(text -> Stream.of(new Gson().fromJson(text, String[].class)))
                .map(Location::new)
                .toList();
    }

    private void rememberRoots() {
        facts.change("roots " + task.key(), textOf(roots));
    }

    private static String textOf(List<Location> locations) {
        return new Gson().toJson(locations.stream().map(Location::path).toList());
    }
}
