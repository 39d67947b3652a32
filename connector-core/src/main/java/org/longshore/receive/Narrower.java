package org.longshore.receive;

import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.longshore.keep.Bin;
import org.longshore.receive.write.Committer;
import org.longshore.receive.write.ExistingFiles;
import org.longshore.receive.write.LandSettings;
import org.longshore.receive.write.Sweeper;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.CommitResult;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;
import org.longshore.spi.Mutation;
import org.longshore.spi.Trait;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Origin;
import org.longshore.wire.Report;

/** Passes on a source's narrower mode to its copy, and to the copy's versions and trash, without any bytes. */
record Narrower(Committer committer, Sweeper sweeper, Task task, Report report) {
    /** The widest mode that a file may have, if it holds content that its sender has sent. */
    record Request(Location location, Set<Checksum> sent, int mode) {}

    /** Narrows files of one folder, and returns why any of them is unchanged. */
    Map<Location, Failure> narrow(Location folder, List<Request> requests) {
        Map<Location, Failure> failures = new HashMap<>();
        if (task.settings().find(LandSettings.FORCED_MODE).isPresent()) {
            return failures;
        }
        List<Committer.Intent> copies = requests.stream()
                .map(request -> narrowing(
                        request.location(),
                        request.mode(),
                        file -> ExistingFiles.matching(task.store(), file, request.sent())
                                .isPresent()))
                .toList();
        report.add(task.key(), Count.NARROWED, commit(copies, failures::put));
        Map<String, Integer> modes = requests.stream()
                .collect(Collectors.toMap(
                        request -> request.location().name(), Request::mode, (one, other) -> one & other));
        for (Bin bin : Bin.of(task, folder)) {
            List<Committer.Intent> kept = new ArrayList<>();
            bin.forEachFile(task.store(), file -> {
                int mode = modes.getOrDefault(file.location().name(), 0777);
                if (Attributes.isWider(file.mode(), mode)) {
                    kept.add(narrowing(file.location(), mode, any -> true));
                }
            });
            commit(kept, (file, failure) -> failures.put(folder.child(file.name()), failure));
        }
        return failures;
    }

    private Committer.Intent narrowing(Location location, int mode, Predicate<Entry> isOurs) {
        return Committer.Intent.of(
                location,
                Origin.NONE,
                there -> there.filter(
                                file -> file.isFile() && Attributes.isWider(file.mode(), mode) && isOurs.test(file))
                        .flatMap(file -> mutation(file, mode)));
    }

    /** Without modes, a file that only the store's own account can read is as narrow as it can be. */
    private Optional<Mutation> mutation(Entry file, int mode) {
        if (task.has(Trait.MODES)) {
            return Optional.of(new Mutation.Update(file, Metadata.NONE, mode | 0400));
        }
        if (Attributes.isWider(file.mode(), mode | 0700)) {
            throw Failure.denied("cannot narrow " + task.reference(file.location())
                    + ": this kind of storage has no modes; restrict access to it there");
        }
        return Optional.empty();
    }

    /** Returns how many files were changed. */
    private long commit(List<Committer.Intent> intents, BiConsumer<Location, Failure> failed) {
        long changed = 0;
        try (Sweeper.Session session = sweeper.open(intents.stream()
                .map(intent -> Sweeper.folderOf(task, intent.location()))
                .toList())) {
            for (Collection<Committer.Intent> scope : Multimaps.index(
                            intents, intent -> Committer.scopeOf(task, intent.location()))
                    .asMap()
                    .values()) {
                Iterator<Optional<CommitResult>> results = committer
                        .commit(task, session.writer(task), List.copyOf(scope))
                        .iterator();
                for (Committer.Intent intent : scope) {
                    CommitResult result = results.next().orElse(null);
                    if (result instanceof CommitResult.Failed refused) {
                        failed.accept(intent.location(), refused.failure());
                    } else if (result != null) {
                        changed++;
                    }
                }
            }
        }
        return changed;
    }
}
