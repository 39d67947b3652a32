package org.longshore.hadoop.mapreduce;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.longshore.spi.Engine;

/** Shares files out among map tasks, so that all take about as long. */
final class Splits {
    private Splits() {}

    /** The heaviest files go first, each to the split that has least so far. No split is empty. */
    static <T> List<List<T>> balance(List<T> files, ToLongFunction<T> size, int most) {
        record Share<T>(List<T> files, long weight) {}
        PriorityQueue<Share<T>> shares = new PriorityQueue<>(Comparator.comparingLong(Share::weight));
        IntStream.range(0, Math.min(most, files.size())).forEach(i -> shares.add(new Share<>(new ArrayList<>(), 0)));
        files.stream().sorted(Comparator.comparingLong(size).reversed()).forEach(file -> {
            Share<T> lightest = shares.remove();
            lightest.files().add(file);
            shares.add(new Share<>(lightest.files(), lightest.weight() + Engine.weightOf(size.applyAsLong(file))));
        });
        return shares.stream().map(Share::files).toList();
    }
}
