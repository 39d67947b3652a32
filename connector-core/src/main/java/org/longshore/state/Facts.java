package org.longshore.state;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Single named values that outlive the process. */
public record Facts(Database database) {
    public Optional<String> get(String name) {
        return database.first("SELECT value FROM fact WHERE name = ?", row -> row.getString(1), name);
    }

    public void put(String name, String value) {
        database.update("INSERT OR REPLACE INTO fact VALUES (?, ?)", name, value);
    }

    /** Stores the value. True if there was another before. */
    public boolean change(String name, String value) {
        Optional<String> before = get(name);
        if (!before.equals(Optional.of(value))) {
            put(name, value);
        }
        return before.filter(old -> !old.equals(value)).isPresent();
    }

    /** The values whose names start so. */
    public List<String> startingWith(String prefix) {
        return database.query(
                "SELECT value FROM fact WHERE name >= ?1 AND substr(name, 1, length(?1)) = ?1",
                row -> row.getString(1),
                prefix);
    }

    public void remove(String name) {
        database.update("DELETE FROM fact WHERE name = ?", name);
    }

    String computeIfAbsent(String name, Supplier<String> value) {
        if (get(name).isEmpty()) {
            database.update("INSERT OR IGNORE INTO fact VALUES (?, ?)", name, value.get());
        }
        return get(name).orElseThrow();
    }
}
