package org.longshore.send.batch;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.longshore.plan.Offer;

/** Gathers offers until there are enough of them, or enough bytes, or as much XML as a request may have. */
final class Batcher {
    /** Half of what a target takes, which leaves room for escapes. */
    private static final long MOST_MARKUP = 16 << 20;

    /** From this many files, a batch may end where a folder does. */
    private static final int WORTH_SENDING = 1000;

    private final Set<String> folders = new HashSet<>();
    private String folder = "";
    private boolean foldersAlternate;
    private final boolean endsAtFolders;
    private final int mostFiles;
    private final long mostBytes;
    private final Consumer<List<Offer>> whenFull;
    private List<Offer> batch = new ArrayList<>();
    private long bytes;
    private long markup;

    /**
     * @param endsAtFolders for a target that commits each folder's files together. It then makes no further commits, and
     *     can work on one batch while the next is read
     */
    Batcher(int mostFiles, long mostBytes, boolean endsAtFolders, Consumer<List<Offer>> whenFull) {
        this.endsAtFolders = endsAtFolders;
        this.mostFiles = mostFiles;
        this.mostBytes = mostBytes;
        this.whenFull = whenFull;
    }

    void add(Offer offer) {
        if (offer.entry().size() > mostBytes - bytes) {
            flush();
        }
        if (endsAtFolders) {
            enter(offer.document().reference());
        }
        batch.add(offer);
        bytes += offer.entry().size();
        markup += markupOf(offer);
        if (batch.size() >= mostFiles || bytes >= mostBytes || markup >= MOST_MARKUP) {
            flush();
        }
    }

    /** About how many bytes of InsertXML describe the offer. */
    private static long markupOf(Offer offer) {
        return 400
                + 2L * (offer.reference().length() + offer.source().path().length())
                + offer.document().fields().stream()
                        .mapToLong(field ->
                                40 + 2L * (field.name().length() + field.value().length()))
                        .sum();
    }

    private void enter(String reference) {
        String next = reference.substring(0, reference.lastIndexOf('/') + 1);
        if (!next.equals(folder)) {
            foldersAlternate |= folders.contains(next);
            if (!foldersAlternate && batch.size() >= WORTH_SENDING) {
                flush();
            }
            folders.add(next);
            folder = next;
        }
    }

    void flush() {
        if (!batch.isEmpty()) {
            List<Offer> full = batch;
            batch = new ArrayList<>();
            bytes = 0;
            markup = 0;
            folders.clear();
            folder = "";
            foldersAlternate = false;
            whenFull.accept(full);
        }
    }
}
