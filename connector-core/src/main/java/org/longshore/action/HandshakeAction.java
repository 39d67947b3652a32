package org.longshore.action;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.longshore.config.Type;
import org.longshore.receive.Stamps;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.spi.Packer;
import org.longshore.task.Task;
import org.longshore.wire.Handshake;
import org.longshore.wire.Stamp;

/** Tells a sender where it may put files. It fails at once if the storage is down. */
record HandshakeAction(Setup setup, Stamps stamps) implements Action {
    private static final Parameter<String> ANCHOR =
            Parameter.text("Anchor", "With Sender: the folder that holds its stamp.");
    private static final Parameter<Long> RUN = new Parameter<>(
            "Run",
            Type.number(1, Long.MAX_VALUE),
            "",
            "With Anchor: the number of a run that is about to change the target. Requests of earlier runs are refused from then on.");
    private static final int BATCH_SIZE = 100;
    private static final int PACKED_BATCH_SIZE = 5000;

    @Override
    public Spec spec() {
        return Spec.of(
                "Handshake",
                Spec.Role.ADMIN,
                "Gives a sending connector the writable roots and the preferred batch size.",
                Parameter.CONFIG_SECTION,
                Parameter.SENDER,
                ANCHOR,
                RUN);
    }

    @Override
    public Reply run(Call call) {
        List<Task> tasks = TaskChoice.namedOrAll(setup, call).stream()
                .filter(task -> task.store().isWritable())
                .toList();
        if (tasks.isEmpty()) {
            throw Failure.denied("its task is read-only; set Writable=True in that task's section");
        }
        requireOneReachable(tasks.iterator());
        List<String> identities = tasks.stream()
                .flatMap(task -> task.namespace().roots().stream().map(task.store()::identity))
                .toList();
        long packSize = tasks.stream()
                .flatMap(task -> task.store().packer().stream())
                .mapToLong(Packer::packSize)
                .max()
                .orElse(0);
        Map<String, Long> engines = new TreeMap<>();
        tasks.forEach(task -> setup.engineOf(task)
                .ifPresent(engine -> task.namespace()
                        .roots()
                        .forEach(root -> engines.put(task.reference(root), engine.threshold()))));
        return new Reply.Data(new Handshake(
                        tasks.stream().map(Task::namespace).toList(),
                        packSize > 0 ? PACKED_BATCH_SIZE : BATCH_SIZE,
                        packSize,
                        engines,
                        Handshake.thisProcess(),
                        identities,
                        setup.ownFiles())
                .toNode()
                .add(stamp(call).toNode()));
    }

    private Stamp stamp(Call call) {
        String sender = call.text(Parameter.SENDER);
        String anchor = call.exactlyOrEmpty(ANCHOR);
        // The sender may name a folder of a root that this config no longer has.
        if (sender.isEmpty()
                || TaskChoice.namedOrAll(setup, call).stream()
                        .noneMatch(task ->
                                task.store().isWritable() && task.namespace().holds(anchor))) {
            return new Stamp(0, sender.isEmpty() ? 0 : stamps.remembered(sender));
        }
        Task task = setup.taskFor(call.text(Parameter.CONFIG_SECTION), anchor, true);
        Location folder = task.confineForWriting(anchor);
        return call.find(RUN)
                .map(run -> stamps.advance(sender, run, task, folder))
                .orElseGet(() -> stamps.read(sender, task, folder));
    }

    private static void requireOneReachable(Iterator<Task> tasks) {
        Task task = tasks.next();
        try {
            task.store().stat(task.namespace().roots().get(0));
        } catch (Failure failure) {
            if (!tasks.hasNext()) {
                throw failure;
            }
            requireOneReachable(tasks);
        }
    }
}
