package org.longshore.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.longshore.tools.process.Launcher;

class LinksIT {
    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        assertThat(Links.deadIn(Launcher.home())).isEmpty();
    }

    @Test
    void theIndexListsEveryPage() throws IOException {
        Path docs = Launcher.home().resolve("docs");
        assertThat(Page.read("docs/README.md").text())
                .contains(Links.pagesIn(docs).stream()
                        .filter(page -> !page.equals(docs.resolve("README.md")))
                        .map(page -> "](" + docs.relativize(page) + ")")
                        .toList());
    }
}
