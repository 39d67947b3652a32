package org.longshore.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.plan.Samples.ARCHIVE;
import static org.longshore.plan.Samples.CONSUMING;
import static org.longshore.plan.Samples.MIRROR;
import static org.longshore.plan.Samples.NOW;
import static org.longshore.plan.Samples.OVERWRITING;
import static org.longshore.plan.Samples.SETTLED;
import static org.longshore.plan.Samples.file;
import static org.longshore.plan.Samples.row;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.longshore.ledger.Row;
import org.longshore.spi.Entry;
import org.longshore.spi.Location;
import org.longshore.spi.Namespace;

/** What becomes of a file that has left the source, of its reference, and of a root that has lost many. */
class DepartureTest {
    private static final Row LANDED = row(Row.Status.LANDED, SETTLED);
    private static final Location ROOT = new Location("/in");

    @Test
    void onlyAMirrorDeletes() {
        assertThat(Departure.decide(LANDED, false, false, MIRROR)).isEqualTo(Departure.DELETE);
        assertThat(Departure.decide(LANDED, false, false, ARCHIVE)).isEqualTo(Departure.ARCHIVE);
        assertThat(Departure.decide(LANDED, false, false, CONSUMING)).isEqualTo(Departure.CONSUME);
    }

    @Test
    void aFileThatIsFilteredOutOrDroppedByAScriptIsNotDeleted() {
        assertThat(Departure.decide(LANDED, true, false, MIRROR)).isEqualTo(Departure.NONE);
        assertThat(Departure.decide(row(Row.Status.DROPPED, SETTLED), false, false, MIRROR))
                .isEqualTo(Departure.NONE);
    }

    @Test
    void nothingIsConcludedFromARootThatCannotBeRead() {
        assertThat(Departure.decide(LANDED, false, true, ARCHIVE)).isEqualTo(Departure.NONE);
        assertThat(Departure.decide(row(Row.Status.FAILED, null), false, true, MIRROR))
                .isEqualTo(Departure.NONE);
        assertThat(Departure.decide(row(Row.Status.FAILED, null), false, false, MIRROR))
                .isEqualTo(Departure.FORGET);
    }

    @Test
    void anArchivedCopyGivesWayOnlyToItsOwnFileOrToOverwrite() {
        Row gone = row(Row.Status.GONE, SETTLED);
        Entry other = file("v9", NOW, 8);
        assertThat(Ownership.decide("T", file("renamed"), gone, true, ARCHIVE)).isEqualTo(Ownership.RENAMED);
        assertThat(Ownership.decide("T", other, gone, true, ARCHIVE)).isEqualTo(Ownership.CONFLICT_WITH_ARCHIVED);
        assertThat(Ownership.decide("T", other, gone, true, OVERWRITING)).isEqualTo(Ownership.RETIRED);
    }

    @Test
    void aReferenceHasOneOwnerForAsLongAsThatIsInTheConfig() {
        assertThat(Ownership.decide("T", file("v1"), LANDED, true, OVERWRITING)).isEqualTo(Ownership.CONFLICT);
        assertThat(Ownership.decide("U", file("v1"), row(Row.Status.GONE, SETTLED), true, ARCHIVE))
                .isEqualTo(Ownership.CONFLICT);
        assertThat(Ownership.decide("U", file("v1"), LANDED, false, ARCHIVE)).isEqualTo(Ownership.ABANDONED);
    }

    @ParameterizedTest
    @CsvSource({
        "10, 11, , ",
        "11, 22, , ",
        "11, 21, , more than 50% of its 21 files",
        "4, 4, , ",
        "5, 5, , more than 50% of its 5 files",
        "8, 100, 8, still lacks",
        "7, 100, 8, ",
        "11, 100, 50, still lacks"
    })
    void theGuardHoldsALossThatIsLargeOrWasHeldBefore(long missing, long landed, Long heldBefore, String reason) {
        Optional<String> held = guard(new DeletionGuard.Root(ROOT, false, null, missing, landed, heldBefore));
        if (reason == null) {
            assertThat(held).isEmpty();
        } else {
            assertThat(held.orElseThrow()).contains(reason);
        }
    }

    @Test
    void theGuardHoldsEvenOneDeleteOfAShareThatLooksUnmounted() {
        assertThat(guard(new DeletionGuard.Root(ROOT, true, null, 1, 1, null)).orElseThrow())
                .contains("is empty");
        assertThat(guard(new DeletionGuard.Root(ROOT, false, ROOT.child("nas"), 1, 500, null))
                        .orElseThrow())
                .startsWith("has /in/nas, which is no longer the folder");
    }

    private static Optional<String> guard(DeletionGuard.Root root) {
        return DeletionGuard.reasonToHold(root, new Namespace("", List.of(ROOT), false), MIRROR);
    }
}
