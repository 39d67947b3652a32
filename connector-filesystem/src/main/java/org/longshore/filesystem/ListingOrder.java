package org.longshore.filesystem;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/**
 * Puts the names of a huge folder in order, in stretches. The system lists them in none, and each file would then touch
 * other pages of the ledger's indexes than the one before it.
 */
final class ListingOrder {
    /** The rows of a smaller folder lie close together anyway, and sorting would add a tenth to its rescan. */
    static final int AS_LISTED = 5_000;

    /** This many names take about 20 MiB. */
    static final int SORTED_AT_ONCE = 250_000;

    private ListingOrder() {}

    static void forEach(Path folder, Iterator<Path> children, Consumer<Path> action) {
        for (int done = 0; done < AS_LISTED && children.hasNext(); done++) {
            action.accept(children.next());
        }
        while (children.hasNext()) {
            List<Path> names = new ArrayList<>();
            while (names.size() < SORTED_AT_ONCE && children.hasNext()) {
                names.add(children.next().getFileName());
            }
            Collections.sort(names);
            names.forEach(name -> action.accept(folder.resolve(name)));
        }
    }
}
