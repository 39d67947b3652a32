package org.longshore.aci.fetch;

import java.util.List;
import java.util.Optional;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.IdentifiedFile;
import org.longshore.aci.call.Parameter;
import org.longshore.runtime.Setup;
import org.longshore.runtime.job.Job;
import org.longshore.spi.Failure;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.FetchResult;
import org.longshore.wire.xml.Identifier;

/**
 * Work that reads the file of each identifier on its own, and lists it as a success or a failure.
 *
 * @param done the count of each success
 */
record EachIdentifier(Setup setup, Call call, Count done) {
    @FunctionalInterface
    interface Treatment {
        void apply(IdentifiedFile named, int index, Job job);
    }

    FetchAction.Work inOrder(List<String> identifiers, Treatment treatment) {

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
            for (int i = 0; i < identifiers.size(); i++) {
                job.control().checkpoint();
                job.report().add(treat(identifiers.get(i), i, treatment, job));
            }
        });
    }

    private FetchResult.Handled treat(String identifier, int index, Treatment treatment, Job job) {
        try {
            IdentifiedFile named = IdentifiedFile.resolve(setup, call, identifier, false);
            treatment.apply(named, index, job);
            job.report().count(named.task().key(), done);
            return new FetchResult.Handled(identifier, named.task().reference(named.location()), Optional.empty());
        } catch (Failure failure) {
            Task task = taskOf(identifier).orElse(setup.tasks().get(0));
            job.report().count(task.key(), Count.ERRORS);
            task.tally().addError(failure.fault(), failure.getMessage());
            return new FetchResult.Handled(identifier, "", Optional.of(failure));
        }
    }

    private Optional<Task> taskOf(String identifier) {
        try {
            return Optional.of(IdentifiedFile.taskOf(setup, call, Identifier.decode(identifier), false));
        } catch (Failure reportedWhenItRuns) {
            return Optional.empty();
        }
    }
}
