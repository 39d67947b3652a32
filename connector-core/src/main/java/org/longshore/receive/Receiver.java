package org.longshore.receive;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOFunction;
import org.longshore.config.Settings;
import org.longshore.keep.Area;
import org.longshore.keep.Areas;
import org.longshore.keep.BinAllocator;
import org.longshore.keep.StoredHoldings;
import org.longshore.parts.PartReceiver;
import org.longshore.receive.write.Committer;
import org.longshore.receive.write.DocumentWriter;
import org.longshore.receive.write.LandSettings;
import org.longshore.receive.write.Sweeper;
import org.longshore.receive.write.Writers;
import org.longshore.spi.Checksum;
import org.longshore.spi.Control;
import org.longshore.spi.Entry;
import org.longshore.spi.Environment;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.spi.Store;
import org.longshore.state.ReceiptLog;
import org.longshore.state.StagingJournal;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.task.Tasks;
import org.longshore.wire.Count;
import org.longshore.wire.InsertBody;
import org.longshore.wire.KeptSizes;
import org.longshore.wire.LargeFile;
import org.longshore.wire.OpenUpload;
import org.longshore.wire.Outcome;
import org.longshore.wire.PastReceipt;
import org.longshore.wire.Transport;

/**
 * The receiving side of a connector: all that a sender can ask of it, in typed form. The HTTP actions and {@link
 * InProcessTransport} both call it, so every check is made here. Many threads call it at once.
 *
 * <p>A {@code section} names a task. Empty text means all tasks, or whichever holds the reference.
 */
public final class Receiver implements AutoCloseable {
    private final Tasks tasks;
    private final Sweeper sweeper;
    private final PartReceiver parts;
    private final Areas areas;
    private final ReceiptLog receipts;
    private final Writers writers;
    private final Handshaker handshaker;
    private final Inserter inserter;
    private final Changer changer;
    private final Stamps stamps;
    private final Committer committer;
    private final BinAllocator bins;
    private final Offload offload;

    /** A receiver that lands every document itself. */
    public Receiver(List<Task> tasks, State state) {
        this(
                tasks,
                state,
                Offload.NONE,
                tasks.stream()
                        .flatMap(task -> task.ownFiles().stream())
                        .distinct()
                        .toList());
    }

    /** A sender on the same machine must not scan {@code ownFiles}, the identities of the connector's own files. */
    public Receiver(List<Task> all, State state, Offload offload, List<String> ownFiles) {
        tasks = new Tasks(all);
        sweeper = new Sweeper(state.connectorId(), new StagingJournal(state.database()), state.scratchFolder());
        parts = new PartReceiver(state.database(), sweeper);
        areas = new Areas(state.database());
        receipts = new ReceiptLog(state.database());
        Task first = all.get(0);
        writers = new Writers(
                first.environment(), Settings.of(first.settings().config()).get(LandSettings.WRITERS));
        stamps = new Stamps(state.database(), sweeper);
        bins = new BinAllocator(first.environment(), areas::add);
        this.offload = offload;
        handshaker = new Handshaker(tasks, ownFiles, stamps);
        committer = new Committer(stamps::requireCurrent);
        inserter = newInserter();
        changer = new Changer(tasks, committer, bins, sweeper, writers);
    }

    private Receiver(Receiver earlier, List<Task> all, List<String> ownFiles) {
        tasks = new Tasks(all);
        sweeper = earlier.sweeper;
        parts = earlier.parts;
        areas = earlier.areas;
        receipts = earlier.receipts;
        writers = earlier.writers;
        stamps = earlier.stamps;
        bins = earlier.bins;
        offload = earlier.offload;
        committer = earlier.committer;
        handshaker = new Handshaker(tasks, ownFiles, stamps);
        inserter = newInserter();
        changer = new Changer(tasks, committer, bins, sweeper, writers);
    }

    private Inserter newInserter() {
        return new Inserter(
                tasks, offload, stamps, new DocumentWriter(committer, bins), parts, bins, sweeper, writers, receipts);
    }

    /**
     * A receiver for the tasks of an edited config. Requests in flight finish with this one, and the two share their
     * locks, stamps and writers, so only the later one is closed.
     */
    public Receiver with(List<Task> edited, List<String> ownFiles) {
        return new Receiver(this, edited, ownFiles);
    }

    /**
     * Fails at once if the storage is down.
     *
     * @param anchor the folder that holds the sender's stamp
     * @param raiseTo the run that is about to change the target, after which requests of earlier runs are refused
     */
    public Transport.Greeting greet(String section, String sender, String anchor, Optional<Long> raiseTo) {
        return new Transport.Greeting(
                handshaker.handshake(section), handshaker.stamp(section, sender, anchor, raiseTo));
    }

    /** The task that a request about this reference goes to, if any. */
    public Optional<Task> taskOf(String section, String reference) {
        return tasks.tryFind(section, reference, true);
    }

    /** Refuses an Insert that is wrong as a whole, or returns the tasks that it may touch. It changes nothing. */
    public List<Task> admit(InsertRequest request) {
        return inserter.admit(request);
    }

    /** Lands the documents of a request that {@link #admit} has passed, and gives a result for each, in order. */
    public void insert(
            InsertRequest request, InsertBody body, Operation operation, Consumer<InsertRequest.Result> results) {
        inserter.insert(request, body, operation, results);
    }

