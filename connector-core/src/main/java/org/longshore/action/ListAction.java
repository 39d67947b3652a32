package org.longshore.action;

import org.longshore.receive.Receiver;

/** Streams the references of all files below a folder, for verify to find the extra ones. */
record ListAction(Receiver receiver) implements Action {

    private static final Parameter<String> FOLDER = Parameter.text("Reference", "The folder.");

    @Override
    public Spec spec() {
        return Spec.of(
                "List",
                Spec.Role.ADMIN,
                "Streams a line for each file below a folder, with its reference URL-encoded, and then the line: end.",
                FOLDER,
                Parameter.CONFIG_SECTION);
    }

    @Override
    public Reply run(Call call) {
        return Lines.of(receiver.list(call.text(Parameter.CONFIG_SECTION), call.exactly(FOLDER))::walk);
    }
}
