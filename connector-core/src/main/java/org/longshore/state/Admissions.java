package org.longshore.state;

import java.util.Optional;
import org.longshore.spi.Checksum;
import org.longshore.spi.Location;

/** Which content of a data file each control file has let in. */
public record Admissions(Database database, String task) {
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

    void forget(Location control) {
        database.update("DELETE FROM admission WHERE task = ? AND control = ?", task, control.path());
    }
}
