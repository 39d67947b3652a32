package org.longshore.state;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Environment;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/** One SQLite connection, used by one thread at a time. A transaction is on disk when it returns. */
public final class Database implements AutoCloseable {
    private final Path file;
    private final Connection connection;
    private final Environment environment;
    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private boolean inTransaction;
    private volatile @Nullable Failure damage;

    @FunctionalInterface
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    Database(Path file, boolean readOnly, Environment environment) {
        this(file, connect(file, readOnly), environment);
        try {
            Schema.migrate(this, file);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private Database(Path file, Connection connection, Environment environment) {
        this.file = file;
        this.connection = connection;
        this.environment = environment;
    }

    static Database over(Path file, Connection connection, Environment environment) {
        Database database = new Database(file, connection, environment);
        Schema.migrate(database, file);
        return database;
    }

    /** The private folder that the file is in. */
    public Path folder() {
        return file.resolveSibling("");
    }

    /** The time with which rows are dated. */
    public Instant now() {
        return environment.now();
    }

    private static Connection connect(Path file, boolean readOnly) {
        SqliteLibrary.locate();
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setCacheSize(-16 * 1024);
        config.setGetGeneratedKeys(false);
        config.setReadOnly(readOnly);
        // This class lets in one thread at a time, so SQLite need not lock for each value as well.
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        try {
            SQLiteConnection connection = (SQLiteConnection) config.createConnection("jdbc:sqlite:" + file.toUri());
            // SQLite commits a statement by itself. Left to think that it must, the driver tries a BEGIN after each
            // one.
            connection.getConnectionConfig().setAutoCommit(false);
            return connection;
        } catch (SQLException e) {
            throw failure(file, e);
        }
    }

    /** Opens a file of any format, and does not migrate it. */
    static Database asItIs(Path file, boolean readOnly) {
        return new Database(file, connect(file, readOnly), Environment.SYSTEM);
    }

    /** Takes over all the content of another file, in one transaction. Readers in other processes are not disturbed. */
    synchronized void replaceWith(Path other) {
        try {
            int code = ((SQLiteConnection) connection).getDatabase().restore("main", other.toString(), null);
            if (code != SQLiteErrorCode.SQLITE_OK.code) {
                throw new SQLException(SQLiteErrorCode.getErrorCode(code).message, "", code);
            }
        } catch (SQLException e) {
            throw failure(file, e);
        }
    }

    /** Reads all of a file, of any format, and fails if it is damaged. It changes nothing. */
    static void requireIntact(Path file) {
        try (Database database = asItIs(file, true)) {
            String finding = database.first("PRAGMA integrity_check(1)", row -> row.getString(1))
                    .orElseThrow();
            if (!finding.equals("ok")) {
                throw damaged(file, finding.substring(finding.lastIndexOf('\n') + 1));
            }
        }
    }

    /** Runs statements that create tables unless they are there. A reader leaves that to the process that writes. */
    public void createTables(List<String> statements) {
        if (!isReadOnly()) {
            transaction(() -> statements.forEach(this::update));
        }
    }

    public boolean isReadOnly() {
        try {
            return connection.isReadOnly();
        } catch (SQLException e) {
            throw failure(file, e);
        }
    }

    /** All or nothing. A transaction within a transaction joins it. */
    public synchronized void transaction(Runnable work) {
        if (inTransaction) {
            work.run();
            return;
        }
        update("BEGIN IMMEDIATE");
        inTransaction = true;
        try {
            work.run();
            update("COMMIT");
        } catch (RuntimeException | Error e) {
            try {
                update("ROLLBACK");
            } catch (Failure alreadyRolledBack) {
                e.addSuppressed(alreadyRolledBack);
            }
            throw e;
        } finally {
            inTransaction = false;
        }
    }

    public synchronized int update(String sql, @Nullable Object... arguments) {
        try {
            return prepare(sql, arguments).executeUpdate();
        } catch (SQLException e) {
            throw failed(sql, e);
        }
    }

    public synchronized <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... arguments) {
        try (ResultSet rows = prepare(sql, arguments).executeQuery()) {
            List<T> found = new ArrayList<>();
            while (rows.next()) {
                found.add(reader.read(rows));
            }
            return found;
        } catch (SQLException e) {
            throw failed(sql, e);
        }
    }

    public <T> Optional<T> first(String sql, RowReader<T> reader, @Nullable Object... arguments) {
        List<T> found = query(sql, reader, arguments);
        return found.isEmpty() ? Optional.empty() : Optional.of(found.get(0));
    }

    public long number(String sql, @Nullable Object... arguments) {
        return first(sql, row -> row.getLong(1), arguments).orElse(0L);
    }

    private PreparedStatement prepare(String sql, @Nullable Object... arguments) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        for (int i = 0; i < arguments.length; i++) {
            Object argument = arguments[i];
            if (argument instanceof Instant time) {
                statement.setLong(i + 1, time.toEpochMilli());
            } else {
                statement.setObject(i + 1, argument);
            }
        }
        return statement;
    }

    public static @Nullable Instant time(ResultSet row, int column) throws SQLException {
        long millis = row.getLong(column);
        return row.wasNull() ? null : Instant.ofEpochMilli(millis);
    }

    // The driver finalizes a statement that fails, so it cannot be used again.
    private Failure failed(String sql, SQLException e) {
        statements.remove(sql);
        Failure failure = failure(file, e);
        if (failure.tag() == State.Trouble.DAMAGED) {
            damage = failure;
        }
        return failure;
    }

    /** The damage that any use of the file has met so far. */
    public Optional<Failure> damage() {
        return Optional.ofNullable(damage);
    }

    static Failure damaged(Path file, String why) {
        return Failure.unavailable("the state file " + file + " is damaged (" + why
                        + "). What has landed is not harmed."
                        + " Stop the connector, and put a backup back with restore-state. If you have none, move the folder "
                        + file.getParent() + " aside:"
                        + " the next sync adopts the files that have landed. Queued"
                        + " requests must be sent again; their payloads are in the old folder")
                .tagged(State.Trouble.DAMAGED);
    }

    private static Failure failure(Path file, SQLException e) {
        if (e.getErrorCode() == SQLiteErrorCode.SQLITE_CORRUPT.code) {
            return damaged(file, "its pages do not fit together");
        }
        if (e.getErrorCode() == SQLiteErrorCode.SQLITE_NOTADB.code) {
            return damaged(file, "it does not start as an SQLite file does");
        }
        return new Failure(
                Fault.UNAVAILABLE,
                "cannot use the state file " + file + ": " + Failure.reasonOf(e)
                        + "; check the free space and permissions of DatastoreDirectory",
                e);
    }

    @Override
    public synchronized void close() {
        try {
            statements.clear();
            connection.close();
        } catch (SQLException e) {
            throw failure(file, e);
        }
    }
}
