package org.longshore.send;

import java.nio.file.Path;
import java.util.List;
import org.longshore.config.Setting;
import org.longshore.spi.Control;
import org.longshore.spi.Store;
import org.longshore.state.Database;
import org.longshore.state.Ledger;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Handshake;
import org.longshore.wire.Origin;
import org.longshore.wire.Report;

/**
 * What the steps of one task's run share.
 *
 * @param handshake what the target said at the start
 */
record Run(
        Task task,
        SyncOptions options,
        Target target,
        Handshake handshake,
        Origin origin,
        Books books,
        Claims claims,
        Outage outage,
        Report report,
        Control control,
        Path scratch) {
    List<Flow> flows() {
        return books.flows();
    }

    <T> T setting(Setting<T> setting) {
        return task.settings().get(setting);
    }

    String key() {
        return task.key();
    }

    Ledger ledger() {
        return books.ledger();
    }

    Database database() {
        return ledger().database();
    }

    void note(String text) {
        report.note(key(), text);
    }

    Store store() {
        return task.store();
    }

    void count(Count count) {
        report.count(task.key(), count);
    }

    boolean isMirror() {
        return SyncSettings.isMirror(task.settings());
    }

    boolean byPath() {
        return setting(SyncSettings.TRANSFER) == SyncSettings.Transfer.PATH;
    }

    boolean consumesSources() {
        return Aftercare.takesSources(task.settings());
    }
}
