package org.longshore.send.departure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.longshore.ledger.Landings;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Row;
import org.longshore.ledger.SeenRows;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.task.Task;

/**
 * Finds the row that a new file may have had under another name.
 *
 * <p>An inode says that it is the same file. Without one, a rename looks just like a delete and an equal new file. A mirror
 * ends up the same either way, so it pairs a new file with one of the same root that the scan has missed. An archive must
 * keep the copy of a deleted file, so it does not.
 */
final class FormerNames implements AutoCloseable {
    private final Task task;
    private final Ledger ledger;
    private final SeenRows seen;
    private final boolean pairsByContent;
    private final long lastId;
    /** The rows with no inode that the scan has missed, each as LIKENESS/CHECKSUM/NAME/PATH, with its path as the note. */
    private final Backlog missed;

    private boolean hasScanEnded;
    private boolean isIndexed;

    FormerNames(Task task, Ledger ledger, SeenRows seen, boolean pairsByContent) {
        this.task = task;
        this.ledger = ledger;
        this.seen = seen;
        this.pairsByContent = pairsByContent;
        lastId = ledger.rows().lastId();
        missed = new Backlog(ledger.database());
    }

    /** Whether only the end of the scan can tell if this file had another name. */
    boolean needsWholeScan(Entry file) {
        return pairsByContent && file.inode() == null && file.size() > 0;
    }

    void scanEnded() {
        hasScanEnded = true;
    }

    /** It reads neither the file nor the source. */
    boolean mayExistFor(Entry file) {
        return file.inode() != null
                ? !sameInode(file).isEmpty()
                : likenessesOf(file).stream()
                        .anyMatch(likeness -> missed.firstBelow(likeness).isPresent());
    }

    /** The file's content, where a former row proves it as well as a row proves that a file is unchanged. */
    Optional<Checksum> provenContent(Entry file) {
        Optional<Row> proof = file.inode() != null
                // Some file systems make inode numbers up. With the same name too, only a folder above has been
                // renamed.
                ? sameInode(file).stream()
                        .filter(row -> row.isAt(file) && row.seen().recheck() == null && hasNameOf(row, file))
                        .findFirst()
                : byTag(file.location(), Row.Seen.of(file))
                        .flatMap(missed::firstBelow)
                        .flatMap(this::rowOf);
        return proof.map(Row::claim).filter(Row.Claim::isSettled).map(Row.Claim::landed);
    }

    /** A row that has landed this content, and whose source is not among {@code taken}. It may still be at the source. */
    Optional<Row> take(Entry file, Checksum content, Set<Location> taken) {
        Predicate<Row> fits =
                row -> row.claim() != null && row.requireClaim().isSettledOn(content) && !taken.contains(row.source());
        if (file.inode() != null) {
            return sameInode(file).stream().filter(fits).max(Comparator.comparing(row -> hasNameOf(row, file)));
        }
        for (Location likeness : likenessesOf(file)) {
            Location alike = likeness.child(content.toString());
            for (Location below : List.of(alike.child(file.location().name()), alike)) {
                for (var next = missed.firstBelow(below); next.isPresent(); next = missed.firstBelow(below)) {
                    missed.remove(next.get().getKey());
                    Optional<Row> row = rowOf(next.get()).filter(fits);
                    if (row.isPresent()) {
                        return row;
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static boolean hasNameOf(Row row, Entry file) {
        return row.source().name().equals(file.location().name());
    }

    /** A name that has already landed as this file, and is being repaired, is no new name. The others are hard links. */
    private List<Row> sameInode(Entry file) {
        Landings landings = new Landings(ledger.database(), task.key());
        return ledger.rows().withInodeOf(task.key(), file, id -> id <= lastId && !seen.contains(id)).stream()
                .filter(row -> !new ReusedInodes(task, ledger).isReusedBy(file, row))
                .filter(row -> landings.timesLanded(
                                file.location(),
                                requireNonNull(row.requireClaim().landed()),
                                file.modified())
                        == 0)
                .toList();
    }

    private Optional<Row> rowOf(Map.Entry<Location, String> indexed) {
        return ledger.find(new Location(indexed.getValue()));
    }

    private List<Location> likenessesOf(Entry file) {
        if (!needsWholeScan(file) || !hasScanEnded) {
            return List.of();
        }
        if (!isIndexed) {
            isIndexed = true;
            ledger.rows().forEach(task.key(), true, id -> id <= lastId && !seen.contains(id), this::index);
        }
        return likenesses(file.location(), Row.Seen.of(file));
    }

    private void index(Row row) {
        Row.Claim claim = row.claim();
        if (claim != null
                && claim.isSettled()
                && (row.status() == Row.Status.LANDED || row.status() == Row.Status.GONE)) {
            String rest = "/" + claim.landed() + "/" + row.source().name()
                    + row.source().path();
            likenesses(row.source(), row.seen())
                    .forEach(likeness -> missed.add(
                            new Location(likeness.path() + rest), row.source().path()));
        }
    }

    /** What a rename leaves as it is. On S3 that is the ETag, and over SFTP the mtime. */
    private List<Location> likenesses(Location file, Row.Seen as) {
        return Stream.concat(
                        byTag(file, as).stream(),
                        Stream.of(likeness(file, as, "mtime " + as.modified().toEpochMilli())))
                .toList();
    }

    private Optional<Location> byTag(Location file, Row.Seen as) {
        return task.source()
                .contentTag(as.version())
                .map(tag -> likeness(file, as, "tag " + URLEncoder.encode(tag, UTF_8)));
    }

    private Location likeness(Location file, Row.Seen as, String mark) {
        int root = task.namespace()
                .rootOf(file)
                .map(task.namespace().roots()::indexOf)
                .orElse(-1);
        return Location.TOP.child(root + " " + as.size() + " " + mark);
    }

    @Override
    public void close() {
        missed.close();
    }
}
