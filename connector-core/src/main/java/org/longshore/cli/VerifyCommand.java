package org.longshore.cli;

import com.google.gson.JsonObject;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.longshore.cli.output.ResultOutput;
import org.longshore.cli.output.Terminal;
import org.longshore.wire.Count;
import org.longshore.wire.Counts;
import org.longshore.wire.FetchResult;
import org.longshore.wire.Finding;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description = "Compares source, ledger and target, and lists missing, altered and extra files.",
        footer = {Main.EXAMPLE, Main.EXAMPLE + " Files --deep --repair"})
final class VerifyCommand extends RunCommand {
    private static final List<Count> DIFFERENCES = List.of(Count.MISSING, Count.ALTERED, Count.EXTRA);
    private static final List<Count> SHOWN = List.of(
            Count.SEEN,
            Count.VERIFIED,
            Count.MISSING,
            Count.ALTERED,
            Count.EXTRA,
            Count.REPAIRED,
            Count.FORGOTTEN,
            Count.SKIPPED,
            Count.ERRORS);

    @Option(names = "--deep", description = "Read every byte, at the source and at the target.")
    private boolean deep;

    @Option(names = "--repair", description = "Send missing and altered files again. Extra files always stay.")
    private boolean repair;

    @Option(names = "--forget", description = "Stop looking for the missing and altered copies whose sources are gone.")
    private boolean forget;

    @Override
    String action() {
        return "Verify";
    }

    @Override
    Map<String, Boolean> flags() {
        return Map.of("Deep", deep, "Repair", repair, "Forget", forget);
    }

    @Override
    JsonObject toJson(FetchResult result) {
        return ResultOutput.toJson(
                result,
                SHOWN,
                Map.of(
                        "missingFiles", differences(result, Count.MISSING),
                        "alteredFiles", differences(result, Count.ALTERED),
                        "extraFiles", differences(result, Count.EXTRA),
                        "failures", result.findings(Finding.Failed.class)));
    }

    private static List<Finding.Difference> differences(FetchResult result, Count how) {
        return result.findings(Finding.Difference.class).stream()
                .filter(file -> file.kind() == how)
                .toList();
    }

    @Override
    void print(FetchResult result) {
        DIFFERENCES.forEach(how -> list(result, how));
        List<Count> shown = SHOWN.stream()
                .filter(count -> repair || count != Count.REPAIRED)
                .filter(count -> forget || count != Count.FORGOTTEN)
                .toList();
        result.counts()
                .forEach(counts -> Terminal.say(counts.task() + ": " + counts.describe(shown) + withoutSource(counts)));
    }

    /** "Seen" counts the files of the source, so the other figures can add up to more. This says why. */
    private static String withoutSource(Counts counts) {
        long copies = counts.of(Count.ARCHIVED);
        return copies == 0 ? "" : "; " + copies + " of the copies that were checked no longer have a source";
    }

    @Override
    Exit exit(FetchResult result) {
        boolean differs = DIFFERENCES.stream().mapToLong(result::total).sum() > result.total(Count.REPAIRED);
        return Collections.max(List.of(Exit.of(result), differs ? Exit.FAILURES : Exit.DONE));
    }

    private static void list(FetchResult result, Count how) {
        List<Finding.Difference> files = differences(result, how);
        files.forEach(file -> Terminal.say(how.label() + ": " + file.reference()
                + (file.source() == null ? "" : " (from " + file.source() + ")") + ": " + file.message()));
        if (result.total(how) > files.size()) {
            Terminal.say("and " + (result.total(how) - files.size()) + " more " + how.label()
                    + "; a log stream of type synchronize gets them all");
        }
    }
}
