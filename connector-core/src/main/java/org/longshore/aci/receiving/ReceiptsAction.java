package org.longshore.aci.receiving;

import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.ListingReply;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.config.Type;
import org.longshore.receive.Receiver;

/** Tells a sender what its runs have landed, when its own ledger is older than that. */
public record ReceiptsAction(Receiver receiver) implements Action {
    private static final Parameter<Long> FROM =
            new Parameter<>("FromRun", Type.number(0, Long.MAX_VALUE), "0", "The first run.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Receipts",
                ActionSpec.Role.ADMIN,
                "For a sync: streams a line for each file that it has landed within HistoryRetention, in the form of List.",
                Parameter.SENDER,
                FROM);
    }

    @Override
    public Reply run(Call call) {
        String sender = call.get(Parameter.SENDER);
        long from = call.get(FROM);
        return ListingReply.of(
                (lines, problems) -> receiver.receipts(sender, from, receipt -> lines.accept(receipt.toText())));
    }
}
