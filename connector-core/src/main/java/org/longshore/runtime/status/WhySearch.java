package org.longshore.runtime.status;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.longshore.audit.CopyCheck;
import org.longshore.audit.Explainer;
import org.longshore.audit.Explanation;
import org.longshore.audit.find.Finder;
import org.longshore.audit.find.NamePattern;
import org.longshore.feature.Features;
import org.longshore.keep.StoredHoldings;
import org.longshore.ledger.Landings;
import org.longshore.runtime.Service;
import org.longshore.runtime.Setup;
import org.longshore.send.transfer.TargetStamp;
import org.longshore.spi.Entry;
import org.longshore.spi.Location;
import org.longshore.state.Database;
import org.longshore.task.Task;

/** Works out which files a person means, and explains each. */
public final class WhySearch {
    private static final int MOST_MATCHES = 100;

    private record Match(Task task, Location file) {}

    private final Service service;
    private final Database database;
    private final List<Task> senders;
    private final List<Task> receivers;
    private final boolean check;

    /** {@code check} has the target asked about the copy of a single file. */
    public WhySearch(Service service, boolean check) {
        this.service = service;
        this.check = check;
        database = service.state().database();
        senders = service.setup().tasks().stream().filter(Setup::sends).toList();
        receivers = service.setup().tasks().stream()
                .filter(task -> !Setup.sends(task) && task.store().isWritable())
                .toList();
    }

    public WhyResult search(String text) {
        // A bare name is also the path of a file at the top of a root, but it means every file of that name.
        boolean isPath = text.contains("/");
        List<Match> named = isPath ? named(text) : List.of();
        if (!named.isEmpty()) {
            return new WhyResult(true, named.stream().map(this::inFull).toList(), Optional.empty());
        }
        return matching(text);
    }

