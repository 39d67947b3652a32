package org.longshore.action;

import org.longshore.send.Filter;
import org.longshore.send.Scanner;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.task.Task;

/** Streams the references of all files below a folder, for verify to find the extra ones. */
record ListAction(Setup setup) implements Action {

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
        Task task = setup.taskFor(call.text(Parameter.CONFIG_SECTION), call.exactly(FOLDER), true);
        Location folder = task.confine(call.exactly(FOLDER));
        Scanner scanner = new Scanner(task, Filter.none(task));
        return Lines.of((files, problems) -> scanner.walk(folder, new Scanner.Visitor() {
                    @Override
                    public void found(Entry entry) {
                        files.accept(task.reference(entry.location()));
                    }

                    @Override
                    public void unreadable(Location location, Failure failure) {
                        problems.accept(failure.getMessage());
                    }
                })
                .filter(failure -> failure.fault() != Fault.NOT_FOUND)
                .ifPresent(failure -> problems.accept(failure.getMessage())));
    }
}
