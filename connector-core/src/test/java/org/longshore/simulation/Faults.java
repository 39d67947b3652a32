package org.longshore.simulation;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;

/** Decides, at each effect of either side, whether it fails, whether that side crashes, and what else happens just then. */
final class Faults {
    /** A step that takes more effects than this does not end. */
    private static final int MOST_EFFECTS = 50_000;

    private final World world;
    private final double errorRate;
    private final double crashRate;
    private final double raceRate;
    private final double requestRate;
    private final Map<String, Runnable> aimed = new LinkedHashMap<>();
    private boolean enabled;
    private int effects;
    private long fired;

    /** Gentle episodes get far into each run, and harsh ones pile faults on the handling of faults. */
    Faults(World world) {
        this.world = world;
        errorRate = world.pick(0.0, 0.02, 0.06, 0.1, 0.15, 0.2);
        crashRate = world.pick(0.0, 0.003, 0.01, 0.02);
        raceRate = world.pick(0.0, 0.01, 0.05);
        requestRate = world.pick(0.1, 0.3, 0.5, 0.6);
    }

    void beginStep(boolean withFaults) {
        enabled = withFaults;
        effects = 0;
    }

    /** A run gives up at once if its first request fails, so those that only read are hit less often. */
    boolean hitsRequest(boolean changes) {
        return enabled && world.chance(changes ? requestRate : requestRate / 5);
    }

    /** Counts a fault at the moment when it fires. */
    void fire(String kind, Object detail) {
        fired++;
        world.totals.fault(kind);
        world.timeline.note("FAULT", kind, detail);
    }

    /** For a test that tells one story: acts once, at the moment that starts so, as in "after renames to /out/1/a". */
    void aim(String moment, Runnable act) {
        aimed.put(moment, act);
    }

    Set<String> stillAimed() {
        return aimed.keySet();
    }

    long fired() {
        return fired;
    }

    EffectGate at(Machine machine) {
        return new EffectGate() {
            @Override
            public <T> T perform(Kind kind, String verb, String path, Supplier<T> effect) {
                machine.requireAlive();
                world.model.require(++effects < MOST_EFFECTS, () -> "the step does not end");
                if (enabled && world.chance(raceRate)) {
                    world.interrupt();
                }
                strike(machine, kind, "before", verb, path);
                world.timeline.note(machine.name(), verb, path);
                T result;
                try {
                    result = effect.get();
                } finally {
                    world.model.afterEffect();
                }
                if (kind != Kind.READ) {
                    strike(machine, kind, "after", verb, path);
                }
                return result;
            }
        };
    }

    private void strike(Machine machine, EffectGate.Kind kind, String when, String verb, String path) {
        if (!aimed.isEmpty()) {
            String moment = when + " " + verb + " " + path;
            aimed.keySet().stream()
                    .filter(moment::startsWith)
                    .findFirst()
                    .map(aimed::remove)
                    .ifPresent(Runnable::run);
        }
        if (!enabled) {
            return;
        }

        double draw = world.random.nextDouble();
        if (draw < crashRate * (kind == EffectGate.Kind.READ ? 0.2 : 1)) {
            fire(label(machine, "crashes", when, kind), verb + " " + path);
            throw machine.crash();
        }
        if (kind != EffectGate.Kind.REQUEST && 1 - draw < errorRate * errorShare(kind)) {
            Fault fault = world.pick(
                    Fault.UNAVAILABLE,
                    Fault.UNAVAILABLE,
                    Fault.UNAVAILABLE,
                    Fault.UNAVAILABLE,
                    Fault.FAILED,
                    Fault.DENIED);
            // A store that refuses has done nothing, and it does not refuse to show what it has just shown.
            if (fault == Fault.DENIED && (when.equals("after") || kind != EffectGate.Kind.WRITE)) {
                fault = Fault.UNAVAILABLE;
            }
            fire(label(machine, "has an error", when, kind), verb + " " + path + ": " + fault);
            if (kind == EffectGate.Kind.READ && fault == Fault.FAILED) {
                world.model.unreadable(path);
            }
            throw new Failure(fault, "a simulated error as it " + verb + " " + path);
        }
    }

    /** Reads are many and alike, and a commit that fails mostly ends its run. */
    private static double errorShare(EffectGate.Kind kind) {
        return switch (kind) {
            case COMMIT -> 0.05;
            case READ -> 0.6;
            default -> 1;
        };
    }

    private static String label(Machine machine, String what, String when, EffectGate.Kind kind) {
        return machine.name() + " " + what + " " + when + " a " + kind.name().toLowerCase(Locale.ROOT);
    }
}
