package org.longshore.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Location;
import org.longshore.state.State;

class LedgerTest {
    private static final Checksum CONTENT = Checksum.of(new byte[] {1});
    private static final Row.Claim SENDING = new Row.Claim("/out/a", "", null, Set.of(CONTENT), 0644);
    private static final Entry FILE = new Entry(
            new Location("/in/a"),
            Entry.Kind.FILE,
            1,
            0644,
            Instant.EPOCH,
            Instant.EPOCH,
            Instant.EPOCH,
            Instant.EPOCH,
            "v1");

    private final List<String> observed = new ArrayList<>();
    private State state;
    private Ledger ledger;

    @BeforeEach
    void open(@TempDir Path folder) {
        state = State.tryOpen(folder).orElseThrow();
        ledger = new Ledger(state.database(), "T", 1, List.of(new Ledger.Observer() {
            @Override
            public void sourceConsumed(String task, Location source, String reference) {
                observed.add("consumed " + reference);
            }

            @Override
            public void rowRemoved(String task, Location source) {
                observed.add("removed " + source.path());
            }
        }));
    }

    @AfterEach
    void close() {
        state.close();
    }

    @Test
    void aGlanceGivesEachFileItsOwnRowOrNone() {
        land();
        long id = ledger.rows().idOf("T", FILE.location()).orElseThrow();
        List<Entry> files = new ArrayList<>(
                Collections.nCopies(Rows.GLANCED_AT_ONCE - 1, FILE.shownAs(new Location("/in/new"), 1)));
        files.add(FILE);

        List<Rows.Glance> glances = ledger.rows().glance("T", files, "");
        assertThat(glances.subList(0, files.size() - 1)).containsOnlyNulls();
        assertThat(glances).last().isEqualTo(new Rows.Glance(id, true, false, false, 0, 0644));
        assertThat(ledger.rows().glance("T", List.of(FILE), "edited"))
                .containsExactly(new Rows.Glance(id, false, false, false, 0, 0644));

        ledger.archive(row());
        assertThat(ledger.rows().glance("T", List.of(FILE), ""))
                .containsExactly(new Rows.Glance(id, false, true, false, 0, 0644));
    }

    @Test
    void aSourceIsReleasedOnlyOnceItHasLanded() {
        Row pending = ledger.claim(FILE, null, SENDING);
        assertThatThrownBy(() -> ledger.release(pending)).hasMessage("/in/a cannot RELEASE while it is PENDING");
        assertThat(row().claim()).isEqualTo(SENDING);
    }

    @Test
    void aReleasedSourceGivesNoRightToReplaceAndItsCopyIsStillKnownAfterACrash() {
        land();
        ledger.release(row());
        assertThat(ledger.findOwner("/out/a")).isEmpty();

        ledger.vanished(row());

        List<Detached.Copy> copies = new ArrayList<>();
        new Detached(state.database(), "T").forEach(copies::add);
        assertThat(copies).containsExactly(new Detached.Copy("/out/a", FILE.location(), CONTENT));
        assertThat(observed).containsExactly("consumed /out/a", "removed /in/a");
    }

    @Test
    void restoreCanStillFindADeletedFile() {
        land();
        ledger.deleted(row());
        assertThat(ledger.find(FILE.location())).isEmpty();
        Landings.Landing last =
                new Landings(state.database(), "T").last(FILE.location(), null).orElseThrow();
        assertThat(last.kind()).isEqualTo(Landings.Kind.DELETED);
        assertThat(last.checksum()).isEqualTo(CONTENT);
    }

    @Test
    void aFileThatIsLeftOutOrWaitsRunAfterRunHasOneEvent() {
        land();
        for (int run = 0; run < 3; run++) {
            ledger.leaveOut(FILE, row(), Row.Cause.FILTER, "the filter");
            ledger.flush();
        }
        ledger.defer(FILE.location(), "it is open");
        ledger.defer(FILE.location(), "it is open");
        assertThat(new History(state.database()).of("T", FILE.location(), 10))
                .extracting(History.Event::kind)
                .containsExactly(History.Kind.LANDED, History.Kind.DROPPED, History.Kind.DEFERRED);
        assertThat(row().requireClaim().landed()).isEqualTo(CONTENT);
    }

    @Test
    void aClaimIsNeverTakenFromItsOwner() {
        land();
        ledger.reclaim(new Location("/in/b"), Row.Seen.of(FILE), SENDING);
        assertThat(ledger.findOwner("/out/a").orElseThrow().source()).isEqualTo(FILE.location());
        assertThat(ledger.find(new Location("/in/b"))).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theManualHasEachTransition(Transition transition) throws IOException {
        String from = transition.from().size() == Row.Status.values().length
                ? "any"
                : transition.from().stream().sorted().map(Row.Status::name).collect(Collectors.joining(", "));
        assertThat(Files.readString(Path.of("../docs/architecture.md")))
                .contains("| `" + transition + "` | " + from + " | " + transition.to() + " |");
    }

    private void land() {
        ledger.land(ledger.claim(FILE, null, SENDING), Row.Seen.of(FILE), SENDING.confirmed(CONTENT), 0644, "");
    }

    private Row row() {
        return ledger.find(FILE.location()).orElseThrow();
    }
}
