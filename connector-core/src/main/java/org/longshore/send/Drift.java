package org.longshore.send;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.longshore.lua.LuaSettings;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.state.Digests;
import org.longshore.state.Landings;
import org.longshore.wire.Handshake;

/** Before a run lands anything: finds out whether the ledger is still of this target as it is now, and reconciles the two if not. */
record Drift(Run run, RemoteTarget remote, TargetStamp stamp) {
    /** {@code mapping} is the digest of the task's scripts. */
    void reconcile(String mapping) {
        Landings landings = new Landings(run.database(), run.key());
        Optional<String> cause = cause();
        boolean ledgerIsOlder = stamp.finding() == TargetStamp.Finding.OLDER_LEDGER;
        if (cause.isPresent()) {
            Reconciler reconciler = new Reconciler(run, ledgerIsOlder);
            if (ledgerIsOlder) {
                // The target's memory of those runs may not reach back far enough.
                landings.markIncomplete();
                remote.transport().receipts(run.origin().sender(), stamp.lastRun(), past -> reconciler.recover(past, mapping));
            } else {
                new Digests(run.database()).forgetKept(run.key());
            }
            reconciler.compareAll();
            run.note(cause.get() + ", so the ledger was compared with it, and what differs is offered again");
        }
        if (stamp.isMissing() && !landings.knows(Location.TOP) && holdsFilesAlready()) {
            landings.markIncomplete();
        }
        // Only now, so that a run which is cut off leaves the finding for the next.
        if (!run.options().dryRun() && (cause.isPresent() || stamp.isMissing())) {
            run.ledger()
                    .anyReference(run.key())
                    .filter(run.handshake()::holds)
                    .or(() -> cause.map(any -> run.handshake().rootReferences().get(0)))
                    .ifPresent(stamp::advance);
        }
    }

    private Optional<String> cause() {
        if (stamp.finding() == TargetStamp.Finding.OLDER_LEDGER) {
            return Optional.of(
                    "the target has had later runs than this ledger knows of, as when the state folder is put back from a backup");
        }
        if (hasLostARoot()) {
            return Optional.of(
                    "the target's roots have changed to " + run.handshake().roots());
        }
        return stamp.finding() == TargetStamp.Finding.OTHER_TARGET
                ? Optional.of("this is a new target, or one that has been emptied or put back from a backup")
                : Optional.empty();
    }

    /** Roots that this task has sent nothing to may come and go. */
    private boolean hasLostARoot() {
        return Synchronizer.lastHandshake(run.task(), run.database()).stream()
                .flatMap(last -> last.rootReferences().stream())
                .anyMatch(root -> !run.handshake().holds(root) && run.ledger().hasClaimsBelow(run.key(), root));
    }

    /** As after the state folder was lost. Restore must then look beyond the ledger. */
    private boolean holdsFilesAlready() {
        Handshake handshake = run.handshake();
        List<String> folders = run.task()
                .settings()
                .find(LuaSettings.TARGET_URI)
                .filter(handshake::holds)
                .map(folder -> List.of(handshake.resolve(folder)))
                .orElseGet(handshake::rootReferences);
        Consumer<String> stopAtTheFirst = file -> {
            throw new Control.Stopped();
        };
        try {
            folders.forEach(folder -> remote.list(folder, stopAtTheFirst, problem -> {}));
            return false;
        } catch (Control.Stopped foundOne) {
            return true;
        } catch (Failure failure) {
            if (failure.fault() == Fault.UNAVAILABLE) {
                throw failure;
            }
            // A sender need not have been granted List, and then it is not known.
            return true;
        }
    }
}
