package org.longshore.server;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.longshore.aci.Actions;
import org.longshore.aci.BackupActions;
import org.longshore.aci.ReloadAction;
import org.longshore.aci.RequestLog;
import org.longshore.aci.fetch.QueuedFetch;
import org.longshore.config.Config;
import org.longshore.config.ConfigException;
import org.longshore.runtime.Service;
import org.longshore.runtime.Setup;
import org.longshore.runtime.backup.StateRestore;
import org.longshore.runtime.reload.Fingerprints;
import org.longshore.runtime.reload.TaskChanges;
import org.longshore.runtime.status.TroubleWatch;
import org.longshore.spi.Failure;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.TransportSettings;
import org.longshore.wire.http.BearerToken;
import org.longshore.wire.http.Tls;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connector that is serving. It keeps its ports open while its config or its state is replaced. */
public final class Serving implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Serving.class);

    private final ConfigSource source;
    private final RequestLog requestLog = new RequestLog();
    private final ActionServer server;
    private Service service;
    private Fingerprints fingerprints;

    /** Where the edited config comes from. */
    public interface ConfigSource {
        /** Reads and validates the file as it is now. */
        Setup read();

        /** Applies what lies outside the connector, such as the logs. If it throws, it has changed nothing. */
        default void apply(Config present, Config edited) {}
    }

    /** Takes the ports, but does nothing until {@link #start}. Closing it closes the state. */
    public Serving(Setup setup, State state, ConfigSource source) {
        this.source = source;
        fingerprints = Fingerprints.of(setup);
        service = new Service(setup, state);
        server = new ActionServer(service, newActions());
    }

    private Actions newActions() {
        Setup setup = service.setup();
        return new Actions(
                service,
                requestLog,
                List.of(
                        new ReloadAction(setup, this::reload),
                        new BackupActions.Backup(setup),
                        new BackupActions.Restore(setup, this::restore)));
    }

    public synchronized void start() {
        startWork();
        server.start();
    }

    private void startWork() {
        service.startBackgroundWork(new QueuedFetch(service));
        new TroubleWatch(service).start();
    }

    /** Applies the config file as it is now. If that cannot be done, it throws, and the present config runs on. */
    public synchronized TaskChanges reload() {
        requireRunning();
        Setup present = service.setup();
        Setup edited = null;
        Fingerprints next;
        try {
            edited = source.read();
            FixedSettings.requireSame(present.settings(), edited.settings());
            next = Fingerprints.of(edited);
            edited.loadScripts();
            edited.tasks().stream().filter(Setup::sends).forEach(Serving::requireCredentials);
            ActionServer.Protection protection = ActionServer.Protection.of(edited.settings());
            source.apply(present.config(), edited.config());
            server.protectWith(protection);
        } catch (RuntimeException e) {
            if (edited != null) {
                edited.close();
            }
            throw refuse(e);
        }
        TaskChanges changes = TaskChanges.between(present, fingerprints, edited, next);
        fingerprints = next;
        goOver(present, edited, changes);
        edited.warnings().forEach(LOG::warn);
        TaskChanges told = changes.asWrittenIn(edited);
        LOG.info("the config is reloaded: {}", told.describe());
        return told;
    }

    private ConfigException refuse(RuntimeException cause) {
        boolean expected = cause instanceof Failure || cause instanceof ConfigException;
        String why = expected ? String.valueOf(cause.getMessage()) : "internal error: " + cause;
        LOG.error("the reload is refused, and the earlier config runs on: {}", why, expected ? null : cause);
        service.refuseReload(why);
        return new ConfigException(why + "\nthe reload is refused, and the earlier config runs on");
    }

    /** A token or certificate that cannot be read would otherwise fail only at the task's next run. */
    private static void requireCredentials(Task task) {
        BearerToken.from(task.settings(), TransportSettings.TOKEN_FILE, TransportSettings.TOKEN_VARIABLE);
        Tls.namedBy(task.settings(), TransportSettings.SSL_CONFIG).ifPresent(Tls::client);
    }

    private void goOver(Setup present, Setup edited, TaskChanges changes) {
        Setup next = changes.carryOver(present, edited);
        changes.untouched().forEach(name -> edited.task(name).store().close());
        List<Task> ending = changes.touchedIn(present);
        service.reconfigure(next, ending, changes.touchedIn(next));
        server.answerWith(service, newActions());
        var unused = service.inFlight()
                .ended()
                .thenRunAsync(() -> ending.forEach(task -> task.store().close()));
    }

    /** Stops all work, puts the backup in the state's place, and starts the work again. Returns what it has done. */
    private synchronized String restore(Path file) {
        requireRunning();
        Setup setup = service.setup();
        State state = service.state();
        try (StateRestore restore = StateRestore.prepare(setup, state, file, false)) {
            Optional<String> refusedReload = service.refusedReload();
            service.end();
            try {
                String done = restore.apply();
                LOG.info("{}", done);
                return done;
            } finally {
                service = new Service(setup, state);
                refusedReload.ifPresent(service::refuseReload);
                startWork();
                server.answerWith(service, newActions());
            }
        }
    }

    private void requireRunning() {
        if (service.isStopping()) {
            throw Failure.unavailable("the connector is stopping");
        }
    }

    private synchronized Service service() {
        return service;
    }

    public void requestStop() {
        service().requestStop();
    }

    public void awaitStopRequest() {
        Service stopped;
        // A restore stops one service and starts another.
        do {
            stopped = service();
            stopped.awaitStopRequest();
        } while (!stopped.equals(service()));
    }

    @Override
    public void close() {
        Service last;
        synchronized (this) {
            last = service;
            last.requestStop();
        }
        last.drain();
        server.close();
        last.close();
    }
}