    private List<Match> named(String text) {
        List<String> spellings = NamePattern.spellings(text);
        return Stream.<Function<String, Stream<Match>>>of(this::knownSources, this::futureSources, this::received)
                .flatMap(way ->
                        spellings.stream().map(spelling -> way.apply(spelling).toList()))
                .filter(matches -> !matches.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private Stream<Match> knownSources(String path) {
        return senders.stream().flatMap(task -> {
            Explainer explainer = explainer(task);
            return explainer.sourceOf(path).filter(explainer::knows).map(file -> new Match(task, file)).stream();
        });
    }

    private Stream<Match> futureSources(String reference) {
        return senders.stream()
                .flatMap(task -> finder(task).sourceFor(reference).map(file -> new Match(task, file)).stream());
    }

    private Stream<Match> received(String reference) {
        return receiverOf(reference)
                .map(task -> new Match(task, task.confine(reference)))
                .filter(match -> match.task()
                                .source()
                                .stat(match.file())
                                .filter(Entry::isFile)
                                .isPresent()
                        || !new StoredHoldings(match.task()).earlier(reference).isEmpty())
                .stream();
    }

    private Optional<Task> receiverOf(String reference) {
        return receivers.stream()
                .filter(task -> task.namespace().holds(reference))
                .findFirst();
    }

    private WhyResult matching(String text) {
        String pattern = NamePattern.bare(text).isEmpty() ? text : NamePattern.bare(text);
        List<Match> matches = new ArrayList<>();
        boolean sawAll = true;
        // What a receiving task holds is searched only if no source matches, or a copy would be listed beside its
        // source.
        for (List<Task> tasks : List.of(senders, receivers)) {
            for (Task task : matches.isEmpty() ? tasks : List.<Task>of()) {
                Finder.Found found = finder(task).find(pattern);
                found.files().forEach(file -> matches.add(new Match(task, file)));
                sawAll &= found.sawAll();
            }
        }
        Optional<String> note = matches.size() > MOST_MATCHES
                ? Optional.of("Only " + MOST_MATCHES + " matches are listed. Give more of the name or the path.")
                : Optional.of("Some folders could not be searched, or not in time, so there may be other matches.");
        return new WhyResult(
                !matches.isEmpty(),
                switch (matches.size()) {
                    case 0 -> nothing(pattern);
                    case 1 -> List.of(inFull(matches.get(0)));
                    default ->
                        matches.stream().limit(MOST_MATCHES).map(this::briefly).toList();
                },
                sawAll && matches.size() <= MOST_MATCHES ? Optional.empty() : note);
    }

    private List<WhyAnswer> nothing(String text) {
        if (!text.contains("/") || text.contains("*")) {
            return List.of(WhyAnswer.unknown("absent", "No file matches " + text + "."));
        }
        List<WhyAnswer> answers = senders.stream()
                .flatMap(task -> explainer(task).sourceOf(text).map(file -> inFull(new Match(task, file))).stream())
                .toList();
        return !answers.isEmpty()
                ? answers
                : List.of(receiverOf(text)
                        .map(task -> inFull(new Match(task, task.confine(text))))
                        .orElseGet(() -> outside(text)));
    }

    private WhyAnswer outside(String text) {
        if (senders.stream()
                .flatMap(task -> TargetStamp.lastHandshake(task, database).stream())
                .flatMap(target -> target.rootReferences().stream())
                .anyMatch(root -> Location.holds(root, text))) {
            return WhyAnswer.unknown(
                    "absent", "No file has landed at " + text + ", and no source was found that would.");
        }
        String roots = senders.stream().map(task -> task.namespace().describe()).collect(Collectors.joining(", "));
        return WhyAnswer.unknown(
                "outside",
                senders.isEmpty()
                        ? "No task of this connector has ingestion enabled. Ask the connector that sends the files."
                        : text + " is outside every root (" + roots + "), and no file has landed at that reference.");
    }

    private WhyAnswer inFull(Match match) {
        Task task = match.task();
        if (!Setup.sends(task)) {
            return atTarget(task, match.file());
        }
        // The check comes first, so that the explanation goes by what it has found.
        Optional<CopyCheck.Result> checked = check
                ? Optional.of(new CopyCheck(task, database, service.transports()).check(match.file()))
                : Optional.empty();
        boolean hasCopy = new Landings(database, task.key())
                .last(match.file(), null)
                .filter(last -> last.kind() == Landings.Kind.LANDED)
                .isPresent();
        Explainer explainer = explainer(task);
        WhyAnswer answer = withHoldUp(
                task,
                WhyAnswer.of(explainer.explain(match.file(), isRunning(task)), hasCopy, !explainer.targetConverts()));
        if (checked.isPresent() && checked.get().status().equals(answer.status())) {
            // The explanation has told of the loss already.
            return answer;
        }
        if (checked.isPresent()) {
            // A copy that is in order says nothing of a newer version that has failed or is waiting.
            boolean decides = checked.get().status().equals("lost")
                    || Set.of("landed", "lost").contains(answer.status());
            return answer.adding(
                    decides ? checked.get().status() : "", checked.get().sentence());
        }
        return answer.status().equals("landed") && !explainer.targetConverts()
                ? answer.adding("", "That is what the ledger says; the target was not asked.")
                : answer;
    }

    private WhyAnswer withHoldUp(Task task, WhyAnswer answer) {
        return service.jobs()
                .turnOf(task.key())
                .filter(job -> job.report().isHeldUp() && answer.status().equals("sending"))
                .map(job ->
                        answer.adding("", "The run is held up. " + job.report().activity()))
                .orElse(answer);
    }

    private WhyAnswer atTarget(Task task, Location file) {
        WhyAnswer answer =
                WhyAnswer.of(Explanation.atTarget(task, task.reference(file), new StoredHoldings(task)), false);
        return service.receiver()
                .arrivalAt(task, file)
                .map(parts -> answer.adding(
                        "",
                        "A file of this name is unfinished: " + parts.bytes() + " of its " + parts.size()
                                + " bytes have arrived, in parts."))
                .orElse(answer);
    }

    private WhyAnswer briefly(Match match) {
        Task task = match.task();
        String reference = task.reference(match.file());
        return WhyAnswer.of(
                Setup.sends(task)
                        ? explainer(task).explainBriefly(match.file(), isRunning(task))
                        : new Explanation(
                                task.name(),
                                null,
                                reference,
                                "stored",
                                List.of(reference + " is here."),
                                new Explanation.Earlier(List.of(), null),
                                List.of()),
                false);
    }

    private boolean isRunning(Task task) {
        return new TaskStatusReader(service).runUnderWay(task).isPresent();
    }

    private Explainer explainer(Task task) {
        return new Explainer(task, database, Features.ALL, service.transports());
    }

    private Finder finder(Task task) {
        return new Finder(task, database, MOST_MATCHES + 1);
    }
}
