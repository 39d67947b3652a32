package org.longshore.feature.control;

import java.util.Optional;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.RootMove;
import org.longshore.spi.Checksum;
import org.longshore.spi.Location;
import org.longshore.state.Database;

/** Which content of a data file each control file has let in. */
public record Admissions(Database database, String task) {
    static final String TABLE = """
            CREATE TABLE IF NOT EXISTS admission (
                task TEXT NOT NULL, control TEXT NOT NULL, data TEXT NOT NULL, version TEXT NOT NULL,
                checksum TEXT NOT NULL, PRIMARY KEY (task, control, data)) WITHOUT ROWID""";

    /** {@code version} is the control file's. */
    public record Admission(String version, Checksum content) {}

    public Optional<Admission> find(Location control, Location data) {
        return database.first(
                "SELECT version, checksum FROM admission WHERE task = ? AND control = ? AND data = ?",
                row -> new Admission(row.getString(1), Checksum.parse(row.getString(2))),
                task,
                control.path(),
                data.name());
    }

    public void save(Location control, Location data, Admission admission) {
        database.update(
                "INSERT OR REPLACE INTO admission VALUES (?, ?, ?, ?, ?)",
                task,
                control.path(),
                data.name(),
                admission.version(),
                admission.content().toString());
    }

    /** What a control file has let in is forgotten with its row. */
    static Ledger.Observer observer(Database database) {
        return new Ledger.Observer() {
            @Override
            public void rowRemoved(String task, Location control) {
                database.update("DELETE FROM admission WHERE task = ? AND control = ?", task, control.path());
            }

            @Override
            public void rootMoved(RootMove move) {
                move.rewrite("admission", "control");
            }

            @Override
            public void purged(String task) {
                database.update("DELETE FROM admission WHERE task = ?", task);
            }
        };
    }
}
