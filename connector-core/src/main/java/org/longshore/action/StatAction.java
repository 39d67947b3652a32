package org.longshore.action;

import java.util.List;
import java.util.stream.IntStream;
import org.longshore.receive.LandSettings;
import org.longshore.receive.Writers;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.spi.Store;
import org.longshore.wire.Identifier;
import org.longshore.wire.Outcome;

/** Gives a receipt for what is at each reference now. */
record StatAction(Setup setup, Writers writers) implements FetchAction {
    private static final Parameter<Boolean> DEEP =
            Parameter.flag("Deep", false, "Read every file back, even where the store knows its checksum.");

    @Override
    public Spec spec() {
        return Spec.of(
                "Stat",
                Spec.Role.ADMIN,
                "Gives the checksum of each file, in the form of an Insert's result.",
                Parameter.IDENTIFIERS,
                Parameter.CONFIG_SECTION,
                DEEP);
    }

    @Override
    public Work prepare(Call call) {
        Overrides.apply(setup, spec(), call);
        List<String> identifiers = call.get(Parameter.IDENTIFIERS);
        boolean deep = call.get(DEEP);
        return new Work(
                List.of(),
                job -> IntStream.range(0, identifiers.size())
                        .mapToObj(i -> writers.submit(() -> stat(call, Integer.toString(i), identifiers.get(i), deep)))
                        .toList()
                        .forEach(outcome -> job.report().document(outcome.join().toNode())));
    }

    private Outcome stat(Call call, String id, String identifier, boolean deep) {
        String reference = "";
        try {
            reference = Identifier.decode(identifier).reference();
            Named named = Named.resolve(setup, call, identifier, false);
            Entry file = named.task().file(named.location());
            Store store = named.task().store();
            Checksum checksum = deep ? store.readBack(file.location()) : store.checksum(file);
            Location stored = store.packer()
                    .flatMap(packer -> packer.containerOf(file))
                    .orElseGet(() -> store.storedAt(file.location()));
            return new Outcome.Landed(
                    id,
                    reference,
                    named.task().reference(stored),
                    checksum,
                    false,
                    named.task().settings().find(LandSettings.FORCED_MODE).isPresent() ? 0 : file.mode());
        } catch (Failure failure) {
            return new Outcome.Failed(id, reference, failure);
        }
    }
}
