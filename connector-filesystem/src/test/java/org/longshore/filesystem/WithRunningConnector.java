package org.longshore.filesystem;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a folder, and closes the connector that it starts there. */
abstract class WithRunningConnector {
    RunningConnector connector;
    private Path folder;

    @BeforeEach
    void takeFolder(@TempDir Path temporary) throws IOException {
        folder = temporary.toRealPath();
    }

    void start(String... lines) throws IOException {
        connector = new RunningConnector(folder, lines);
    }

    @AfterEach
    void close() {
        connector.close();
    }
}
