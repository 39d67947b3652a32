package org.longshore.state;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.longshore.spi.LocalFiles;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * Keeps SQLite's native library in the launcher's cache. The driver would unpack it at every start, which is slow, and
 * every process that is killed would leave its copy in the temporary folder.
 */
public final class SqliteLibrary {
    private SqliteLibrary() {}

    /** Loads the driver ahead of its first use. Logging must be set up first. */
    public static void load() {
        try {
            locate();
            SQLiteJDBCLoader.initialize();
            var unused = new SQLiteConfig();
        } catch (Exception reportedWhenTheStateIsOpened) {
            // The driver tries again then.
        }
    }

    /** The launcher names a private folder that belongs to these very jars. */
    static synchronized void locate() {
        String cache = System.getProperty("longshore.cache");
        if (cache == null || System.getProperty("org.sqlite.lib.path") != null) {
            return;
        }
        Path library = Path.of(cache, LibraryLoaderUtil.getNativeLibName());
        try {
            if (Files.notExists(library)) {
                unpack(library);
            }
            System.setProperty("org.sqlite.lib.path", cache);
        } catch (IOException leftToTheDriver) {
            // It unpacks a copy of its own.
        }
    }

    private static void unpack(Path library) throws IOException {
        // The launcher removes what has this name, once this process has ended.
        Path draft =
                library.resolveSibling("work.sqlite." + ProcessHandle.current().pid());
        try (InputStream packed = SQLiteJDBCLoader.class.getResourceAsStream(
                LibraryLoaderUtil.getNativeLibResourcePath() + "/" + library.getFileName())) {
            if (packed == null) {
                throw new IOException("the driver has no library for this platform");
            }
            Files.copy(packed, draft, StandardCopyOption.REPLACE_EXISTING);
        }
        LocalFiles.force(draft);
        Files.move(draft, library, StandardCopyOption.ATOMIC_MOVE);
    }
}
