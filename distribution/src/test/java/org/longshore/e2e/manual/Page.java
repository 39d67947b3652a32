package org.longshore.e2e.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.longshore.tools.process.Launcher;

/** The text of a page of the manual. */
record Page(String text) {
    static final Pattern FENCE = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```$");

    record Block(String language, String text) {}

    static Page read(String name) throws IOException {
        return new Page(Files.readString(Launcher.home().resolve(name)));
    }

    /** Puts something of the test's own in the place of an example, which must be there. */
    Page with(String example, Object replacement) {
        if (!text.contains(example)) {
            throw new AssertionError("The page no longer has " + example);
        }
        return new Page(text.replace(example, replacement.toString()));
    }

    /** The same for a port, which another port's digits may hold. */
    Page withPort(int example, int port) {
        return new Page(with("" + example, example).text.replaceAll("\\b" + example + "\\b", "" + port));
    }

    /** The page without the section that has this heading, and without all that follows it. */
    Page upTo(String heading) {
        return new Page(text.substring(0, with(heading, heading).text.indexOf(heading)));
    }

    /** The page with commands before it, which set up what it takes for granted. */
    Page after(String commands) {
        return new Page("```sh\n" + commands + "```\n" + text);
    }

    List<Block> blocks() {
        return FENCE.matcher(text)
                .results()
                .map(block -> new Block(block.group(1), block.group(2)))
                .toList();
    }

    List<String> blocks(String language) {
        return blocks().stream()
                .filter(block -> block.language().equals(language))
                .map(Block::text)
                .toList();
    }
}
