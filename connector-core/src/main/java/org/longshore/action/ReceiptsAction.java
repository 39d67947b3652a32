package org.longshore.action;

import org.longshore.config.Type;
import org.longshore.receive.Receiver;

/** Tells a sender what its runs have landed, when its own ledger is older than that. */
record ReceiptsAction(Receiver receiver) implements Action {
    private static final Parameter<Long> FROM =
            new Parameter<>("FromRun", Type.number(0, Long.MAX_VALUE), "0", "The first run.");

    @Override
    public Spec spec() {
        return Spec.of(
                "Receipts",
                Spec.Role.ADMIN,
                "For a sync: streams a line for each file that it has landed within HistoryRetention, in the form of List.",
                Parameter.SENDER,
                FROM);
    }

    @Override
    public Reply run(Call call) {
        String sender = call.get(Parameter.SENDER);
        long from = call.get(FROM);
        return Lines.of((lines, problems) -> receiver.receipts(sender, from, receipt -> lines.accept(receipt.toText())));
    }
}
