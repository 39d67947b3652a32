package org.longshore.filesystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.longshore.aci.status.WhyAction;
import org.longshore.runtime.probe.Probing;
import org.longshore.runtime.status.StatusReader;
import org.longshore.runtime.status.TaskStatus;
import org.longshore.runtime.status.TaskStatus.Phase;
import org.longshore.runtime.status.WhyAnswer;
import org.longshore.runtime.status.WhyResult;
import org.longshore.spi.Failure;
import org.longshore.wire.FetchResult;
import org.longshore.wire.xml.Identifier;

/** Why finds a file by whatever a person has to hand, and View gives its versions. */
class SearchTest extends WithRunningConnector {
    @Test
    void findsALandedFileByEachWayOfNamingIt() throws IOException {
        start();
        String file = connector.write("2026/q1/Cafe\u0301 orders.csv", "1").toString();
        connector.write("2026/other.txt", "2");
        connector.fetch("Synchronize");
        String composed = "Caf\u00e9 orders.csv";

        for (String text : List.of(
                composed,
                "CAF\u00c9 ORDERS.CSV",
                "*.csv",
                "orders",
                "q1",
                "q1/" + composed,
                " " + file + " ",
                "\"" + file + "\"",
                "\u201c" + composed + "\u201d",
                connector.in + "/2026/q1/",
                connector.out + "/2026/q1/" + composed,
                connector.out + "/2026/*/*.csv")) {
            assertThat(why(text).answers())
                    .as(text)
                    .extracting(WhyAnswer::source, WhyAnswer::status)
                    .containsExactly(tuple(file, "landed"));
        }
        assertThat(why("2026").answers()).hasSize(2);
        assertThat(why("nothing*").found()).isFalse();
    }

    @Test
    void aBareNameListsEveryFileOfThatNameAlsoNewAndDeletedOnes() throws IOException {
        start("IngestEnableDeletes=True");
        connector.write("a", "1");
        Path gone = connector.write("gone/a", "2");
        connector.fetch("Synchronize");
        Files.delete(gone);
        connector.fetch("Synchronize");
        connector.write("new/a", "3");

        assertThat(why("a").answers()).extracting(WhyAnswer::status).containsExactly("landed", "deleted", "waiting");
    }

    @Test
    void saysWhenThereAreMoreMatchesThanItLists() throws IOException {
        start();
        for (int i = 0; i < 101; i++) {
            connector.write("file-" + i, "");
        }

        assertThat(why("file-*").answers()).hasSize(100);
        assertThat(why("file-*").note()).get().asString().contains("Only 100");
    }

    @Test
    void theTargetPathOfAFailedOrFilteredFileLeadsToItsSource() throws IOException {
        start("DirectoryFileMatch=*.csv", "PathNoCrawlRegex=.*/old");
        connector.write("clash.csv", "ours");
        connector.write("note.txt", "1");
        connector.write("old/a.csv", "2");
        Files.writeString(connector.out.resolve("clash.csv"), "theirs");
        connector.fetch("Synchronize");

        assertThat(said(connector.out + "/clash.csv")).contains(connector.in + "/clash.csv failed");
        assertThat(said(connector.out + "/note.txt")).contains("DirectoryFileMatch=*.csv");
        assertThat(said(connector.out + "/old/a.csv")).contains("PathNoCrawlRegex=.*/old");
        assertThat(why(connector.out + "/*.*").answers())
                .extracting(WhyAnswer::status)
                .containsExactly("failed", "filtered");
    }

    @Test
    void aFileOnItsWayIsSaidToBe() throws IOException {
        start();
        connector.write("a", "1");
        List<String> said = new CopyOnWriteArrayList<>();
        connector.beforeCall = method -> {
            if (method.equals("insert")) {
                said.add(said("a"));
            }
        };
        connector.fetch("Synchronize");

        assertThat(said).singleElement().asString().contains("is being sent to " + connector.out + "/a");
    }

    @Test
    void aFileThatAnOutageHoldsUpIsSaidToBeAndHasNoCopyToCheck() throws IOException {
        start();
        connector.write("a", "1");
        List<List<String>> said = new CopyOnWriteArrayList<>();
        connector.beforeCall = method -> {
            if (method.equals("insert")) {
                said.add(why("a", "Check=true").answers().get(0).lines());
                if (said.size() == 1) {
                    throw Failure.unavailable("the target is switched off");
                }
            }
        };
        connector.fetch("Synchronize");

        assertThat(said.get(0)).noneMatch(line -> line.contains("held up"));
        assertThat(said.get(1))
                .contains("The run is held up. Waiting: the target is switched off")
                .endsWith("It has not landed, so there is no copy to check.");
    }

