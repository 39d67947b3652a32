package org.longshore.aci;

import java.util.function.BooleanSupplier;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Reply;
import org.longshore.wire.xml.Node;

/** The two actions of the service port. */
final class ServiceActions {
    private ServiceActions() {}

    record Stop(Runnable request) implements Action {
        @Override
        public ActionSpec spec() {
            return ActionSpec.of(
                    "Stop",
                    ActionSpec.Role.SERVICE_CONTROL,
                    "On the service port: stops the connector, as SIGTERM does.");
        }

        @Override
        public Reply run(Call call) {
            request.run();
            return new Reply.Data(Node.data().add("status", "Stopping"));
        }
    }

    record Status(BooleanSupplier stopping) implements Action {
        @Override
        public ActionSpec spec() {
            return ActionSpec.of(
                    "GetStatus", ActionSpec.Role.SERVICE_STATUS, "On the service port: says Running or Stopping.");
        }

        @Override
        public Reply run(Call call) {
            return new Reply.Data(Node.data().add("status", stopping.getAsBoolean() ? "Stopping" : "Running"));
        }
    }
}
