package org.longshore.e2e.manual;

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

/** The links of the manual, in a checkout or in an unpacked archive. */
public final class Links {
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

    private Links() {}

    /** Returns each link that leads to no file, or to no heading. */
    public static List<String> deadIn(Path home) throws IOException {
        List<Path> pages = new ArrayList<>(pagesIn(home.resolve("docs")));
        pages.add(home.resolve("README.md"));
        pages.add(home.resolve("CHANGELOG.md"));
        List<String> dead = new ArrayList<>();
        for (Path page : pages) {
            for (MatchResult link : LOCAL_LINK.matcher(prose(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                if (!Files.exists(target)
                        || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
                    dead.add(page.getFileName() + ": " + link.group());
                }
            }
        }
        return dead;
    }

    static List<Path> pagesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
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
