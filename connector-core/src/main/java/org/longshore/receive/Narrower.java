package org.longshore.receive;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.longshore.keep.Bin;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Report;

/** Passes on a source's narrower mode to its copy, and to the copy's versions and trash, without any bytes. */
public record Narrower(Lander lander, Task task, Report report) {
    /** The widest mode that a file may have, if it holds content that its sender has sent. */
    public record Request(Location location, Set<Checksum> sent, int mode) {}

    /** For files of one folder. Returns why any of them is unchanged. */
    public Map<Location, Failure> narrow(Location folder, List<Request> requests) {
        Map<Location, Failure> failures = new HashMap<>();
        if (task.settings().find(LandSettings.FORCED_MODE).isPresent()) {
            return failures;
        }
        Map<Entry, Integer> copies = new HashMap<>();
        for (Request request : requests) {
            try {
                task.store()
                        .stat(request.location())
                        .filter(file -> file.isFile() && Attributes.isWider(file.mode(), request.mode()))
                        .filter(file -> Verdict.objectionToDeleting(task, file, request.sent())
                                .isEmpty())
                        .ifPresent(file -> copies.put(file, request.mode()));
            } catch (Failure failure) {
                failures.put(request.location(), failure);
            }
        }
        narrowAll(folder, copies, failures::put);
        report.add(
                task.key(),
                Count.NARROWED,
                copies.keySet().stream()
                        .filter(file -> !failures.containsKey(file.location()))
                        .count());
        Map<String, Integer> modes = requests.stream()
                .collect(Collectors.toMap(
                        request -> request.location().name(), Request::mode, (one, other) -> one & other));
        for (Bin bin : Bin.of(task, folder)) {
            Map<Entry, Integer> kept = new HashMap<>();
            bin.forEachFile(task.store(), file -> {
                int mode = modes.getOrDefault(file.location().name(), 0777);
                if (Attributes.isWider(file.mode(), mode)) {
                    kept.put(file, mode);
                }
            });
            narrowAll(bin.location(), kept, (file, failure) -> failures.put(folder.child(file.name()), failure));
        }
        return failures;
    }

    private void narrowAll(Location folder, Map<Entry, Integer> files, BiConsumer<Location, Failure> failed) {
        List<PackedFiles.Update> members = new ArrayList<>();
        files.forEach((file, mode) -> {
            try {
                if (task.store()
                        .packer()
                        .flatMap(packer -> packer.containerOf(file))
                        .isPresent()) {
                    members.add(
                            new PackedFiles.Update(file.location(), new Metadata(null, null, List.of()), mode | 0400));
                } else {
                    task.store().narrow(file, mode | 0400);
                }
            } catch (Failure failure) {
                failed.accept(file.location(), failure);
            }
        });
        if (!members.isEmpty()) {
            lander.packedFiles(task)
                    .orElseThrow()
                    .update(folder, members)
                    .forEach((file, failure) -> failure.ifPresent(why -> failed.accept(file, why)));
        }
    }
}
