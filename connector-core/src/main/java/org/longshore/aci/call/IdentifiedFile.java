package org.longshore.aci.call;

import org.longshore.runtime.Setup;
import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.wire.xml.Identifier;

/** A document that a request names by identifier, confined to its task. */
public record IdentifiedFile(Identifier identifier, Task task, Location location) {
    public static IdentifiedFile resolve(Setup setup, Call call, String text, boolean toWrite) {
        Identifier identifier = Identifier.decode(text);
        Task task = taskOf(setup, call, identifier, toWrite);
        String reference = identifier.reference();
        return new IdentifiedFile(
                identifier, task, toWrite ? task.confineForWriting(reference) : task.confine(reference));
    }

    public static Task taskOf(Setup setup, Call call, Identifier identifier, boolean toWrite) {
        return setup.taskFor(sectionOf(call, identifier), identifier.reference(), toWrite);
    }

    /** The task that the identifier names, or else the one that the request names. Empty if neither does. */
    public static String sectionOf(Call call, Identifier identifier) {
        return identifier.section().isEmpty() ? call.text(Parameter.CONFIG_SECTION) : identifier.section();
    }
}