    @Test
    void aCheckOfAFormerNamePointsToTheNewOne() throws IOException {
        start();
        Path old = connector.write("old", "1");
        connector.fetch("Synchronize");
        Files.move(old, old.resolveSibling("new"));
        connector.fetch("Synchronize");

        assertThat(why(old.toString(), "Check=true").answers().get(0).lines())
                .endsWith("It has no copy under this name, so check it by its new one.");
    }

    @Test
    void bothEndsAreRunningWhileALargeFileIsOnItsWay() throws IOException {
        start("PartSize=100");
        connector.write("large", "x".repeat(1000));
        List<TaskStatus> seen = new CopyOnWriteArrayList<>();
        connector.beforePart = position -> {
            if (position == 3) {
                seen.addAll(new StatusReader(connector.service).tasks(Probing.PATIENT));
            }
        };
        connector.fetch("Synchronize");

        assertThat(seen).extracting(TaskStatus::phase).containsExactly(Phase.RUNNING, Phase.RUNNING);
        assertThat(seen.get(0).work().orElseThrow().progress().sending()).isEqualTo(300);
        assertThat(new StatusReader(connector.service).tasks(Probing.PATIENT))
                .extracting(TaskStatus::phase)
                .containsExactly(Phase.IDLE, Phase.IDLE);
    }

    @Test
    void landedSaysThatTheTargetWasNotAskedAndACheckAsksIt() throws IOException {
        start();
        connector.write("a", "1");
        connector.fetch("Synchronize");
        assertThat(said("a")).contains("the target was not asked");
        assertThat(why("a", "Check=true").answers().get(0).status()).isEqualTo("verified");

        Files.writeString(connector.out.resolve("a"), "22");

        assertThat(why("a", "Check=true").answers().get(0).status()).isEqualTo("lost");
        assertThat(said("a")).contains("was altered");
        assertThat(connector.status().undone().lost()).isEqualTo(1);
    }

    @Test
    void eachVersionCanBeReadAtEitherEndWithTheRoleOfView() throws IOException {
        start();
        for (String content : List.of("1", "22", "333")) {
            connector.write("a", content);
            connector.fetch("Synchronize");
        }
        Files.delete(connector.in.resolve("a"));
        List<String> read = new ArrayList<>();
        for (WhyAnswer.Earlier version : why("a").answers().get(0).versions()) {
            read.add(connector.text("View", identifier("T", connector.in.resolve("a")), "Version=" + version.at()));
            read.add(connector.text("View", identifier("Out", connector.out.resolve("a")), "Version=" + version.at()));
        }
        read.add(connector.text("View", identifier("T", connector.in.resolve("a")), "Version=Last"));

        assertThat(read).containsExactly("1", "1", "22", "22", "333");
    }

    @Test
    void aSenderGivesOutNoVersionThatOthersWrote() throws IOException {
        start("IngestOverwrite=True");
        Files.writeString(connector.out.resolve("a"), "someone's secret");
        Path file = connector.write("a", "ours");
        connector.fetch("Synchronize");
        Instant at = why("a").answers().get(0).versions().get(0).at();

        assertThatThrownBy(() -> connector.call("View", identifier("T", file), "Version=" + at))
                .hasMessageContaining("did not come from");
    }

    @Test
    void aFolderComesInPagesThatMissAndRepeatNothing() throws IOException {
        start();
        List<String> names = List.of(" ", "a", "b ", "c", "d", "\uff5e", "\ud83d\ude00");
        for (String name : names) {
            connector.write(name, "");
        }
        List<String> listed = new ArrayList<>();
        for (List<FetchResult.Child> page = page("AfterIdentifier=");
                !page.isEmpty();
                page = page("AfterIdentifier=" + page.get(page.size() - 1).identifier())) {
            assertThat(page).hasSizeLessThanOrEqualTo(2);
            page.forEach(child -> listed.add(child.name()));
        }

        assertThat(listed).containsExactlyInAnyOrderElementsOf(names);
        assertThat(page("NameContains=D")).extracting(FetchResult.Child::name).containsExactly("d");
    }

    private List<FetchResult.Child> page(String parameter) {
        return connector
                .fetch(
                        "Identifiers",
                        "Parent" + identifier("T", connector.in).replaceFirst("=", "s="),
                        "PageSize=2",
                        parameter)
                .listings()
                .get(0)
                .entries();
    }

    private static String identifier(String task, Path file) {
        return "Identifier=" + new Identifier("File", task, file.toString(), Map.of()).encode();
    }

    private WhyResult why(String text, String... more) {
        return WhyAction.read(connector.data("Why", ObjectArrays.concat("Path=" + text, more)));
    }

    private String said(String text) {
        return String.join(" ", why(text).answers().get(0).lines());
    }
}
