package org.longshore.action;

import org.longshore.wire.xml.Node;

/** {@code action=Fetch}: queues a fetch action, or runs it for a caller who waits. */
record FetchEntry(Fetch fetch, ActionQueue queue) implements Action {
    private static final Parameter<Boolean> SYNC = Parameter.flag(
            "Sync", false, "Answer with the result, instead of queueing the action and answering with a token.");
    private static final Parameter<String> ACTION_ID =
            Parameter.text("ActionID", "A label. While a Sync=true action runs, QueueInfo takes it as the Token.");

    @Override
    public Spec spec() {
        return Spec.of(
                "Fetch",
                Spec.Role.QUERY,
                "Runs a fetch action, which has a role and parameters of its own. Name=value or [Section]Name=value overrides a setting.",
                Fetch.NAME,
                SYNC,
                ACTION_ID,
                ActionQueue.REQUEST_ID,
                Overrides.CONFIG);
    }

    @Override
    public Spec specFor(Call call) {
        return fetch.find(call).spec();
    }

    @Override
    public Spec.Role roleFor(Call call) {
        return fetch.find(call).roleFor(call);
    }

    @Override
    public Reply run(Call call) {
        return new Reply.Data(
                call.get(SYNC)
                        ? fetch.run(
                                call,
                                Job.direct(
                                        call.text(ACTION_ID),
                                        fetch.find(call).spec().name()))
                        : Node.data().add("token", queue.add(call)));
    }
}
