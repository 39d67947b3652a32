package org.longshore.action;

import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.wire.xml.Identifier;

/** A document that a request names by identifier, confined to its task. */
record Named(Identifier identifier, Task task, Location location) {
    static Named resolve(Setup setup, Call call, String text, boolean toWrite) {
        Identifier identifier = Identifier.decode(text);
        Task task = taskOf(setup, call, identifier, toWrite);
        String reference = identifier.reference();
        return new Named(identifier, task, toWrite ? task.confineForWriting(reference) : task.confine(reference));
    }

    static Task taskOf(Setup setup, Call call, Identifier identifier, boolean toWrite) {
        return setup.taskFor(sectionOf(call, identifier), identifier.reference(), toWrite);
    }

    /** The task that the identifier names, or else the one that the request names. Empty if neither does. */
    static String sectionOf(Call call, Identifier identifier) {
        return identifier.section().isEmpty() ? call.text(Parameter.CONFIG_SECTION) : identifier.section();
    }
}
