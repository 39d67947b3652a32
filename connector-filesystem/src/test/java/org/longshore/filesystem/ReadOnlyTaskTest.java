package org.longshore.filesystem;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.longshore.config.Config;
import org.longshore.config.Settings;
import org.longshore.spi.Source;
import org.longshore.task.Task;

class ReadOnlyTaskTest {
    @Test
    void theRefusalNamesWritableOnlyWhereThatWouldHelp(@TempDir Path folder) {
        Settings settings = new Settings(
                Config.empty(folder.resolve("test.cfg")).parseOverlay("[T]\nDirectoryPathCSVs=root", "test"), "T");
        Source disk = new FileSystemConnector().open(settings);
        Source onlyRead =
                Reflection.newProxy(Source.class, (proxy, method, arguments) -> method.invoke(disk, arguments));

        assertThatThrownBy(() -> new Task(settings, disk, List.of()).confineForWriting("a"))
                .hasMessageContaining("set Writable=True");
        assertThatThrownBy(() -> new Task(settings, onlyRead, List.of()).confineForWriting("a"))
                .hasMessage("task T is read-only, because its storage is only read here");
    }
}
