package org.longshore.action;

import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.wire.Identifier;

/** A document that a request names by identifier, confined to its task. */
record Named(Identifier identifier, Task task, Location location) {
    static Named resolve(Setup setup, Call call, String text, boolean toWrite) {
        Identifier identifier = Identifier.decode(text);
        Task task = taskOf(setup, call, identifier, toWrite);
        String reference = identifier.reference();
        return new Named(identifier, task, toWrite ? task.confineForWriting(reference) : task.confine(reference));
    }

    static Task taskOf(Setup setup, Call call, Identifier identifier, boolean toWrite) {
        String section = identifier.section().isEmpty() ? call.text(Parameter.CONFIG_SECTION) : identifier.section();
        return setup.taskFor(section, identifier.reference(), toWrite);
    }
}
