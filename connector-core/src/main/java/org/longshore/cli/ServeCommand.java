package org.longshore.cli;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.longshore.cli.log.Logs;
import org.longshore.config.Config;
import org.longshore.config.ConfigException;
import org.longshore.runtime.ServiceSettings;
import org.longshore.runtime.Setup;
import org.longshore.server.ActionServer;
import org.longshore.server.Serving;
import org.longshore.spi.Failure;
import org.longshore.state.State;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;

@Command(
        name = "serve",
        description = "Runs the connector in the foreground, until it is stopped.",
        footer = {Main.EXAMPLE})
final class ServeCommand extends ConfigCommand {
    private static final Logger LOG = LoggerFactory.getLogger(ServeCommand.class);

    @Override
    boolean showsLog() {
        return true;
    }

    @Override
    Exit run(Setup setup) {
        int port = setup.settings().get(ServiceSettings.PORT);
        // A signal that comes during the start waits for its end.
        CompletableFuture<Serving> started = new CompletableFuture<>();
        boolean hearsHangups = Hangups.handle(
                () -> reload(started.join()), () -> started.join().requestStop());
        setup.loadScripts();
        ActionServer.validate(setup.settings()).ifPresent(LOG::warn);
        Path folder = ServiceSettings.stateFolder(setup.config());
        State state = State.openSoon(folder)
                .orElseThrow(() -> new ConfigException("the state folder " + folder
                        + " is in use: this connector is already running (on port " + port + ", if it is serving)."
                        + " Stop it, or give this one another DatastoreDirectory and Port"));
        Serving serving = new Serving(setup, state, new ConfigFile(setup));
        // Before the first answer, because a SIGTERM may follow it at once.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            LOG.info("stopping");
            serving.close();
        }));
        serving.start();
        started.complete(serving);
        LOG.info(
                "the {} connector is listening on {}:{}",
                setup.connector().name(),
                setup.settings().get(ServiceSettings.HOST),
                port);
        if (!hearsHangups) {
            LOG.info("this process ignores SIGHUP, as under nohup; apply an edited config with the reload command");
        }
        serving.awaitStopRequest();
        return Exit.DONE;
    }

    private static void reload(Serving serving) {
        try {
            serving.reload();
        } catch (Failure | ConfigException alreadyLogged) {
            LOG.debug("SIGHUP has changed nothing");
        }
    }

    /** The file that the connector was started with. */
    private record ConfigFile(Setup first) implements Serving.ConfigSource {
        @Override
        public Setup read() {
            Config config = Config.read(first.config().file());
            return Setup.of(first.connector(), config, first.declared(), Logs.files(config));
        }

        @Override
        public void apply(Config present, Config edited) {
            Logs.change(present, edited);
        }
    }
}