    /** Begins a try at a large file, which is the request's one document. Empty if it must come in one go. */
    public Optional<OpenUpload> beginParts(InsertRequest request, LargeFile file) {
        return inserter.beginParts(request, file);
    }

    /** Takes the parts from this offset to the end of its range. {@code body} opens each by its position. */
    public void receiveParts(String ticket, long offset, IOFunction<Integer, InsertBody.Opened> body) {
        parts.receive(tasks.all(), ticket, offset, new Control(), body);
    }

    /** How far a large file has got, if one is unfinished there. */
    public Optional<PartReceiver.Arrival> arrivalAt(Task task, Location file) {
        return parts.arrivalAt(task, file);
    }

    public boolean isReceivingParts(Task task) {
        return parts.isReceiving(task);
    }

    public void discardParts(String sender, List<String> versions) {
        parts.discard(tasks.all(), sender, versions);
    }

    /** Moves files to the trash or to their versions, and gives a result for each, in order. */
    public void delete(List<Change.Delete> changes, Operation operation, Consumer<Change.Result> results) {
        changer.delete(changes, operation, results);
    }

    /** Gives a result for each, in order. The reference of one that is made says where the bytes are stored. */
    public void move(List<Change.Relocate> changes, Operation operation, Consumer<Change.Result> results) {
        new Mover(changer, receipts).move(changes, operation, results);
    }

    /** The operation's report counts the files that were wider as {@link Count#NARROWED}. */
    public void narrow(List<Change.Narrow> changes, Operation operation, Consumer<Change.Result> results) {
        changer.narrow(changes, operation, results);
    }

    public void update(List<Change.Update> changes, Operation operation, Consumer<Change.Result> results) {
        changer.update(changes, operation, results);
    }

    /**
     * Starts to make a receipt for what is at the reference now. It blocks while many others are under way.
     *
     * @param deep whether to read the file back, even if the store knows its checksum
     */
    public CompletableFuture<Outcome> stat(String id, String section, String reference, boolean deep) {
        return writers.submit(() -> {
            try {
                return receiptOf(id, tasks.find(section, reference, false), reference, deep);
            } catch (Failure failure) {
                return new Outcome.Failed(id, reference, failure);
            }
        });
    }

    private Outcome receiptOf(String id, Task task, String reference, boolean deep) {
        Location location = task.confine(reference);
        // A sender that has lost a receipt takes this answer for the last word on its request.
        committer.awaitCommit(task, location);
        Entry file = task.file(location);
        Store store = task.store();
        Checksum checksum = deep ? store.readBack(file.location()) : store.checksum(file);
        if (!store.isWhole(file)) {
            // The recorded checksum would vouch for something that is no longer there.
            checksum = new Checksum(~checksum.crc32c(), checksum.length());
        }
        Location stored = store.storedAt(file);
        int mode = task.settings().find(LandSettings.FORCED_MODE).isPresent() ? 0 : file.mode();
        return new Outcome.Landed(id, reference, task.reference(stored), checksum, false, mode, store.describe(file));
    }

    /** Fails if no root holds the folder. */
    public FileListing list(String section, String folder) {
        Task task = tasks.find(section, folder, true);
        return new FileListing(task, task.confine(folder));
    }

    /** Streams the receipts that the sender was given, from that run on. */
    public void receipts(String sender, long fromRun, Consumer<PastReceipt> past) {
        receipts.forEach(sender, fromRun, line -> past.accept(PastReceipt.parse(line)));
    }

    /** The holdings of the reference's task. Fails if no root holds it. */
    public StoredHoldings holdings(String section, String reference) {
        Task task = tasks.find(section, reference, true);
        task.confine(reference);
        return new StoredHoldings(task);
    }

    /** Removes the sender's earlier versions that are older than the retention. */
    public void expire(String section, String sender, Duration retention) {
        handshaker.writable(section).forEach(task -> areas.expire(task, Area.Kind.VERSIONS, sender, retention));
    }

    /** The size of what this sender has left in versions, the trash and parts, or of all that is there if it is empty text. */
    public KeptSizes kept(String section, String sender) {
        return handshaker.writable(section).stream()
                .map(task -> new KeptSizes(
                        size(task, Area.Kind.VERSIONS, sender),
                        size(task, Area.Kind.TRASH, sender),
                        parts.waiting(task, sender)))
                .reduce(KeptSizes.NONE, KeptSizes::plus);
    }

    private KeptSizes.Size size(Task task, Area.Kind kind, String sender) {
        Areas.Size size = areas.size(task, kind, sender);
        return new KeptSizes.Size(size.files(), size.bytes());
    }

    /** Removes the temporary files that a crash or a failed request has left. Call it every few seconds. */
    public void sweep() {
        parts.expire(tasks.all());
        sweeper.sweep(tasks.all());
    }

    /** Writes the latest receipts to the state file. Call it every few seconds. */
    public void flush() {
        receipts.flush();
    }

    Environment environment() {
        return tasks.all().get(0).environment();
    }

    /** The state and the tasks' stores stay open. */
    @Override
    public void close() {
        writers.close();
        flush();
    }
}
