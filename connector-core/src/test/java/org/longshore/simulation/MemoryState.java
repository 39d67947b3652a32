package org.longshore.simulation;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.longshore.feature.Features;
import org.longshore.spi.Environment;
import org.longshore.spi.Failure;
import org.longshore.spi.Forwarding;
import org.longshore.state.State;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;

/**
 * A state folder whose SQLite database is in memory, and whose commits are effects. It serves one episode after
 * another, because to create the tables and prepare the statements would take longer than an episode does.
 */
final class MemoryState implements AutoCloseable {
    /** The rows of every table. */
    record Backup(Map<String, List<List<Object>>> tables) {}

    /** Starts the folder's name. Its random end is left out of a trace. */
    static final String FOLDER_NAME = "longshore-simulation-";

    private static final Pattern CHANGE =
            Pattern.compile("(?is)\\s*(?:INSERT(?: OR \\w+)? INTO|UPDATE(?: OR \\w+)?|DELETE FROM) (\\w+).*");

    private final Path folder;
    private final SQLiteConnection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private final Set<String> changedTables = new TreeSet<>();
    private EffectGate effects = EffectGate.NO_FAULTS;
    private boolean inTransaction;

    MemoryState() {
        try {
            // A dry run copies the database into this folder, and a restore syncs its files.
            Path memory = Path.of("/dev/shm");
            folder = Files.isWritable(memory)
                    ? Files.createTempDirectory(memory, FOLDER_NAME)
                    : Files.createTempDirectory(FOLDER_NAME);
            SQLiteConfig config = new SQLiteConfig();
            config.setTempStore(SQLiteConfig.TempStore.MEMORY);
            config.setGetGeneratedKeys(false);
            connection = (SQLiteConnection) config.createConnection("jdbc:sqlite::memory:");
            connection.getConnectionConfig().setAutoCommit(false);
            State state = open(Environment.SYSTEM, EffectGate.NO_FAULTS);
            Features.ALL.createTables(state.database());
            Files.createDirectory(state.scratchFolder());
        } catch (IOException | SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    Path folder() {
        return folder;
    }

    /** Opens it as a process that has just started finds it: with what was committed, and nothing else. */
    State open(Environment environment, EffectGate effects) {
        this.effects = EffectGate.NO_FAULTS;
        rollBack();
        tables("sqlite_temp_master").forEach(table -> execute("DELETE FROM temp." + table));
        State state = State.over(folder, proxy(Connection.class, this::onConnection), environment);
        this.effects = effects;
        return state;
    }

    Backup backUp() {
        Map<String, List<List<Object>>> tables = new TreeMap<>();
        tables("sqlite_master").forEach(table -> tables.put(table, query("SELECT * FROM " + table)));
        return new Backup(tables);
    }

    void putBack(Backup backup) {
        clear();
        backup.tables().forEach((table, rows) -> {
            execute("DELETE FROM " + table);
            rows.forEach(row ->
                    execute("INSERT INTO " + table + " VALUES (?" + ", ?".repeat(row.size() - 1) + ")", row.toArray()));
        });
    }

    void clear() {
        rollBack();
        tables("sqlite_master").forEach(table -> execute("DELETE FROM " + table));
    }

    private List<String> tables(String schema) {
        return query("SELECT name FROM " + schema + " WHERE type = 'table'").stream()
                .map(row -> row.get(0).toString())
                .toList();
    }

    private void rollBack() {
        if (inTransaction) {
            execute("ROLLBACK");
            inTransaction = false;
        }
    }

    private @Nullable Object onConnection(Object proxy, Method method, Object[] arguments) throws Throwable {
        return switch (method.getName()) {
            case "close" -> null;
            case "prepareStatement" -> watched((String) arguments[0]);
            default -> Forwarding.call(method, connection, arguments);
        };
    }

    private PreparedStatement watched(String sql) throws SQLException {
        PreparedStatement statement = prepare(sql);
        Matcher change = CHANGE.matcher(sql);
        // A temporary table dies with its process, so a change to one is no effect.
        String table = change.matches() && !change.group(1).equals("backlog") ? change.group(1) : "";
        return proxy(PreparedStatement.class, (proxy, method, arguments) -> {
            if (method.getName().equals("executeUpdate")) {
                return update(sql, table, statement);
            }
            return Forwarding.call(method, statement, arguments);
        });
    }

    private int update(String sql, String table, PreparedStatement statement) throws SQLException {
        if (sql.startsWith("BEGIN")) {
            changedTables.clear();
            inTransaction = true;
        } else if (sql.equals("ROLLBACK")) {
            rollBack();
            return 0;
        } else if (sql.equals("COMMIT") && changedTables.isEmpty()) {
            inTransaction = false;
        } else if (sql.equals("COMMIT")) {
            return commit(String.join(", ", changedTables), statement);
        } else if (!table.isEmpty()) {
            if (!inTransaction) {
                return commit(table, statement);
            }
            changedTables.add(table);
        }
        return statement.executeUpdate();
    }

    private int commit(String tables, PreparedStatement statement) throws SQLException {
        try {
            return effects.perform(EffectGate.Kind.COMMIT, "commits", tables, () -> {
                try {
                    int rows = statement.executeUpdate();
                    inTransaction = false;
                    return rows;
                } catch (SQLException e) {
                    throw new IllegalStateException(e);
                }
            });
        } catch (Failure simulated) {
            throw new SQLException("a simulated disk error");
        }
    }

    private PreparedStatement prepare(String sql) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null || statement.isClosed()) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        return statement;
    }

    private void execute(String sql, Object... arguments) {
        try {
            PreparedStatement statement = prepare(sql);
            for (int i = 0; i < arguments.length; i++) {
                statement.setObject(i + 1, arguments[i]);
            }
            statement.executeUpdate();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private List<List<Object>> query(String sql) {
        try (ResultSet found = prepare(sql).executeQuery()) {
            List<List<Object>> rows = new ArrayList<>();
            while (found.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= found.getMetaData().getColumnCount(); column++) {
                    row.add(found.getObject(column));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    @Override
    public void close() {
        FileUtils.deleteQuietly(folder.toFile());
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
