package org.longshore.action;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.longshore.receive.Lander;
import org.longshore.receive.Narrower;
import org.longshore.receive.Writers;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Identifier;
import org.longshore.wire.Report;

/** Takes permissions away from files whose sources have lost them. */
record NarrowAction(Setup setup, Lander lander, Writers writers) implements FetchAction {
    @Override
    public Spec spec() {
        return Spec.of(
                "Narrow",
                Spec.Role.ADMIN,
                "For a sync: narrows the modes of files, and of their earlier versions, to their sources'.",
                Parameter.IDENTIFIERS,
                Parameter.CONFIG_SECTION);
    }

    private record Folder(Task task, Location location) {}

    @Override
    public Work prepare(Call call) {
        Overrides.apply(setup, spec(), call);
        List<String> identifiers = call.all(Parameter.IDENTIFIERS);
        Map<Folder, Map<Location, Failure>> failures = new ConcurrentHashMap<>();
        Work each = new EachIdentifier(setup, call, true, Count.UPDATED).inOrder(identifiers, (named, index, job) -> {
            Failure failure = failures.getOrDefault(folderOf(named), Map.of())
                    .get(requestOf(named).location());
            if (failure != null) {
                throw failure;
            }
        });
        // Folder by folder, so that each container is rewritten once, and each bin is listed once.
        return new Work(each.tasks(), job -> {
            byFolder(call, identifiers).entrySet().stream()
                    .map(folder -> writers.submit(() -> Optional.ofNullable(
                            failures.put(folder.getKey(), narrow(folder.getKey(), folder.getValue(), job.report())))))
                    .toList()
                    .forEach(CompletableFuture::join);
            each.body().accept(job);
        });
    }

    private Map<Location, Failure> narrow(Folder folder, List<Narrower.Request> requests, Report report) {
        try {
            return new Narrower(lander, folder.task(), report).narrow(folder.location(), requests);
        } catch (Failure failure) {
            return requests.stream()
                    .collect(Collectors.toMap(Narrower.Request::location, request -> failure, (one, other) -> one));
        }
    }

    private Map<Folder, List<Narrower.Request>> byFolder(Call call, List<String> identifiers) {
        Map<Folder, List<Narrower.Request>> byFolder = new HashMap<>();
        for (String identifier : identifiers) {
            try {
                Named named = Named.resolve(setup, call, identifier, true);
                Narrower.Request request = requestOf(named);
                byFolder.computeIfAbsent(folderOf(named), absent -> new ArrayList<>())
                        .add(request);
            } catch (Failure reportedLater) {
                // It fails again, and is listed, when its turn comes.
            }
        }
        return byFolder;
    }

    private static Folder folderOf(Named named) {
        return new Folder(named.task(), named.location().parent());
    }

    private static Narrower.Request requestOf(Named named) {
        Map<String, String> properties = named.identifier().properties();
        String mode = properties.getOrDefault(Identifier.MODE, "");
        if (!mode.matches("[0-7]{1,3}")) {
            throw Failure.invalid(
                    "the identifier needs the property " + Identifier.MODE + ", an octal mode such as 600");
        }
        return new Narrower.Request(
                named.location(),
                Checksum.parseAll(properties.getOrDefault(Identifier.SENT, "")),
                Integer.parseInt(mode, 8));
    }
}
