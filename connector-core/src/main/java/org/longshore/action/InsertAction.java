package org.longshore.action;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.longshore.config.Config;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.keep.Areas;
import org.longshore.lua.Pipeline;
import org.longshore.lua.Step;
import org.longshore.receive.InsertSource;
import org.longshore.receive.Intake;
import org.longshore.receive.LandSettings;
import org.longshore.receive.Lander;
import org.longshore.receive.Order;
import org.longshore.receive.Writers;
import org.longshore.spi.Checksum;
import org.longshore.spi.Document;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.ReceiptLog;
import org.longshore.task.Task;
import org.longshore.wire.Batch;
import org.longshore.wire.Count;
import org.longshore.wire.Identifier;
import org.longshore.wire.InlineContent;
import org.longshore.wire.Insert;
import org.longshore.wire.InsertXml;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;
import org.longshore.wire.PastReceipt;
import org.longshore.wire.Payload;
import org.longshore.wire.Report;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the documents of an InsertXML, each with a result of its own. */
record InsertAction(Setup setup, Lander lander, Writers writers, Areas areas, ReceiptLog receipts, Path scratch)
        implements FetchAction {
    static final Setting<List<Step>> ACTIONS = Setting.of(
                    Scope.TASK,
                    "InsertActions",
                    Step.LIST,
                    "",
                    "Steps run in order on each document before it is inserted. For a sync's documents they may change fields, but not the reference. A request may add META steps.")
            .orByRequest();
    private static final Logger LOG = LoggerFactory.getLogger("log.insert");
    private static final Parameter<String> XML = Parameter.text(
            Call.INSERT_XML,
            "The documents: <InsertXML><insert><reference/><file><type/><content/></file></insert></InsertXML>.");
    private static final Parameter<String> XML_CHECKSUM =
            Parameter.text(Batch.XML_CHECKSUM, "The CRC32C and length of InsertXML, which a sync sends.");

    @Override
    public Spec spec() {
        return Spec.of(
                "Insert",
                Spec.Role.ADMIN,
                "Writes files, each whole or not at all.",
                XML,
                Parameter.CONFIG_SECTION,
                FailedDirectory.PARAMETER,
                XML_CHECKSUM);
    }

    @Override
    public Work prepare(Call call) {
        Config config = Overrides.apply(setup, spec(), call);
        FailedDirectory.of(setup, call);
        call.find(Parameter.CONFIG_SECTION).ifPresent(setup::task);
        Payload xml = Optional.ofNullable(call.insertXml()).orElseThrow(() -> Call.missing(XML));
        call.find(XML_CHECKSUM).ifPresent(promised -> requireIntact(xml, promised));
        List<Insert> inserts = InsertXml.read(xml);
        if (call.find(XML_CHECKSUM).isEmpty() && inserts.stream().anyMatch(insert -> insert.terms() != null)) {
            throw Call.missing(XML_CHECKSUM);
        }
        inserts.stream().map(Insert::origin).distinct().forEach(lander::requireCurrent);
        List<Task> tasks = inserts.stream()
                .flatMap(insert -> tryTaskOf(call, insert).stream())
                .distinct()
                .toList();
        tasks.forEach(task -> requireNoBolder(task, task.under(config)));
        return new Work(tasks, job -> run(call, config, inserts, xml, job));
    }

    private void run(Call call, Config config, List<Insert> inserts, Payload xml, Job job) {
        job.report().expect(inserts.size());
        Map<Task, Pipeline> pipelines = new HashMap<>();
        Map<Integer, Outcome> outcomes = new TreeMap<>();
        Map<Integer, Order> orders = new TreeMap<>();
        Set<String> references = new HashSet<>();
        Instant time = lander.nextTime();
        for (int i = 0; i < inserts.size(); i++) {
            Insert insert = inserts.get(i);
            try {
                Task task = taskOf(call, insert).under(config);
                Optional<Order> order = order(
                        insert,
                        task,
                        pipelines.computeIfAbsent(
                                task, absent -> Pipeline.load(task.settings().all(ACTIONS), task.settings())));
                if (order.isPresent()) {
                    // A bin has room for one earlier content of each file.
                    time = references.add(order.get().reference()) ? time : lander.nextTime();
                    orders.put(i, order.get().at(time));
                } else {
                    outcomes.put(
                            i,
                            new Outcome.Skipped(
                                    insert.id(),
                                    insert.document().reference(),
                                    "a script in InsertActions dropped it"));
                }
            } catch (Failure failure) {
                outcomes.put(
                        i, new Outcome.Failed(insert.id(), insert.document().reference(), failure));
            }
        }
        Map<Integer, Order> all = Map.copyOf(orders);
        EngineRoute engines = new EngineRoute(setup, areas, scratch, job);
        outcomes.putAll(engines.land(orders));
        orders.keySet().removeAll(outcomes.keySet());
        try (InlineContent inline = new InlineContent(xml)) {
            Intake intake = new Intake(lander, writers, scratch, inline, call.parts(), job.control());
            Iterator<Outcome> landed = intake.land(List.copyOf(orders.values())).iterator();
            orders.keySet().forEach(i -> outcomes.put(i, landed.next()));
            outcomes.forEach((i, outcome) ->
                    record(job.report(), answerable(call, inserts.get(i)), inserts.get(i), all.get(i), outcome));
            remember(inserts, outcomes);
            engines.release();
            if (intake.hasSourcesToRemove()) {
                job.commit();
                for (String why : intake.removeSources()) {
                    job.report().count(answerable(call, inserts.get(0)).key(), Count.ERRORS);
                    job.report().note(answerable(call, inserts.get(0)).key(), why);
                }
            }
        }
    }

    private void remember(List<Insert> inserts, Map<Integer, Outcome> outcomes) {
        Map<Origin, List<String>> lines = new HashMap<>();
        Instant now = Instant.now();
        outcomes.forEach((i, outcome) -> {
            Insert.Terms terms = inserts.get(i).terms();
            if (outcome instanceof Outcome.Landed receipt
                    && terms != null
                    && !terms.source().isEmpty()) {
                lines.computeIfAbsent(terms.origin(), absent -> new ArrayList<>())
                        .add(new PastReceipt(
                                        now,
                                        new Location(terms.source()),
                                        receipt.reference(),
                                        receipt.checksum(),
                                        terms.mode(),
                                        terms.modified(),
                                        terms.durable())
                                .toText());
            }
        });
        lines.forEach((origin, own) -> receipts.add(origin.sender(), origin.run(), own));
    }

    private static Optional<Order> order(Insert insert, Task task, Pipeline pipeline) {
        String filename = insert.source() instanceof Insert.ByPath file
                        && !task.settings().all(ACTIONS).isEmpty()
                ? InsertSource.find(task, file).localFile()
                : "";
        Optional<Document> kept = pipeline.apply(insert.document(), Pipeline.Event.ADD, filename);
        if (insert.terms() != null
                && !kept.map(Document::reference)
                        .equals(Optional.of(insert.document().reference()))) {
            throw Failure.denied(
                    "the target's InsertActions dropped or moved it, which the sender's ledger cannot follow; do that in IngestActions");
        }
        return kept.map(document -> {
            if (document.reference().isEmpty() || document.reference().endsWith("/")) {
                throw Failure.invalid("the document needs a <reference> that ends with the file's name");
            }
            Location location = task.confineForWriting(document.reference());
            if (task.namespace().roots().contains(location)) {
                throw Failure.invalid(document.reference() + " is the root itself; add the file's name");
            }
            return new Order(insert, task, location, document.fields());
        });
    }

    private static void record(Report report, Task task, Insert insert, @Nullable Order order, Outcome outcome) {
        // A sync goes by the id, and is spared the identifier.
        report.document(
                insert.isDirect() ? outcome.toNode().text(identifierOf(task, insert, order)) : outcome.toNode());
        if (outcome instanceof Outcome.Landed receipt) {
            long written = receipt.adopted() ? 0 : receipt.checksum().length();
            report.count(task.key(), Count.INSERTED);
            report.add(task.key(), Count.BYTES, written);
            task.tally().addLanded(written);
            LOG.debug("{}: inserted {}", task.key(), receipt.stored());
        } else if (outcome instanceof Outcome.Failed failed) {
            report.count(task.key(), Count.ERRORS);
            task.tally().addError(failed.fault());
            LOG.warn("{}: {}: {}", task.key(), failed.reference(), failed.message());
        } else {
            report.count(task.key(), Count.SKIPPED);
        }
    }

    /** By where the document went, which a script may have changed. */
    private static String identifierOf(Task task, Insert insert, @Nullable Order order) {
        return new Identifier(
                        "File", task.key(), order == null ? insert.document().reference() : order.reference(), Map.of())
                .encode();
    }

    private Task taskOf(Call call, Insert insert) {
        return setup.taskFor(
                insert.section().isEmpty() ? call.text(Parameter.CONFIG_SECTION) : insert.section(),
                insert.document().reference(),
                true);
    }

    private Optional<Task> tryTaskOf(Call call, Insert insert) {
        try {
            return Optional.of(taskOf(call, insert));
        } catch (Failure reportedWhenItRuns) {
            return Optional.empty();
        }
    }

    /** The task under which the document is counted, even if it belongs to none. */
    private Task answerable(Call call, Insert insert) {
        return tryTaskOf(call, insert).orElse(setup.tasks().get(0));
    }

    private static void requireNoBolder(Task configured, Task overridden) {
        if (overridden.settings().get(LandSettings.ON_CONFLICT) == LandSettings.OnConflict.REPLACE
                && configured.settings().get(LandSettings.ON_CONFLICT) != LandSettings.OnConflict.REPLACE) {
            throw Failure.denied("a request cannot set OnConflict=Replace where the config file does not");
        }
    }

    private static void requireIntact(Payload xml, String promised) {
        try (InputStream bytes = xml.open()) {
            if (!Checksum.copy(bytes, OutputStream.nullOutputStream())
                    .toString()
                    .equals(promised)) {
                throw Failure.unavailable("InsertXML was damaged on the way: it does not match " + Batch.XML_CHECKSUM);
            }
        } catch (IOException e) {
            throw Failure.of("read the request", e);
        }
    }
}
