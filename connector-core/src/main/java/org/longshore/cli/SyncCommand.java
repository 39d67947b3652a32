package org.longshore.cli;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.longshore.wire.Count;
import org.longshore.wire.xml.Node;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "sync",
        description = "Sends what has changed to the ingest target, once.",
        footer = {Main.EXAMPLE, Main.EXAMPLE + " Files --dry-run", Main.EXAMPLE + " --allow-deletes --json"})
final class SyncCommand extends RunCommand {
    static final List<Count> FILES = List.of(
            Count.SEEN,
            Count.ADDED,
            Count.UPDATED,
            Count.DELETED,
            Count.UNCHANGED,
            Count.DEFERRED,
            Count.SKIPPED,
            Count.ERRORS);

    @Option(names = "--dry-run", description = "Only say what would be done.")
    private boolean dryRun;

    @Option(names = "--allow-deletes", description = "Pass on the deletes that the guard would hold.")
    private boolean allowDeletes;

    @Option(names = "--remap", description = "Land files again where an edited script now puts them.")
    private boolean remap;

    @Override
    String action() {
        return "Synchronize";
    }

    @Override
    Map<String, Boolean> flags() {
        return Map.of("DryRun", dryRun, "AllowDeletes", allowDeletes, "Remap", remap);
    }

    @Override
    JsonObject toJson(Result result) {
        List<Count> shown = new ArrayList<>(FILES);
        shown.addAll(List.of(
                Count.BYTES,
                Count.ADOPTED,
                Count.RENAMED,
                Count.ARCHIVED,
                Count.NARROWED,
                Count.HELD,
                Count.MISPLACED));
        return result.toJson(shown, Map.of("failures", "failed", "planned", "planned", "deferrals", "deferred"));
    }

    @Override
    void print(Result result) {
        result.documents("planned").forEach(SyncCommand::printPlan);
        result.counts().forEach(this::printSummary);
    }

    private static void printPlan(Node plan) {
        String reference = plan.attribute("reference");
        Terminal.say(
                switch (plan.attribute("change")) {
                    case "deleted" -> "would delete " + reference;
                    case "updated" -> "would update " + reference + " from " + plan.attribute("source");
                    default -> "would add " + reference + " from " + plan.attribute("source");
                });
    }

    private void printSummary(Node counts) {
        String figures = Result.inWords(counts, FILES);

        Terminal.say(counts.attribute("task") + (dryRun ? " (dry run): " : ": ") + figures + "; "
                + ProgressLine.size(Result.figure(counts, Count.BYTES)) + (dryRun ? " to send" : " sent")
                + ifAny(counts, Count.ADOPTED, "already at the target") + ifAny(counts, Count.RENAMED, "renamed")
                + ifAny(counts, Count.ARCHIVED, "left the source, and kept at the target")
                + ifAny(counts, Count.NARROWED, "given a narrower mode"));
    }

    private static String ifAny(Node counts, Count count, String words) {
        long figure = Result.figure(counts, count);
        return figure == 0 ? "" : "; " + figure + " " + words;
    }
}
