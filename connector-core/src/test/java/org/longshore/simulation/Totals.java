package org.longshore.simulation;

import com.google.common.collect.Sets;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** How many faults of each kind have fired, and how much work was done in spite of them. */
final class Totals {
    private final Map<String, Long> faults = new TreeMap<>();
    private final Map<String, Long> work = new TreeMap<>();
    private long allFaults;

    void fault(String kind) {
        faults.merge(kind, 1L, Long::sum);
        allFaults++;
    }

    void count(String what) {
        work.merge(what, 1L, Long::sum);
    }

    long faults() {
        return allFaults;
    }

    /** The names of all that has happened at least once. */
    Set<String> kinds() {
        return Sets.union(faults.keySet(), work.keySet());
    }

    @Override
    public String toString() {
        return table(Map.of("faults, of which:", allFaults)) + table(faults) + "\n" + table(work);
    }

    private static String table(Map<String, Long> counts) {
        return counts.entrySet().stream()
                .map(count -> String.format(Locale.ROOT, "%,11d  %s%n", count.getValue(), count.getKey()))
                .collect(Collectors.joining());
    }
}
