package org.longshore.aci.fetch;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.IdentifiedFile;
import org.longshore.aci.call.Parameter;
import org.longshore.receive.Change;
import org.longshore.receive.Operation;
import org.longshore.runtime.Setup;
import org.longshore.spi.Failure;
import org.longshore.task.Task;
import org.longshore.task.Tasks;
import org.longshore.wire.Count;
import org.longshore.wire.FetchResult;
import org.longshore.wire.xml.Identifier;

/** Decodes the identifiers of a Delete, Narrow or Update into changes, and lists the receiver's result for each. */
final class ChangeRequest {
    /** Gets the identifier's task or the request's, the identifier, and its position in the request. */
    @FunctionalInterface
    interface Decoder<C> {
        C decode(String section, Identifier identifier, int position);
    }

    /** One of the receiver's methods. */
    @FunctionalInterface
    interface Method<C> {
        void call(List<C> changes, Operation operation, Consumer<Change.Result> results);
    }

    private ChangeRequest() {}

    static <C extends Change> FetchAction.Work prepare(
            Setup setup, Call call, List<String> identifiers, Decoder<C> decoder, Method<C> method) {
        if (identifiers.isEmpty()) {
            throw Call.missing(Parameter.IDENTIFIERS);
        }
        call.find(Parameter.CONFIG_SECTION).ifPresent(setup::task);
        Set<Task> tasks = new LinkedHashSet<>();
        Map<Integer, C> changes = new LinkedHashMap<>();
        Map<Integer, Change.Result> results = new TreeMap<>();
        Map<Integer, Task> refusedUnder = new HashMap<>();
        for (int i = 0; i < identifiers.size(); i++) {
            Optional<Task> task = Optional.empty();
            try {
                Identifier identifier = Identifier.decode(identifiers.get(i));
                String section = IdentifiedFile.sectionOf(call, identifier);
                task = new Tasks(setup.tasks()).tryFind(section, identifier.reference(), true);
                task.ifPresent(tasks::add);
                changes.put(i, decoder.decode(section, identifier, i));
            } catch (Failure failure) {
                results.put(i, new Change.Result("", Optional.of(failure)));
                refusedUnder.put(i, task.orElse(setup.tasks().get(0)));
            }
        }
        return new FetchAction.Work(List.copyOf(tasks), job -> {
            job.report().expect(identifiers.size());
            refusedUnder.forEach((i, task) -> {
                job.report().count(task.key(), Count.ERRORS);
                task.tally()
                        .addError(requireNonNull(results.get(i))
                                .failure()
                                .orElseThrow()
                                .fault());
            });
            Iterator<Integer> positions = changes.keySet().iterator();
            try {
                method.call(
                        List.copyOf(changes.values()),
                        job.operation(),
                        result -> results.put(positions.next(), result));
            } finally {
                results.forEach((i, result) -> job.report()
                        .add(new FetchResult.Handled(identifiers.get(i), result.reference(), result.failure())));
            }
        });
    }
}
