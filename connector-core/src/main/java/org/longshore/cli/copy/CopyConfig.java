package org.longshore.cli.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.longshore.config.Config;
import org.longshore.config.Value;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;

/** The config of one {@code copy}: a single task, and its lines. A later line for a key replaces an earlier one. */
public record CopyConfig(String task, List<Assignment> lines) {
    public CopyConfig with(List<Assignment> more) {
        List<Assignment> all = new ArrayList<>(lines);
        for (Assignment line : more) {
            all.removeIf(line::replaces);
            all.add(line);
        }
        return new CopyConfig(task, all);
    }

    /** As if it were a file in the working folder, where relative paths then start. */
    public Config toConfig() {
        return toConfig(Path.of("copy").toAbsolutePath());
    }

    /** As if it were that file. */
    public Config toConfig(Path file) {
        Config config = Config.empty(file);
        config = config.with("FetchTasks", new Value("0", task, "copy", config.folder()));
        for (Assignment line : lines) {
            config = config.with(sectionOf(line), new Value(line.key(), line.text(), line.origin(), config.folder()));
        }
        return config;
    }

    private String sectionOf(Assignment line) {
        return line.section().isEmpty() ? task : line.section();
    }

    /** It replaces no other file. Only its owner can read it, since a setting may be a secret. */
    public void save(Path file) {
        Map<String, List<String>> sections = new LinkedHashMap<>();
        sections.put("FetchTasks", List.of("0=" + task));
        lines.forEach(line -> sections.computeIfAbsent(sectionOf(line), name -> new ArrayList<>())
                .add(line.toLine()));
        StringBuilder text = new StringBuilder("""
                // Written by longshore copy, whose ledger it shares. Every command takes this file, as in:
                //   longshore serve FILE, longshore verify FILE, longshore restore FILE PATH --to DIR
                // The ledger knows the task by its name, so keep that.
                """);
        sections.forEach((name, own) -> text.append("\n[" + name + "]\n" + String.join("\n", own) + "\n"));
        try {
            if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
                Files.writeString(Files.createFile(file, LocalFiles.withMode(0600)), text);
            } else if (!Arrays.equals(Files.readAllBytes(file), text.toString().getBytes(UTF_8))) {
                throw Failure.invalid(
                        file + " exists, and differs from what --save would write; remove it, or choose another name");
            }
        } catch (IOException e) {
            throw Failure.invalid(Failure.of("write " + file, e).getMessage());
        }
    }
}
