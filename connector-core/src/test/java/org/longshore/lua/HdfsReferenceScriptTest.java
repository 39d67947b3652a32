package org.longshore.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.longshore.config.Config;
import org.longshore.config.Settings;
import org.longshore.task.Document;

class HdfsReferenceScriptTest {
    private static final String TARGET = "hdfs://localhost:8020/landing";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /srv/docs             | /srv/docs/a/b.txt              | /a/b.txt
            /srv/docs/            | /srv/docs/é 日本😀%1#?+*:.txt    | /é 日本😀%1#?+*:.txt
            /srv/docs             | /srv/docs/a\\b.txt             | /a\\b.txt
            /srv/docs             | /srv/docs2/b.txt               | /srv/docs2/b.txt
            /srv/docs             | /srv/Docs/b.txt                | /srv/Docs/b.txt
            /srv/a-b (1)%         | /srv/a-b (1)%/b.txt            | /b.txt
            "/srv/a,b"            | /srv/a,b/b.txt                 | /b.txt
            /                     | /srv/b.txt                     | /srv/b.txt
            ''                    | /srv/b.txt                     | /srv/b.txt
            /srv/docs, /var/logs  | /srv/docs/b.txt                | /docs/b.txt
            /srv/docs, /var/logs  | /var/logs/b.txt                | /logs/b.txt
            /eu/d,/us/d,/x/eu     | /eu/d/b.txt                    | /eu/d/b.txt
            /eu/d,/us/d,/x/eu     | /x/eu/d/b.txt                  | /x/eu/d/b.txt
            /srv/docs,/           | /srv/docs/b.txt                | /srv/docs/b.txt
            c:\\Docs\\            | C:\\docs\\É😀\\B.txt            | /É😀/B.txt
            ''                    | c:\\docs\\b.txt                | /C_/docs/b.txt
            C:/docs               | \\\\?\\C:\\docs\\b.txt         | /b.txt
            \\\\nas\\share        | \\\\nas\\share\\a\\b.txt       | /a/b.txt
            ''                    | \\\\nas\\share\\b.txt          | /nas/share/b.txt
            ''                    | \\\\?\\UNC\\nas\\share\\b.txt  | /nas/share/b.txt
            ''                    | hdfs://localhost:9000/in/b.txt | /in/b.txt
            /in                   | hdfs://localhost:9000//in/b    | /b
            hdfs://localhost/in   | hdfs://localhost:9000/in/b     | /b
            """)
    void mapsPaths(String folders, String path, String expected) throws IOException {
        assertThat(map("TargetUri=" + TARGET + "\nDirectoryPathCSVs=" + folders, path))
                .isEqualTo(TARGET + expected);
    }

    @Test
    void findsFoldersRelativeToTheConfigFile() throws IOException {
        assertThat(map("TargetUri=" + TARGET + "/\nDirectoryPathCSVs=./x/../in", folder + "/in/b.txt"))
                .isEqualTo(TARGET + "/b.txt");
    }

    @Test
    void takesSharedSettingsAndNumberedLists() throws IOException {
        assertThat(map("DirectoryPathCSVs0=/a\nDirectoryPathCSVs1=/x/b\n[Connector]\nTargetUri=" + TARGET, "/x/b/c"))
                .isEqualTo(TARGET + "/b/c");
    }

    @Test
    void saysWhereTheTargetIsMissing() {
        assertThatThrownBy(() -> map("DirectoryPathCSVs=/srv", "/srv/a"))
                .hasMessageContainingAll("hdfs-reference.lua:", "TargetUri is missing; add it under [Docs]");
    }

    private String map(String settings, String path) throws IOException {
        Config config = Config.read(Files.writeString(folder.resolve("a.cfg"), "[Docs]\n" + settings));
        Step script = new Step.Script(Path.of("../lua-scripts/hdfs-reference.lua"));
        return Pipeline.load(List.of(script), new Settings(config, "Docs"))
                .apply(new Document(path, List.of()), Pipeline.Event.ADD, path)
                .orElseThrow()
                .reference();
    }
}
