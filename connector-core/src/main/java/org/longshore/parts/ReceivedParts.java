package org.longshore.parts;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import org.longshore.spi.Checksum;
import org.longshore.spi.PartialFile;

/** What the parts of one file add up to. */
public final class ReceivedParts {
    private final NavigableMap<Long, ReceivedPart> byOffset = new ConcurrentSkipListMap<>();

    /** A part takes the place of an earlier one with its offset. */
    public void add(ReceivedPart part) {
        byOffset.put(part.offset(), part);
    }

    void retain(List<PartialFile.Part> held) {
        byOffset.keySet().retainAll(held.stream().map(PartialFile.Part::offset).collect(Collectors.toSet()));
    }

    long bytes() {
        return byOffset.values().stream()
                .mapToLong(part -> part.checksum().length())
                .sum();
    }

    public Map<Long, Checksum> checksums() {
        return new TreeMap<>(Maps.transformValues(byOffset, ReceivedPart::checksum));
    }

    public List<PartialFile.Part> asStored() {
        return byOffset.values().stream().map(ReceivedPart::asStored).toList();
    }

    /** The checksum of the file's first bytes, if no part of them is missing, and one ends or has its head there. */
    public Optional<Checksum> checksumOfFirst(long length) {
        Checksum sum = Checksum.EMPTY;
        while (sum.length() < length) {
            ReceivedPart part = byOffset.get(sum.length());
            Checksum next = part == null
                    ? null
                    : part.checksum().length() <= length - sum.length() ? part.checksum() : part.head();
            if (next == null) {
                return Optional.empty();
            }
            sum = sum.followedBy(next);
        }
        return Optional.of(sum).filter(found -> found.length() == length);
    }
}
