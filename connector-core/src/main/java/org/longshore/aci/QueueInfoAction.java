package org.longshore.aci;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.config.Type;
import org.longshore.runtime.job.Jobs;
import org.longshore.runtime.queue.ActionQueue;
import org.longshore.spi.Failure;
import org.longshore.wire.ErrorCode;
import org.longshore.wire.xml.Node;

/** Reports on queued actions, and steers them. */
record QueueInfoAction(ActionQueue queue, Jobs jobs) implements Action {
    private static final Parameter<String> QUEUE_NAME =
            new Parameter<>("QueueName", Type.TEXT, "Fetch", "The queue. There is only Fetch.");
    private static final Parameter<String> QUEUE_ACTION = Parameter.text(
            "QueueAction",
            "One of getStatus, progress, queueStatus, cancel, stop, pause, resume, changePriority and acknowledge.");
    private static final Parameter<String> TOKEN =
            Parameter.text("Token", "The action. Without it, getStatus, pause and resume mean the whole queue.");
    private static final Parameter<Integer> PRIORITY =
            new Parameter<>("Priority", QueueListing.PRIORITY, "", "For changePriority. Higher runs first.");
    private static final Set<String> READS = Set.of("getstatus", "progress", "queuestatus");

    @Override
    public ActionSpec spec() {
        List<Parameter<?>> parameters = new ArrayList<>(List.of(QUEUE_NAME, QUEUE_ACTION, TOKEN, PRIORITY));
        parameters.addAll(QueueListing.PARAMETERS);
        return new ActionSpec(
                "QueueInfo",
                ActionSpec.Role.QUERY,
                "Reports on queued actions. Steering them takes the Admin role.",
                parameters);
    }

    @Override
    public ActionSpec.Role roleFor(Call call) {
        return READS.contains(verb(call)) ? ActionSpec.Role.QUERY : ActionSpec.Role.ADMIN;
    }

    @Override
    public Reply run(Call call) {
        if (!call.get(QUEUE_NAME).equalsIgnoreCase("Fetch")) {
            throw Failure.invalid("there is no queue " + call.get(QUEUE_NAME) + "; use QueueName=Fetch");
        }
        QueueListing listing = new QueueListing(queue.table(), jobs);
        boolean one = call.find(TOKEN).isPresent();
        Node data = Node.data();
        switch (verb(call)) {
            case "getstatus" ->
                data.add(new Node("actions")
                        .addAll(one ? List.of(listing.status(token(call))) : listing.matching(call)));
            case "progress" -> data.add(listing.progress(token(call)));
            case "queuestatus" -> data.add("paused", queue.isPaused()).addAll(listing.totals());
            case "acknowledge" -> queue.table().acknowledge(token(call));
            case "cancel" -> queue.cancel(token(call));
            case "stop" ->
                jobs.find(token(call)).ifPresentOrElse(job -> job.control().stop(), () -> queue.stop(token(call)));
            case "changepriority" -> queue.setPriority(token(call), call.get(PRIORITY));
            case "pause", "resume" -> {
                if (one) {
                    queue.setPaused(token(call), verb(call).equals("pause"));
                } else {
                    queue.setPaused(verb(call).equals("pause"));
                }
            }
            default ->
                throw ErrorCode.ERRORNOTIMPLEMENTED.failure(
                        "the QueueAction " + call.get(QUEUE_ACTION) + " is not supported. " + QUEUE_ACTION.help());
        }
        return new Reply.Data(data);
    }

    private static String verb(Call call) {
        return call.get(QUEUE_ACTION).toLowerCase(Locale.ROOT);
    }

    // A space is a + that was not URL-encoded.
    private static String token(Call call) {
        return call.get(TOKEN).replace(' ', '+');
    }
}
