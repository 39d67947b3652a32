package org.longshore.state;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads many rows a page at a time, so that memory stays flat and the action may change the table. */
public final class Pages {
    public static final int SIZE = 1000;

    private Pages() {}

    public static <K, T> void forEach(
            K before, Function<K, List<T>> pageAfter, Function<T, K> keyOf, Consumer<T> action) {
        for (List<T> page = pageAfter.apply(before);
                !page.isEmpty();
                page = pageAfter.apply(keyOf.apply(page.get(page.size() - 1)))) {
            page.forEach(action);
        }
    }
}
