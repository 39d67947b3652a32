package org.longshore.aci.fetch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.audit.find.NamePattern;
import org.longshore.config.Type;
import org.longshore.runtime.job.Job;
import org.longshore.scan.Filter;
import org.longshore.scan.Scanner;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.FetchResult;
import org.longshore.wire.Finding;
import org.longshore.wire.xml.Identifier;

/** Walks a task for an Identifiers request, and gives one flat group of siblings for each parent. */
final class IdentifierListing {
    static final int MOST = 100_000;
    private static final String ROOT = "ROOT";
    static final Parameter<List<String>> PARENTS =
            Parameter.list("ParentIdentifiers", "The folders to list. By default ROOT, which lists the task's roots.");
    static final Parameter<Integer> MAX_DEPTH =
            new Parameter<>("MaxDepth", Type.integer(0, 10_000), "1", "How many levels to list, or 0 for all.");
    static final Parameter<Boolean> CONTAINERS_ONLY = Parameter.flag("ContainersOnly", false, "List folders alone.");
    static final Parameter<List<String>> TYPES =
            Parameter.list("FilterTypes", "List only these types: File, Directory.");
    static final Parameter<Boolean> ATTRIBUTES =
            Parameter.flag("ShowAttributes", true, "Say whether each is a container or a document.");
    static final Parameter<Boolean> NAMES = Parameter.flag("ShowNames", true, "Give each one's name.");
    static final Parameter<Boolean> SHOW_TYPES = Parameter.flag("ShowTypes", true, "Give each one's type.");
    static final Parameter<Boolean> EXCLUDED =
            Parameter.flag("ShowExcluded", false, "Also list what the filters leave out.");
    static final Parameter<Boolean> ANCESTORS =
            Parameter.flag("ShowAncestors", true, "With Identifiers: also list the folders above them.");

    static final Parameter<Integer> PAGE_SIZE = new Parameter<>(
            "PageSize", Type.integer(1, MOST), "", "List at most this many entries of each folder, in order of name.");
    static final Parameter<String> AFTER =
            Parameter.text("AfterIdentifier", "For the next page: the last identifier of the page before.");
    static final Parameter<String> NAME_CONTAINS =
            Parameter.text("NameContains", "List only entries with this text in their names, in any letter case.");

    private static final Comparator<Entry> BY_PATH =
            Comparator.comparing(entry -> entry.location().path());

    private final Task task;
    private final Call call;
    private final Job job;
    private final Filter filter;
    private final Scanner scanner;
    private final Map<String, List<FetchResult.Child>> groups = new LinkedHashMap<>();
    private final Set<Location> listed = new HashSet<>();
    private final List<String> files = new ArrayList<>();

    IdentifierListing(Task task, Call call, Job job) {
        this.task = task;
        this.call = call;
        this.job = job;
        filter = new Filter(task);
        scanner = new Scanner(task, filter);
        job.report().add(task.key(), Count.SEEN, 0);
    }

    /** Lists what the call asks for into the job's report, and returns the identifiers of the files. */
    List<String> run() {
        List<String> parents = call.all(PARENTS);
        List<String> items = call.all(Parameter.IDENTIFIERS);
        items.forEach(this::withAncestors);
        (parents.isEmpty() && items.isEmpty() ? List.of(ROOT) : parents).forEach(this::below);
        groups.forEach((parent, entries) -> job.report().add(new FetchResult.Children(parent, entries)));
        return files;
    }

    private void below(String parent) {
        if (parent.equalsIgnoreCase(ROOT)) {
            task.namespace().roots().forEach(root -> descend(ROOT, entryAt(root), 1));
        } else {
            list(entryAt(task.confine(Identifier.decode(parent).reference())), parent, 1);
        }
    }

    private void withAncestors(String identifier) {
        Location location = task.confine(Identifier.decode(identifier).reference());
        withAncestors(entryAt(location));
    }

    private void withAncestors(Entry entry) {
        if (task.namespace().roots().contains(entry.location())) {
            add(ROOT, entry);
            return;
        }
        Entry parent = entryAt(entry.location().parent());
        if (call.get(ANCESTORS)) {
            withAncestors(parent);
        }
        add(Identifier.of(task, parent).encode(), entry);
    }

