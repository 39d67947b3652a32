package org.longshore.send;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.longshore.config.Settings;
import org.longshore.keep.KeepSettings;
import org.longshore.lua.LuaSettings;
import org.longshore.state.Database;
import org.longshore.state.Facts;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.Handshake;
import org.longshore.wire.Origin;
import org.longshore.wire.Stamp;
import org.longshore.wire.Transport;

/**
 * Ties a task's ledger to one target as it is now. Before a run changes anything, it leaves its number at the target.
 * The next run expects to find that number: a higher one means that the ledger is an old copy, and a lower one, or none,
 * that the target is another, or is itself an old copy.
 */
public final class TargetStamp {
    enum Finding {
        SAME,
        OLDER_LEDGER,
        OTHER_TARGET
    }

    /**
     * What the ledger knows of its stamp.
     *
     * @param issued the last number that may have reached the target
     * @param confirmed the target's last answer
     * @param anchor the folder that holds the stamp; empty until there is one
     */
    record Known(long issued, Stamp confirmed, String anchor) {
        static final Known NONE = new Known(0, new Stamp(0, 0), "");

        /** The storage's word counts where it has a stamp, because its connector's state may be lost or shared. */
        Finding compare(Stamp found) {
            if (Math.max(found.stored(), found.remembered()) > issued) {
                return Finding.OLDER_LEDGER;
            }
            boolean behind = confirmed.stored() > 0
                    ? found.stored() < confirmed.stored()
                    : found.remembered() < confirmed.remembered();
            return behind ? Finding.OTHER_TARGET : Finding.SAME;
        }

        private String toText() {
            return issued + " " + confirmed.stored() + " " + confirmed.remembered() + " " + anchor;
        }

        private static Known parse(String text) {
            String[] parts = text.split(" ", 4);
            return new Known(
                    Long.parseLong(parts[0]), new Stamp(Long.parseLong(parts[1]), Long.parseLong(parts[2])), parts[3]);
        }
    }

    private final Task task;
    private final Facts facts;
    private final Transport target;
    private final Handshake handshake;
    private final Known known;
    private final Stamp found;
    private final Origin origin;
    private boolean advanced;

    /** Shakes hands with the target, and changes nothing. The roots of the last handshake keep their order. */
    TargetStamp(Task task, Database database, String sender, Transport target, Optional<Handshake> last) {
        this.task = task;
        this.target = target;

        facts = new Facts(database);
        known = facts.get(fact()).map(Known::parse).orElse(Known.NONE);
        Transport.Greeting greeting = target.greet(sender, known.anchor());
        handshake = last.map(greeting.handshake()::preferring).orElse(greeting.handshake());
        found = greeting.stamp();
        Settings settings = task.settings();
        origin = new Origin(
                sender,
                1 + Math.max(known.issued(), Math.max(found.stored(), found.remembered())),
                SyncSettings.isMirror(settings)
                        ? Origin.Keep.TRASH
                        : KeepSettings.keepsNoVersions(settings) ? Origin.Keep.NOTHING : Origin.Keep.VERSION);
    }

    /** The same for as long as the state lasts, and for no other task. */
    public static String senderOf(Task task, State state) {
        return DigestUtils.sha256Hex(state.connectorId() + " " + task.key()).substring(0, 16);
    }

    /** Whether the target has had runs of this task that its ledger does not know of. */
    public static boolean isAhead(Transport target, Task task, State state) {
        // A run that starts during the first look would make it seem so.
        return Stream.generate(() -> new TargetStamp(task, state.database(), senderOf(task, state), target, Optional.empty()))
                .limit(2)
                .allMatch(stamp -> stamp.finding() == Finding.OLDER_LEDGER);
    }

    Handshake handshake() {
        return handshake;
    }

    Origin origin() {
        return origin;
    }

    Finding finding() {
        return known.compare(found);
    }

    /** The last run that this ledger knows of. */
    long lastRun() {
        return known.issued();
    }

    boolean isMissing() {
        return known.anchor().isEmpty();
    }

    /** Call it before any change, with a reference that is about to change. */
    synchronized void advance(String reference) {
        if (!advanced) {
            facts.put(fact(), new Known(origin.run(), known.confirmed(), known.anchor()).toText());
            Known now = known;
            for (String anchor : anchorsFor(reference)) {
                now = new Known(origin.run(), target.stamp(origin.sender(), anchor, origin.run()), anchor);
                if (now.confirmed().stored() > 0) {
                    break;
                }
            }
            facts.put(fact(), now.toText());
            advanced = true;
        }
    }

    /** The root comes before TargetUri, which a job that has read its files may remove. But it may be closed to us. */
    private List<String> anchorsFor(String reference) {
        return Stream.of(usable(known.anchor()), handshake.rootOf(configured().orElse(reference)), configured())
                .flatMap(Optional::stream)
                .distinct()
                .toList();
    }

    private Optional<String> configured() {
        return task.settings().find(LuaSettings.TARGET_URI).flatMap(this::usable);
    }

    private Optional<String> usable(String folder) {
        return Optional.of(folder).filter(handshake::holds).map(handshake::resolve);
    }

    private String fact() {
        return "stamp " + task.key();
    }
}
