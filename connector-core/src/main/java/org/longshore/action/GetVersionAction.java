package org.longshore.action;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import org.longshore.config.Times;
import org.longshore.wire.xml.Envelope;
import org.longshore.wire.xml.Node;

/** Says what this program is. */
public record GetVersionAction(Setup setup, String connectorId, Instant started) implements Action {
    public static final String VERSION =
            requireNonNullElse(GetVersionAction.class.getPackage().getImplementationVersion(), "0.0.0");

    @Override
    public Spec spec() {
        return Spec.of("GetVersion", Spec.Role.QUERY, "Gives the product, its version and its uptime.");
    }

    @Override
    public Reply run(Call call) {
        Instant now = Instant.now();
        Duration uptime = Duration.between(started, now);
        String name = "Longshore " + setup.connector().name() + " connector";
        return new Reply.Data(Node.data()
                .add("autn:version", VERSION)
                .add("autn:aciversion", VERSION)
                .add("autn:productname", name)
                .add("autn:commonname", name)
                .add("autn:producttypecsv", "CONNECTOR")
                .add("autn:productUID", productUid(connectorId))
                .add("autn:build", 0)
                .add("autn:wordsize", System.getProperty("sun.arch.data.model"))
                .add("autn:operatingsystem", System.getProperty("os.name"))
                .add("autn:compiler", "Java " + Runtime.version().feature())
                .add("autn:directory", setup.config().folder())
                .add("autn:configpath", setup.config().file())
                .add(new Node("autn:servertime")
                        .add("autn:epoch", now.getEpochSecond())
                        .add("autn:string", Envelope.TIME.format(now)))
                .add(new Node("autn:uptime")
                        .add("autn:uptime", Times.describe(uptime))
                        .add("autn:seconds", uptime.toSeconds())
                        .add("autn:starttime", Envelope.TIME.format(started))));
    }

    static int productUid(String connectorId) {
        return connectorId.hashCode() & Integer.MAX_VALUE;
    }
}
