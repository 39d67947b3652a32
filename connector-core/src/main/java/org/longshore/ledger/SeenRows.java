package org.longshore.ledger;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** The ledger rows that a scan came across, at one bit each, so that an unchanged file costs no write. */
public final class SeenRows {
    private static final int PAGE_BITS = 16;
    private static final int IN_PAGE = (1 << PAGE_BITS) - 1;

    private final Map<Long, BitSet> pages = new HashMap<>();
    private long count;

    public void add(long id) {
        if (!contains(id)) {
            pages.computeIfAbsent(id >> PAGE_BITS, page -> new BitSet()).set((int) (id & IN_PAGE));
            count++;
        }
    }

    public boolean contains(long id) {
        BitSet page = pages.get(id >> PAGE_BITS);
        return page != null && page.get((int) (id & IN_PAGE));
    }

    public long count() {
        return count;
    }
}
