package org.longshore.action;

import java.time.Instant;
import java.util.List;
import org.longshore.receive.Deletion;
import org.longshore.receive.Lander;
import org.longshore.receive.Writers;
import org.longshore.spi.Checksum;
import org.longshore.wire.Count;
import org.longshore.wire.Identifier;
import org.longshore.wire.Origin;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves files to the trash. */
record DeleteAction(Setup setup, Lander lander, Writers writers) implements FetchAction {
    private static final Logger LOG = LoggerFactory.getLogger("log.delete");

    @Override
    public Spec spec() {
        return Spec.of(
                "Delete",
                Spec.Role.ADMIN,
                "Moves files to the trash. It never deletes a folder. Remove is another name for it.",
                Parameter.IDENTIFIERS,
                Parameter.CONFIG_SECTION,
                FailedDirectory.PARAMETER);
    }

    @Override
    public Work prepare(Call call) {
        Overrides.apply(setup, spec(), call);
        Instant now = lander.nextTime();
        List<String> identifiers = call.all(Parameter.IDENTIFIERS);
        PackedPass<Deletion> packed = new PackedPass<>(setup, lander, writers);
        Work each = new EachIdentifier(setup, call, true, Count.DELETED)
                .atOnce(identifiers, writers, (named, index, job) -> {
                    packed.orElse(named, () -> lander.delete(named.task(), deletionOf(named), now));
                    named.task().tally().addDeleted();
                    LOG.info("{}: deleted {}", named.task().key(), named.task().reference(named.location()));
                });
        return packed.before(
                each,
                call,
                identifiers,
                (named, index) -> deletionOf(named),
                (files, folder, deletions) -> files.delete(folder, deletions, now));
    }

    private static Deletion deletionOf(Named named) {
        String sent = named.identifier().properties().get(Identifier.SENT);
        String origin = named.identifier().properties().get(Identifier.ORIGIN);
        return new Deletion(
                named.location(),
                sent == null ? null : Checksum.parseAll(sent),
                origin == null ? Origin.NONE.keeping(Origin.Keep.TRASH) : Origin.parse(origin));
    }
}
