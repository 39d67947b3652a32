package org.longshore.cli;

import java.nio.file.Path;
import org.longshore.aci.Actions;
import org.longshore.config.ConfigException;
import org.longshore.runtime.Service;
import org.longshore.runtime.ServiceSettings;
import org.longshore.runtime.Setup;
import org.longshore.server.ActionServer;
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
        setup.loadScripts();
        ActionServer.validate(setup.settings()).ifPresent(LOG::warn);
        Path folder = ServiceSettings.stateFolder(setup.config());
        State state = State.openSoon(folder)
                .orElseThrow(() -> new ConfigException("the state folder " + folder
                        + " is in use: this connector is already running (on port " + port + ", if it is serving)."
                        + " Stop it, or give this one another DatastoreDirectory and Port"));
        Service service = new Service(setup, state);
        Actions actions = new Actions(service);
        ActionServer server = new ActionServer(service, actions);
        service.startBackgroundWork(actions.queueHandler());
        // Before the first answer, because a SIGTERM may follow it at once.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            LOG.info("stopping");
            service.drain();
            server.close();
            service.close();
        }));
        server.start();
        LOG.info(
                "the {} connector is listening on {}:{}",
                setup.connector().name(),
                setup.settings().get(ServiceSettings.HOST),
                port);
        service.awaitStopRequest();
        return Exit.DONE;
    }
}
