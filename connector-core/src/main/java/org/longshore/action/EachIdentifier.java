package org.longshore.action;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.longshore.receive.Writers;
import org.longshore.spi.Failure;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.ErrorCode;
import org.longshore.wire.Identifier;
import org.longshore.wire.Node;

/**
 * Work that treats each identifier on its own, and lists it as a success or a failure.
 *
 * @param done the count of each success
 */
record EachIdentifier(Setup setup, Call call, boolean toWrite, Count done) {
    @FunctionalInterface
    interface Treatment {
        void apply(Named named, int index, Job job);
    }

    FetchAction.Work inOrder(List<String> identifiers, Treatment treatment) {
        return work(identifiers, treatment, one -> CompletableFuture.completedFuture(one.get()));
    }

    FetchAction.Work atOnce(List<String> identifiers, Writers writers, Treatment treatment) {
        return work(identifiers, treatment, writers::submit);
    }

    private FetchAction.Work work(
            List<String> identifiers, Treatment treatment, Function<Supplier<Node>, CompletableFuture<Node>> start) {
        if (identifiers.isEmpty()) {
            throw Call.missing(Parameter.IDENTIFIERS);
        }
        call.find(Parameter.CONFIG_SECTION).ifPresent(setup::task);
        List<Task> tasks = identifiers.stream()
                .flatMap(text -> taskOf(text).stream())
                .distinct()
                .toList();
        return new FetchAction.Work(tasks, job -> {
            job.report().expect(identifiers.size());
            List<CompletableFuture<Node>> results = new ArrayList<>();
            try {
                for (String identifier : identifiers) {
                    job.control().checkpoint();
                    int index = results.size();
                    results.add(start.apply(
                            () -> treat(identifier, index, treatment, job).text(identifier)));
                }
            } finally {
                results.forEach(result -> job.report().document(result.join()));
            }
        });
    }

    private Node treat(String identifier, int index, Treatment treatment, Job job) {
        try {
            Named named = Named.resolve(setup, call, identifier, toWrite);
            treatment.apply(named, index, job);
            job.report().count(named.task().key(), done);
            return new Node("success").with("reference", named.task().reference(named.location()));
        } catch (Failure failure) {
            Task task = taskOf(identifier).orElse(setup.tasks().get(0));
            job.report().count(task.key(), Count.ERRORS);
            task.tally().addError(failure.fault());
            return new Node("failed").with("message", failure.getMessage()).with("errorcode", ErrorCode.of(failure));
        }
    }

    private Optional<Task> taskOf(String identifier) {
        try {
            return Optional.of(Named.taskOf(setup, call, Identifier.decode(identifier), toWrite));
        } catch (Failure reportedWhenItRuns) {
            return Optional.empty();
        }
    }
}
