package org.longshore.aci.fetch;

import java.util.UUID;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Overrides;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.config.Type;
import org.longshore.runtime.queue.ActionQueue;
import org.longshore.runtime.queue.FetchRequest;
import org.longshore.spi.Failure;
import org.longshore.wire.xml.Node;
import org.longshore.wire.xml.ResultXml;

/** {@code action=Fetch}: queues a fetch action, or runs it for a caller who waits. */
public record FetchRequestAction(Fetch fetch, ActionQueue queue) implements Action {
    private static final Parameter<Boolean> SYNC = Parameter.flag(
            "Sync", false, "Answer with the result, instead of queueing the action and answering with a token.");
    private static final Parameter<UUID> REQUEST_ID = new Parameter<>(
            "RequestID",
            Type.of("UUID", UUID::fromString),
            "",
            "A UUID to use as the token. A request with one that the queue knows is not queued again.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Fetch",
                ActionSpec.Role.QUERY,
                "Runs a fetch action, which has a role and parameters of its own. Name=value or [Section]Name=value overrides a setting.",
                Fetch.NAME,
                SYNC,
                Fetch.ACTION_ID,
                REQUEST_ID,
                Overrides.CONFIG);
    }

    @Override
    public ActionSpec specFor(Call call) {
        return fetch.find(call).spec();
    }

    @Override
    public ActionSpec.Role roleFor(Call call) {
        return fetch.find(call).roleFor(call);
    }

    @Override
    public Reply run(Call call) {
        if (call.get(SYNC)) {
            return new Reply.Data(
                    ResultXml.write(fetch.runNow(call), specFor(call).name()));
        }
        if (call.parts() != null) {
            throw Failure.invalid("a request with data parts is not queued; add Sync=true");
        }
        FetchRequest request = new FetchRequest(call.parameters(), call.insertXml());
        String token = call.find(REQUEST_ID)
                .map(id -> queue.addOnce(request, id.toString()))
                .orElseGet(() -> queue.add(request));
        return new Reply.Data(Node.data().add("token", token));
    }
}
