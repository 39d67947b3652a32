package org.longshore.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.plan.Samples.ONE;
import static org.longshore.plan.Samples.SETTLED;
import static org.longshore.plan.Samples.TWO;
import static org.longshore.plan.Samples.row;

import org.junit.jupiter.api.Test;
import org.longshore.ledger.Row;
import org.longshore.wire.Stamp;

class DriftTest {
    @Test
    void theStampSaysWhichEndIsBehind() {
        Stamp five = new Stamp(5, 5);
        assertThat(Drift.between(5, five, five)).isEqualTo(Drift.NONE);
        assertThat(Drift.between(5, five, new Stamp(6, 0))).isEqualTo(Drift.OLDER_LEDGER);
        assertThat(Drift.between(5, five, new Stamp(0, 5))).isEqualTo(Drift.OTHER_TARGET);
    }

    @Test
    void aLostAnswerOrALostStateAtTheTargetIsNoDrift() {
        Stamp five = new Stamp(5, 5);
        assertThat(Drift.between(6, five, new Stamp(6, 6))).isEqualTo(Drift.NONE);
        assertThat(Drift.between(6, five, five)).isEqualTo(Drift.NONE);
        assertThat(Drift.between(5, five, new Stamp(5, 0))).isEqualTo(Drift.NONE);
    }

    @Test
    void otherContentIsOursOnlyIfTheLedgerIsOlder() {
        Row row = row(Row.Status.LANDED, SETTLED);
        assertThat(Drift.OTHER_TARGET.correct(row, ONE)).isEmpty();
        assertThat(Drift.OTHER_TARGET.correct(row, TWO)).contains(SETTLED.doubted());
        assertThat(Drift.OLDER_LEDGER.correct(row, TWO).orElseThrow().sent()).containsExactly(TWO);
    }

    @Test
    void aLostCopyThatCannotBeSentAgainIsStillExpected() {
        assertThat(Drift.OTHER_TARGET.correct(row(Row.Status.GONE, SETTLED), null))
                .isEmpty();
    }
}
