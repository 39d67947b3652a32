package org.longshore.audit;

import java.util.List;
import java.util.Optional;
import org.longshore.feature.Features;
import org.longshore.ledger.Detached;
import org.longshore.ledger.Landings;
import org.longshore.ledger.Losses;
import org.longshore.ledger.Rows;
import org.longshore.scan.Bundles;
import org.longshore.send.hook.Auditor;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.state.Database;
import org.longshore.task.Task;
import org.longshore.wire.Outcome;
import org.longshore.wire.Transport;

/** Asks the target about the copy of one file, and records a loss as verify would. */
public record CopyCheck(Task task, Database database, Transport.Factory transports) {
    /** {@code status} is {@code verified}, {@code lost} or, if nothing is known, empty text. */
    public record Result(String status, String sentence) {}

    /** Of a file that lands in several copies, such as a followed log, it checks the latest. */
    public Result check(Location file) {
        Auditor auditor = Features.ALL.auditor(task, database);
        Location source = auditor.standingOf(file)
                .map(Auditor.Standing::reference)
                .flatMap(new Detached(database, task.key())::find)
                .map(Detached.Copy::source)
                .orElseGet(() -> Bundles.of(Features.ALL.view(task, database, new Control()))
                        .placeOf(file));
        Landings landings = new Landings(database, task.key());
        Optional<Landings.Landing> last = landings.last(source, null);
        Landings.Landing landing =
                last.filter(found -> found.kind() == Landings.Kind.LANDED).orElse(null);
        if (landing == null && Features.ALL.unpacks(task.settings(), file)) {
            return new Result("", "The target was not asked. Ask about one of its files, or run verify.");
        }
        if (landing == null) {
            return new Result("", whyNoCopy(last));
        }
        Outcome outcome;
        try (Transport target = transports.open(task)) {
            outcome = target.stat(
                            List.of(landing.reference()), landing.checksum().length(), false)
                    .get(0);
        } catch (Failure failure) {
            return unknown(failure.getMessage());
        }
        if (outcome instanceof Outcome.Failed failed && failed.fault() != Fault.NOT_FOUND) {
            return unknown(failed.message());
        }
        Losses losses = new Losses(database, task.key());
        if (outcome instanceof Outcome.Landed copy && copy.checksum().equals(landing.checksum())) {
            ifWritable(() -> losses.remove(landing.reference(), false));
            return losses.find(landing.reference()).isPresent() && !database.isReadOnly()
                    ? new Result("", "The target gives the right checksum, but verify --deep has read other bytes.")
                    : new Result("verified", "The target was asked just now, and has the content that landed.");
        }
        boolean beingReplaced =
                (outcome instanceof Outcome.Landed newer && auditor.hasSent(landing.reference(), newer.checksum()))
                        || !landings.last(source, null).equals(Optional.of(landing))
                        || new Rows(database)
                                .owner(landing.reference())
                                .filter(row -> row.requireClaim().sent().size() > 1)
                                .isPresent();
        if (beingReplaced) {
            return unknown("newer content has been sent there");
        }
        String reason = "its copy at " + landing.reference()
                + (outcome instanceof Outcome.Landed ? " was altered" : " is missing");
        ifWritable(() -> losses.add(
                landing.reference(),
                source,
                reason + "; verify --repair sends it again if its source is there",
                false));
        return new Result("lost", "The target was asked just now, and " + reason + ".");
    }

    private static String whyNoCopy(Optional<Landings.Landing> last) {
        if (last.isEmpty()) {
            return "It has not landed, so there is no copy to check.";
        }
        return last.get().kind() == Landings.Kind.RENAMED
                ? "It has no copy under this name, so check it by its new one."
                : "No copy of it should be at the target, so there is none to check.";
    }

    private static Result unknown(String why) {
        return new Result("", "Its copy could not be checked: " + why);
    }

    /** A command beside a connector that is not serving only reads the state. */
    private void ifWritable(Runnable change) {
        if (!database.isReadOnly()) {
            change.run();
        }
    }
}
