package org.longshore.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.longshore.tools.process.Launcher;

class LinksIT {
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> dead = new ArrayList<>();
        List<Path> pages = new ArrayList<>(manual());
        pages.add(Launcher.home().resolve("README.md"));
        pages.add(Launcher.home().resolve("CHANGELOG.md"));
        for (Path page : pages) {
            for (MatchResult link : LOCAL_LINK.matcher(prose(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                if (!Files.exists(target)
                        || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
                    dead.add(page.getFileName() + ": " + link.group());
                }
            }
        }
        assertThat(dead).isEmpty();
    }

    @Test
    void theIndexListsEveryPage() throws IOException {
        Path docs = Launcher.home().resolve("docs");
        assertThat(Page.read("docs/README.md").text())
                .contains(manual().stream()
                        .filter(page -> !page.equals(docs.resolve("README.md")))
                        .map(page -> "](" + docs.relativize(page) + ")")
                        .toList());
    }

    private static List<Path> manual() throws IOException {
        try (Stream<Path> files = Files.walk(Launcher.home().resolve("docs"))) {
            return files.filter(file -> file.toString().endsWith(".md")).toList();
        }
    }

    private static String prose(Path page) throws IOException {
        return Page.FENCE.matcher(Files.readString(page)).replaceAll("");
    }

    /** As GitHub makes them: a repeated heading gets a number. */
    private static List<String> anchors(Path page) throws IOException {
        Map<String, Integer> seen = new HashMap<>();
        List<String> anchors = new ArrayList<>();
        for (String heading :
                prose(page).lines().filter(line -> line.matches("#+ .*")).toList()) {
            String anchor = heading.toLowerCase(Locale.ROOT)
                    .replaceAll("^#+ |[^\\w -]", "")
                    .replace(' ', '-');
            int earlier = seen.merge(anchor, 1, Integer::sum) - 1;
            anchors.add(earlier == 0 ? anchor : anchor + "-" + earlier);
        }
        return anchors;
    }
}
