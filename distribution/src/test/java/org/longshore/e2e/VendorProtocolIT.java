package org.longshore.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.longshore.e2e.harness.Pair;
import org.longshore.e2e.harness.Reply;

/** What the vendor's schema has is honoured or refused, and never dropped. */
class VendorProtocolIT {
    @Test
    void getVersionHasTheAciVersion() {
        assertThat(Pair.DISK.action("GetVersion").text("//*[local-name()='aciversion']"))
                .matches("[0-9]+\\.[0-9]+.*");
    }

    @Test
    void successesAreListedBeforeFailuresAndADeleteHasNoIngestCounts() {
        String id = Pair.insert(Pair.DISK, "listed-first", "x");

        Pair.fetch(Pair.DISK, "Delete", "Identifiers=" + Pair.id("Open", "../outside") + "," + id)
                .assertHas("name(//tasks/*[1])", "success")
                .assertHas("name(//tasks/*[2])", "failed")
                .assertHas("count(//@ingestdeleted)", "0");
    }

    // The script of the task Open holds the text 'By'.
    @ParameterizedTest
    @CsvSource({"by=me, cannot set by", "PathRegEx=.*\\.pdf, filter", "DirectoryFileMatch=*.csv;*.txt, commas"})
    void aParameterThatWouldBeDroppedIsRefused(String parameter, String why) {
        assertThat(Pair.fetch(Pair.DISK, "Identifiers", "ConfigSection=Browse", parameter)
                        .error())
                .contains(why);
    }

    @Test
    void aParameterThatIsNobodysSettingIsIgnored() {
        Pair.fetch(Pair.DISK, "Collect", xml(item("ignored", "")), "Destination=collected/x", "ActionID=7", "_=1")
                .assertHas("//@collected", "1");
    }

    @Test
    void collectTakesEachDocumentsDestinationAndFilename() {
        Path folder = Pair.SITE.path("collected/each");

        Pair.fetch(
                        Pair.DISK,
                        "Collect",
                        xml(
                                item("one", "destination='collected/each/&lt;DOC:By>' filename='1.txt'"),
                                item("two", "filename='2.txt'"),
                                item("three", "destination='collected/each/own'")),
                        "Destination=collected/each/shared")
                .assertHas("//@collected", "3");

        assertThat(folder.resolve("lua/1.txt")).hasContent("one");
        assertThat(folder.resolve("shared/2.txt")).hasContent("two");
        assertThat(folder.resolve("shared/2.txt.idx")).exists();
        assertThat(folder.resolve("own")).isDirectoryContaining("glob:**_three");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        destination='open'                                     | CollectDirectories
        destination='collected/bad' filename='../up'           | one name
        destination='collected/bad' filename='.longshore-a'    | own files
        destination='collected/bad' filename='taken'           | already there
        destination='collected/bad' filename='index'           | already there
        """)
    void collectStaysInItsFoldersAndReplacesNothing(String attributes, String why) {
        Path taken = Pair.SITE.write("collected/bad/taken", "mine");
        Pair.SITE.write("collected/bad/index.idx", "mine");

        assertThat(Pair.fetch(Pair.DISK, "Collect", xml(item("refused", attributes)))
                        .failure())
                .contains(why);
        assertThat(taken).hasContent("mine");
        assertThat(taken.getParent().toFile().list()).containsOnly("taken", "index.idx");
    }

    @Test
    void aDocumentWithNowhereToGoRefusesTheCollect() {
        Reply named = Pair.fetch(Pair.DISK, "Collect", xml(item("nowhere", "filename='a'")));
        Reply mixed =
                Pair.fetch(Pair.DISK, "Collect", xml(item("here", "destination='collected'"), item("nowhere", "")));

        assertThat(named.error()).contains("destination");
        assertThat(mixed.error()).contains("destination");
    }

    @Test
    void aListingsOwnFiltersPassOnToItsCollect() {
        Pair.insert(Pair.DISK, "listing/a", "x");

        Pair.fetch(
                        Pair.DISK,
                        "Identifiers",
                        "ConfigSection=Open",
                        "ParentIdentifiers=" + Pair.id("Open", "listing"),
                        "MaxDepth=2",
                        "FilterTypes=File",
                        "IdentifiersAction=Collect",
                        "Destination=collected/listing")
                .assertHas("//@collected", "1");
    }

    private static String item(String name, String attributes) {
        return "<identifier value='%s' %s/>"
                .formatted(Pair.insert(Pair.DISK, "per-document/" + name, name), attributes);
    }

    private static String xml(String... items) {
        return "IdentifiersXML=<IdentifiersXML>" + String.join("", items) + "</IdentifiersXML>";
    }
}
