package org.longshore.simulation;

import static org.longshore.simulation.MemoryDisk.nameOf;

import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.longshore.simulation.SourceHistory.Stay;
import org.longshore.wire.Count;
import org.longshore.wire.Finding;
import org.longshore.wire.Report;

/** The end of an episode: the faults stop, the producers finish, and a few runs must put everything right. */
record Convergence(World world, Model model) {
    private static final int MOST_RUNS = 8;

    void check() {
        world.timeline.note("world", "calms down", "");
        world.calmDown();
        Report report = syncUntilStill();
        if (model.target.wasTamperedWith()) {
            world.sender.verify(true, true);
            report = syncUntilStill();
        }
        requireLanded(report, this::isInConflict);
        if (!model.missing().isEmpty()) {
            world.set("IngestOverwrite", "True");
            requireLanded(syncUntilStill(), file -> false);
        }
        requireTidy();
        world.checkTheEnd();
    }

    /** Two days lie between the runs, which is longer than every delay and back-off. */
    private Report syncUntilStill() {
        boolean hasWaited = false;
        for (int runs = 1; ; runs++) {
            world.pass(Duration.ofDays(2));
            world.receiver.sweep();
            long changes = model.changes();
            Report report = world.sender.syncAllowingDeletes();
            if (model.changes() == changes && !leavesAForeignFile(report)) {
                // Where a server's dates prove nothing, a wait begins with the run that first defers a file.
                if (hasWaited
                        || report.total(Count.DEFERRED) == 0
                        || !world.sourceKind().hasForeignTimes()) {
                    return report;
                }
                hasWaited = true;
            }
            model.require(runs < MOST_RUNS, () -> "the runs do not stop changing files");
        }
    }

    /** A mirror says once that it does not delete what is not its own. The next run must be silent on that. */
    private boolean leavesAForeignFile(Report report) {
        return report.result().findings(Finding.Failed.class).stream()
                .filter(failed -> failed.message().endsWith("so it is not deleted"))
                .flatMap(failed -> model.target.placesOf(failed.reference().replace("mem://source", "")))
                .anyMatch(model.target::isForeign);
    }

    private void requireLanded(Report report, Predicate<Stay> mayFail) {
        List<Stay> missing = model.missing();
        for (Stay file : missing) {
            model.require(
                    model.isWaiting(file) || mayFail.test(file) || isBlocked(file),
                    () -> "promise 4: " + file.path + " never lands");
        }
        long reported = report.total(Count.ERRORS) + report.total(Count.DEFERRED);
        model.require(
                reported >= missing.size(), () -> "promise 11: a file has not landed, and the run does not say so");
        model.require(
                report.total(Count.ERRORS) == 0
                        || world.hasTakenSources()
                        || model.history.current().stream()
                                .anyMatch(file -> model.target.copyOf(file).isEmpty()),
                () -> "all has landed, but the run has errors");
    }

    /** Promises 5 and 7 leave another program's file where it is, and the only copy of a source that is gone. */
    private boolean isInConflict(Stay file) {
        return model.target.placesOf(file.path).anyMatch(this::isNotOursToReplace);
    }

    private boolean isBlocked(Stay file) {
        return model.target.places().stream()
                .anyMatch(place ->
                        TargetRules.collide(TargetRules.sourceOf(place), file.path) && isNotOursToReplace(place));
    }

    private boolean isNotOursToReplace(String place) {
        String source = TargetRules.sourceOf(place);
        return model.target.isForeign(place)
                || (world.hasTakenSources() && model.history.of(source).anyMatch(stay -> stay.until != Long.MAX_VALUE));
    }

    private void requireTidy() {
        if (world.has(PartsScenario.class)) {
            // A late request can begin a file again after its sender has discarded it, and then only PartRetention
            // helps.
            world.pass(Duration.ofDays(8));
        }
        world.receiver.sweep();
        for (String path : world.target.files().keySet()) {
            model.require(!nameOf(path).startsWith(".longshore-"), () -> "the temporary file " + path + " is left");
        }
        for (String path : world.source.files().keySet()) {
            model.require(
                    !path.contains("/.longshore-"), () -> "promise 13: " + path + " is left hidden in the source");
        }
    }
}
