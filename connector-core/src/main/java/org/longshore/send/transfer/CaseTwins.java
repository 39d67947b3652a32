package org.longshore.send.transfer;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.longshore.ledger.Row;
import org.longshore.ledger.Rows;
import org.longshore.spi.Fault;
import org.longshore.wire.Outcome;

/**
 * A target may ignore letter case, as a Windows share does. A file whose name has changed only in case then adopts its old
 * copy, and to delete the old name would take the only one away.
 *
 * @param leaving the references that are to be deleted together, none of which needs its copy
 */
record CaseTwins(Rows rows, Target target, Set<String> leaving) {
    /** Whether the claim's copy is also that of a reference which is spelled in another case. */
    boolean isShared(Row.Claim claim) {
        List<String> claimed = rows.spellingsOf(claim.reference());
        return claimed.stream()
                .filter(other -> !leaving.contains(other))
                .filter(other -> rows.owner(other)
                        .filter(twin ->
                                !Collections.disjoint(twin.requireClaim().sent(), claim.sent()))
                        .isPresent())
                .anyMatch(twin -> thirdSpelling(claim.reference(), twin, claimed)
                        .map(third -> isThere(third, claim))
                        .orElse(true));
    }

    /** One that nothing has landed under. It differs close to where the two do, since a folder may ignore case and its packs not. */
    private Optional<String> thirdSpelling(String reference, String twin, List<String> claimed) {
        int difference = Arrays.mismatch(reference.toCharArray(), twin.toCharArray());
        return IntStream.range(0, reference.length())
                .boxed()
                .sorted(Comparator.comparing(at -> Math.abs(at - difference)))
                .map(at -> withOtherCase(reference, at))
                .filter(third -> !third.equals(reference) && !claimed.contains(third))
                .filter(target.handshake()::holds)
                .findFirst();
    }

    private static String withOtherCase(String text, int at) {
        char[] letters = text.toCharArray();
        char upper = Character.toUpperCase(letters[at]);
        letters[at] = upper == letters[at] ? Character.toLowerCase(upper) : upper;
        return new String(letters);
    }

    private boolean isThere(String reference, Row.Claim claim) {
        long size = claim.sent().iterator().next().length();
        Outcome found = target.statUnlessOutage(List.of(reference), size).get(0);
        return !(found instanceof Outcome.Failed failed && failed.fault() == Fault.NOT_FOUND);
    }
}
