package org.longshore.send;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.state.Detached;
import org.longshore.state.Landings;
import org.longshore.state.Ledger;
import org.longshore.state.Row;
import org.longshore.wire.Outcome;
import org.longshore.wire.PastReceipt;

/** Compares every claim of a ledger with the target, when the two may have drifted apart. What differs is offered again. */
final class Reconciler {
    private static final int BATCH = 200;

    private final Run run;
    private final Ledger ledger;
    private final boolean ledgerIsOlder;
    private final List<Row> batch = new ArrayList<>();

    /** With an older ledger, other content at a claimed reference is taken for what our own later runs have landed. */
    Reconciler(Run run, boolean ledgerIsOlder) {
        this.run = run;
        this.ledgerIsOlder = ledgerIsOlder;
        ledger = run.ledger();
    }

    /** Enters a landing that the ledger may have lost. */
    void recover(PastReceipt past, String mapping) {
        run.books().eventually(() -> {
            Landings landings = new Landings(run.database(), run.key());
            if (landings.last(past.source(), null)
                    .filter(last -> last.checksum().equals(past.checksum())
                            && last.reference().equals(past.reference()))
                    .isEmpty()) {
                landings.landed(
                        past.source(), past.time(), past.reference(), past.checksum(), past.mode(), past.modified());
            }
            if (past.consumed()) {
                new Detached(run.database(), run.key())
                        .add(new Detached.Copy(past.reference(), past.source(), past.checksum()));
            } else if (ledger.owner(past.reference()).isEmpty()) {
                Row.Claim claim =
                        new Row.Claim(past.reference(), mapping, null, Set.of(past.checksum()), Row.Claim.ANY_MODE);
                Row.Seen seen = new Row.Seen("", past.checksum().length(), past.modified(), 0, null);
                ledger.save(new Row(run.key(), past.source(), Row.Status.PENDING, seen, claim, Row.Trouble.NONE));
            }
        });
    }

    void compareAll() {
        run.books().flush();
        run.report().activity("Comparing the ledger with the target");

        ledger.forEach(run.key(), row -> {
            Row.Claim claim = row.claim();
            if (claim != null && run.handshake().holds(claim.reference())) {

                batch.add(row);
            } else if (claim != null) {
                run.books().eventually(() -> correct(row, null));
            }
            if (batch.size() == BATCH) {
                compare();
            }
        });
        compare();
        run.books().flush();
        ledger.retry(run.key(), Location.TOP);
        run.report().activity("");
    }

    private void compare() {
        if (batch.isEmpty()) {
            return;
        }
        run.control().checkpoint();
        Iterator<Outcome> present = run.target()
                .stat(
                        batch.stream()
                                .map(row -> CopyRemoval.claimOf(row).reference())
                                .toList(),
                        batch.stream().mapToLong(row -> row.seen().size()).sum(),
                        false)
                .iterator();
        for (Row row : batch) {
            Outcome outcome = present.next();
            if (outcome instanceof Outcome.Failed failed && failed.fault() == Fault.UNAVAILABLE) {
                throw failed.failure();
            }
            run.books().eventually(() -> correct(row, outcome instanceof Outcome.Landed copy ? copy.checksum() : null));
        }
        batch.clear();
    }

    private void correct(Row row, @Nullable Checksum there) {
        Row.Claim claim = CopyRemoval.claimOf(row);
        boolean isOurs = there != null && (ledgerIsOlder || claim.sent().contains(there));
        // The copy of a file that has left the source cannot be sent again, so verify must go on missing it.
        if ((there != null && there.equals(claim.landed())) || (row.status() == Row.Status.GONE && !isOurs)) {
            return;
        }
        Row.Claim corrected =
                there != null && isOurs ? claim.confirmed(there).withMode(Row.Claim.ANY_MODE) : claim.doubted();
        ledger.save(row.with(row.status() == Row.Status.LANDED ? Row.Status.PENDING : row.status(), corrected)
                .with(row.seen().outdated()));
    }
}
