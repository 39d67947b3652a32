package org.longshore.aci;

import java.time.Duration;
import java.time.Instant;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Reply;
import org.longshore.config.Times;
import org.longshore.runtime.Setup;
import org.longshore.runtime.Version;
import org.longshore.wire.xml.Envelope;
import org.longshore.wire.xml.Node;

/** Says what this program is. */
record GetVersionAction(Setup setup, int productUid, Instant started) implements Action {

    @Override
    public ActionSpec spec() {
        return ActionSpec.of("GetVersion", ActionSpec.Role.QUERY, "Gives the product, its version and its uptime.");
    }

    @Override
    public Reply run(Call call) {
        Instant now = Instant.now();
        Duration uptime = Duration.between(started, now);
        String name = "Longshore " + setup.connector().name() + " connector";
        return new Reply.Data(Node.data()
                .add("autn:version", Version.NUMBER)
                .add("autn:aciversion", Version.NUMBER)
                .add("autn:productname", name)
                .add("autn:commonname", name)
                .add("autn:producttypecsv", "CONNECTOR")
                .add("autn:productUID", productUid)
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
}
