package org.longshore.wire;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Failure;

/**
 * The result of a fetch action, or as much of it as there is so far.
 *
 * @param ingesting whether its documents go to the ingest target, as a Synchronize's do
 * @param documents one for each document that the request named
 * @param findings the first of each kind, up to {@link Report#MOST_LISTED}
 * @param jobs the ids of the jobs that an engine has run for it
 */
public record FetchResult(
        List<Counts> counts,
        boolean ingesting,
        List<DocumentResult> documents,
        List<Finding> findings,
        List<Children> listings,
        List<String> jobs,
        List<Note> notes) {

    /** A sentence for the user. */
    public record Note(String task, String text) {}

    /** What became of a document that the request named. */
    public sealed interface DocumentResult {
        boolean hasFailed();
    }

    /** The result of an Insert or a Stat. A sync goes by the outcome's id, and gets no identifier. */
    public record Receipt(Outcome outcome, String identifier) implements DocumentResult {
        @Override
        public boolean hasFailed() {
            return outcome instanceof Outcome.Failed;
        }
    }

    /** The result of an action on a file that is named by its identifier. Only a success has a reference. */
    public record Handled(String identifier, String reference, Optional<Failure> failure) implements DocumentResult {
        @Override
        public boolean hasFailed() {
            return failure.isPresent();
        }
    }

    /** The listed entries of one folder, which is named by its identifier or as ROOT. */
    public record Children(String parent, List<Child> entries) {}

    /** One listed file or folder. What the request did not ask for is null, and so are a folder's size and time. */
    public record Child(
            String identifier,
            @Nullable String attributes,
            @Nullable String name,
            @Nullable String type,
            @Nullable Long size,
            @Nullable Instant modified) {}

    public long total(Count count) {
        return counts.stream().mapToLong(task -> task.of(count)).sum();
    }

    public <F extends Finding> List<F> findings(Class<F> kind) {
        return findings.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    public List<Outcome> outcomes() {
        return documents.stream()
                .filter(Receipt.class::isInstance)
                .map(document -> ((Receipt) document).outcome())
                .toList();
    }

    public boolean listsFailures() {
        return documents.stream().anyMatch(DocumentResult::hasFailed)
                || !findings(Finding.Failed.class).isEmpty();
    }
}
