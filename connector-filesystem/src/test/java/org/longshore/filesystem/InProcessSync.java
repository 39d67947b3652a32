package org.longshore.filesystem;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fresh pair of folders. */
abstract class InProcessSync {
    TwoFolders site;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        site = new TwoFolders(folder.toRealPath());
    }

    @AfterEach
    void close() {
        site.close();
    }
}
