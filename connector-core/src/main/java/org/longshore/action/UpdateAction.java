package org.longshore.action;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.longshore.config.Times;
import org.longshore.receive.Lander;
import org.longshore.receive.PackedFiles;
import org.longshore.receive.Writers;
import org.longshore.spi.Failure;
import org.longshore.spi.Field;
import org.longshore.spi.Metadata;
import org.longshore.wire.Count;
import org.longshore.wire.IdentifiersXml;
import org.longshore.wire.Report;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Changes the times and fields of files, but not their content. */
record UpdateAction(Setup setup, Lander lander, Writers writers) implements FetchAction {
    static final Parameter<String> XML = Parameter.text(
            "IdentifiersXML",
            "The documents and fields: <IdentifiersXML><identifier value=\"ID\"><metadata name=\"F\" value=\"v\"/></identifier></IdentifiersXML>.");
    private static final Logger LOG = LoggerFactory.getLogger("log.update");
    private static final Set<String> KEPT_BY_THE_STORE = Set.of("CREATED", "LASTCHANGED", "FILESIZE");

    @Override
    public Spec spec() {
        return Spec.of(
                "Update",
                Spec.Role.ADMIN,
                "Sets LASTMODIFIED, LASTACCESSED and other fields. Fields that it does not name stay.",
                XML,
                Parameter.CONFIG_SECTION);
    }

    @Override
    public Work prepare(Call call) {
        Overrides.apply(setup, spec(), call);
        List<IdentifiersXml> items = IdentifiersXml.read(call.get(XML));
        List<String> identifiers =
                items.stream().map(IdentifiersXml::identifier).toList();
        PackedPass<PackedFiles.Update> packed = new PackedPass<>(setup, lander, writers);
        Work each = new EachIdentifier(setup, call, true, Count.UPDATED)
                .inOrder(
                        identifiers,
                        (named, index, job) -> update(named, items.get(index).fields(), packed, job.report()));
        return packed.before(
                each,
                call,
                identifiers,
                (named, index) -> new PackedFiles.Update(
                        named.location(), metadata(items.get(index).fields())),
                PackedFiles::update);
    }

    private static void update(Named named, List<Field> fields, PackedPass<?> packed, Report report) {
        String reference = named.task().reference(named.location());
        Metadata metadata = metadata(fields);
        fields.stream()
                .map(UpdateAction::nameOf)
                .filter(KEPT_BY_THE_STORE::contains)
                .forEach(name -> report.note(
                        named.task().key(),
                        name + " cannot be set on this file system, and is unchanged for " + reference));
        packed.orElse(
                named,
                () -> named.task()
                        .store()
                        .update(named.task().file(named.location()).location(), metadata));
        LOG.info("{}: updated {}", named.task().key(), reference);
    }

    private static Metadata metadata(List<Field> fields) {
        Instant modified = null;
        Instant accessed = null;
        List<Field> others = new ArrayList<>();
        for (Field field : fields) {
            String name = nameOf(field);
            if (name.equals("LASTMODIFIED")) {
                modified = time(field);
            } else if (name.equals("LASTACCESSED")) {
                accessed = time(field);
            } else if (!KEPT_BY_THE_STORE.contains(name)) {
                others.add(field);
            }
        }
        return new Metadata(modified, accessed, others);
    }

    private static String nameOf(Field field) {
        return field.name().strip().toUpperCase(Locale.ROOT);
    }

    private static Instant time(Field field) {
        try {
            return Times.date(field.value().strip(), Instant.now());
        } catch (IllegalArgumentException e) {
            throw Failure.invalid(field.name() + "=" + field.value() + ": " + e.getMessage());
        }
    }
}