    private Entry entryAt(Location location) {
        return task.store()
                .stat(location)
                .orElseThrow(() -> Failure.notFound(task.reference(location) + " does not exist"));
    }

    private void list(Entry folder, String identifier, int depth) {
        job.control().checkpoint();
        String after = call.find(AFTER)
                .map(last -> task.namespace()
                        .locate(Identifier.decode(last).reference())
                        .path())
                .orElse("");
        String part = NamePattern.fold(call.text(NAME_CONTAINS));
        int pageSize = call.find(PAGE_SIZE).orElse(Integer.MAX_VALUE);
        // A store lists in any order, so a page is the least of all entries. No more than a page is held at a time.
        NavigableSet<Entry> children = new TreeSet<>(BY_PATH);
        scanner.list(
                folder.location(),
                child -> {
                    if (child.location().path().compareTo(after) > 0
                            && (children.size() < pageSize || BY_PATH.compare(child, children.last()) < 0)
                            && (part.isEmpty()
                                    || NamePattern.fold(child.location().name()).contains(part))
                            && (isShown(child) || (child.isFolder() && depth != call.get(MAX_DEPTH)))) {
                        children.add(child);
                        if (children.size() > pageSize) {
                            children.pollLast();
                        }
                        requireRoom(children.size());
                    }
                },
                (location, failure) -> {
                    if (after.isEmpty()) {
                        unreadable(location, failure);
                    }
                });
        group(identifier);
        children.forEach(child -> descend(identifier, child, depth));
    }

    private void descend(String parent, Entry entry, int depth) {
        add(parent, entry);
        int deepest = call.get(MAX_DEPTH);
        if (entry.isFolder()
                && (deepest == 0 || depth < deepest)
                && (call.get(EXCLUDED) || filter.excludes(entry).isEmpty())) {
            try {
                list(entry, Identifier.of(task, entry).encode(), depth + 1);
            } catch (Failure failure) {
                if (failure.fault() == Fault.INVALID) {
                    throw failure;
                }
                unreadable(entry.location(), failure);
            }
        }
    }

    private boolean isShown(Entry entry) {
        List<String> types = call.all(TYPES);
        return (entry.isFolder() || (entry.isFile() && !call.get(CONTAINERS_ONLY)))
                && (types.isEmpty()
                        || types.stream().anyMatch(Identifier.of(task, entry).type()::equalsIgnoreCase))
                && (call.get(EXCLUDED) || filter.excludes(entry).isEmpty());
    }

    private void add(String parent, Entry entry) {
        if (!isShown(entry) || !listed.add(entry.location())) {
            return;
        }
        requireRoom(0);
        Identifier identifier = Identifier.of(task, entry);
        String attributes = (entry.isFolder() ? "container" : "document")
                + (filter.excludes(entry).isPresent() ? ",excluded" : "");
        String name =
                parent.equals(ROOT) ? identifier.reference() : entry.location().name();
        FetchResult.Child child = new FetchResult.Child(
                identifier.encode(),
                call.get(ATTRIBUTES) ? attributes : null,
                call.get(NAMES) ? name : null,
                call.get(SHOW_TYPES) ? identifier.type() : null,
                entry.isFile() ? entry.size() : null,
                entry.isFile() ? entry.modified() : null);
        if (entry.isFile()) {
            files.add(child.identifier());
        }
        group(parent).add(child);
        job.report().count(task.key(), Count.SEEN);
    }

    private List<FetchResult.Child> group(String parent) {
        return groups.computeIfAbsent(parent, absent -> new ArrayList<>());
    }

    private void requireRoom(int more) {
        if (listed.size() + more > MOST) {
            throw Failure.invalid("the listing has more than the limit of " + MOST
                    + " entries; lower MaxDepth, take it in pages with PageSize, or narrow it with DirectoryFileMatch");
        }
    }

    private void unreadable(Location location, Failure failure) {
        job.report().count(task.key(), Count.ERRORS);
        job.report().add(new Finding.Failed(task.reference(location), failure.getMessage()));
    }
}
