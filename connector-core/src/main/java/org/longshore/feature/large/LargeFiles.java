package org.longshore.feature.large;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.apache.commons.io.input.ProxyInputStream;
import org.longshore.ledger.Ledger;
import org.longshore.parts.PartSender;
import org.longshore.parts.PartSettings;
import org.longshore.plan.SyncSettings;
import org.longshore.scan.Bundles;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.report.Effects;
import org.longshore.send.report.RunReporter;
import org.longshore.send.transfer.Target;
import org.longshore.send.transfer.Transfer;
import org.longshore.spi.Checksum;
import org.longshore.spi.Control;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.spi.Trait;
import org.longshore.state.Outbox;
import org.longshore.task.Task;
import org.longshore.task.Threads;
import org.longshore.wire.Insert;
import org.longshore.wire.LargeFile;
import org.longshore.wire.OpenUpload;
import org.longshore.wire.Transport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run's large files. */
final class LargeFiles implements RunHooks {
    private static final Logger LOG = LoggerFactory.getLogger(LargeFiles.class);
    private static final int DISCARDS_IN_A_REQUEST = 1000;

    /** Tags a failure that says nothing against the file itself, which then goes in one piece. */
    private enum Parts implements Failure.Tag {
        REFUSED
    }

    private final Task task;
    private final Target target;
    private final Ledger ledger;
    private final RunReporter reporter;
    private final Effects effects;
    private final Control control;
    private final Outbox begun;
    private final Prospects prospects;

    /** All files share these, in turn. So one file has them all, and many files have no more than one each had before. */
    private final Semaphore streams;

    /** The files of which this run has said that they go on. */
    private final Set<Location> resumed = ConcurrentHashMap.newKeySet();

    LargeFiles(Task task, Target target, Ledger ledger, RunReporter reporter, Effects effects, Control control) {
        this.task = task;
        this.target = target;
        this.ledger = ledger;
        this.reporter = reporter;
        this.effects = effects;
        this.control = control;
        begun = new Outbox(ledger.database(), task.key(), "parts");
        prospects = new Prospects(task, ledger);
        streams = new Semaphore(SyncSettings.streams(task.settings()), true);
    }

    @Override
    public void sendAhead(Transfer transfer) {
        Entry file = transfer.entry();
        Optional<Long> partSize = PartSettings.partSizeFor(task.settings(), file.size());
        if (partSize.isEmpty()) {
            return;
        }
        prospects.noteRootOf(file.location());
        if (transfer.isByPath()) {
            // The target reads it in parts by itself, but only this side will know when those are of no more use.
            begun.add(new Begun(LargeFile.versionOf(file), false, file.location()).toText());
            return;
        }
        LargeFile large = new LargeFile(LargeFile.versionOf(file), file.size(), partSize.get());
        try {
            target.forParts(transfer.reference()).ifPresent(transport -> send(transfer, large, transport));
        } catch (Failure failure) {
            if (failure.tag() != Parts.REFUSED) {
                throw failure;
            }
            LOG.info("{}: {} goes in one piece: {}", task.key(), task.reference(file.location()), failure.getMessage());
        }
    }

    private void send(Transfer transfer, LargeFile large, Transport transport) {
        Entry file = transfer.entry();
        boolean early = transfer.offer().seen().recheck() != null;
        boolean wasEarly = begun.contains(new Begun(large.version(), true, file.location()).toText());
        begun.add(new Begun(large.version(), early, file.location()).toText());
        OpenUpload upload = atTarget(
                        () -> transport.beginParts(transfer.offer().document(), transfer.terms(target.origin()), large))
                .filter(answer -> answer.layout().size() == file.size())
                .orElse(null);
        if (upload == null) {
            return;
        }
        PartSender sender = new PartSender(
                upload,
                new Reading(transfer),
                (offset, parts) -> inTurn(() -> transport.sendParts(upload.ticket(), offset, parts)));
        long held = sender.done();
        transfer.targetHolds(held);
        if (held > 0) {
            resumed.add(file.location());
            tell(file, "goes on after " + held + " of " + file.size() + " bytes");
            transfer.sendingAhead(held);
            transfer.progress(held);
        } else if (resumed.remove(file.location())) {
            tell(file, "starts afresh after all");
        }
        // A member can be read only from its start.
        int mostStreams = Bundles.of(task).isMember(file) ? 1 : SyncSettings.streams(task.settings());
        Checksum whole =
                sender.send(task.environment(), mostStreams, task.settings().get(PartSettings.PART_SIZE));
        transfer.requireUnchanged();
        // The earlier parts may hide a change. Of a file that is still early, a later run downloads all in any case.
        boolean inQuestion = held > 0 && wasEarly && (task.has(Trait.LOCAL) || !early);
        if ((inQuestion || transfer.checksum() != null)
                && !transfer.readChecksum().equals(whole)) {
            target.discardParts(List.of(large.version()));
            throw Failure.conflict("it has changed, although its times have not")
                    .tagged(Parts.REFUSED);
        }
        transfer.sentAhead(new Insert.InParts(upload.ticket(), whole));
    }

    private void tell(Entry file, String news) {
        String note = task.reference(file.location()) + " " + news;
        reporter.note(note);
        LOG.info("{}: {}", task.key(), note);
    }

    private void inTurn(Runnable request) {
        Threads.acquire(streams, 1);
        try {
            atTarget(() -> {
                request.run();
                return true;
            });
        } finally {
            streams.release();
        }
    }

    private static <T> T atTarget(Supplier<T> request) {
        try {
            return request.get();
        } catch (Failure failure) {
            throw failure.fault() == Fault.UNAVAILABLE ? failure : failure.tagged(Parts.REFUSED);
        }
    }

    private final class Reading implements PartSender.Reading {
        private final Transfer transfer;

        Reading(Transfer transfer) {
            this.transfer = transfer;
        }

        @Override
        public InputStream open(long offset) {
            InputStream bytes = task.source().open(transfer.entry().location(), offset);
            return new ProxyInputStream(task.throttle().slow(bytes, control)) {
                @Override
                protected void afterRead(int count) {
                    transfer.sendingAhead(Math.max(0, count));
                }
            };
        }

        @Override
        public void confirmPart(long length) {
            transfer.requireUnchanged();
            transfer.progress(length);
        }

        @Override
        public Failure explain(Exception e) {
            return transfer.unlessChanged(
                    e instanceof IOException io
                            ? Failure.of(
                                    "read " + task.reference(transfer.entry().location()), io)
                            : (Failure) e);
        }
    }

    /** Lets the target forget the files that have landed, changed or left. What fails here is done by a later run. */
    @Override
    public void afterScan(Offers offers) {
        effects.perform(() -> {
            List<Begun> over = new ArrayList<>();
            try {
                begun.forEach(text -> Optional.of(Begun.parse(text))
                        .filter(file -> !prospects.mayGoOn(file))
                        .ifPresent(over::add));
                for (List<Begun> some : Lists.partition(over, DISCARDS_IN_A_REQUEST)) {
                    discard(some);
                    ledger.transaction(() -> some.forEach(file -> begun.remove(file.toText())));
                }
            } catch (Failure failure) {
                LOG.debug("{}: cannot have parts discarded yet: {}", task.key(), failure.getMessage());
            }
        });
    }

    /** A target that refuses this has no parts, or removes them after PartRetention. */
    private void discard(List<Begun> files) {
        try {
            target.discardParts(files.stream().map(Begun::version).toList());
        } catch (Failure failure) {
            if (failure.fault() == Fault.UNAVAILABLE) {
                throw failure;
            }
        }
    }
}
