package org.longshore.filesystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.filesystem.ListingOrder.AS_LISTED;
import static org.longshore.filesystem.ListingOrder.SORTED_AT_ONCE;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ListingOrderTest {
    @Test
    void eachChildOfAHugeFolderComesOnceAndAllButTheFirstComeInSortedStretches() {
        Path folder = Path.of("folder");
        int endOfStretch = AS_LISTED + SORTED_AT_ONCE;
        List<Path> children = IntStream.range(0, endOfStretch + 100)
                .mapToObj(i -> folder.resolve("file-" + i))
                .toList();
        List<Path> listed = new ArrayList<>(children);
        Collections.shuffle(listed, new Random(1));
        List<Path> visited = new ArrayList<>();

        ListingOrder.forEach(folder, listed.iterator(), visited::add);

        Collections.sort(listed.subList(AS_LISTED, endOfStretch));
        Collections.sort(listed.subList(endOfStretch, listed.size()));
        assertThat(visited).isEqualTo(listed);
    }
}
