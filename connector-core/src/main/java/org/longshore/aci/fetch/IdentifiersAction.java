package org.longshore.aci.fetch;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Overrides;
import org.longshore.aci.call.Parameter;
import org.longshore.config.Config;
import org.longshore.runtime.Setup;
import org.longshore.task.Task;
import org.longshore.wire.ErrorCode;

/** Lists what is in a task's roots, as identifiers for other actions. */
record IdentifiersAction(Setup setup, CollectAction collect) implements FetchAction {
    private static final Parameter<String> THEN = Parameter.text(
            "IdentifiersAction", "Collect, to collect the files that are listed. It takes Collect's parameters.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Identifiers",
                ActionSpec.Role.QUERY,
                "Lists files and folders, " + IdentifierListing.MOST + " at most.",
                Parameter.CONFIG_SECTION,
                IdentifierListing.PARENTS,
                Parameter.IDENTIFIERS,
                IdentifierListing.MAX_DEPTH,
                IdentifierListing.CONTAINERS_ONLY,
                IdentifierListing.TYPES,
                IdentifierListing.ATTRIBUTES,
                IdentifierListing.NAMES,
                IdentifierListing.SHOW_TYPES,
                IdentifierListing.EXCLUDED,
                IdentifierListing.ANCESTORS,
                IdentifierListing.PAGE_SIZE,
                IdentifierListing.AFTER,
                IdentifierListing.NAME_CONTAINS,
                THEN);
    }

    @Override
    public ActionSpec.Role roleFor(Call call) {
        return call.find(THEN).isPresent() ? collect.spec().role() : spec().role();
    }

    @Override
    public Work prepare(Call call) {
        Config config = Overrides.apply(setup, spec(), call);
        if (call.find(THEN).filter(then -> !then.equalsIgnoreCase("Collect")).isPresent()) {
            throw ErrorCode.ERRORNOTIMPLEMENTED.failure(
                    "that IdentifiersAction is not supported; there is only Collect");
        }
        spec().parameters().forEach(call::find);
        Task task =
                setup.tasks().size() == 1 && call.find(Parameter.CONFIG_SECTION).isEmpty()
                        ? setup.tasks().get(0)
                        : setup.task(call.get(Parameter.CONFIG_SECTION));
        return new Work(List.of(task), job -> {
            List<String> files = new IdentifierListing(task.under(config), call, job).run();
            if (call.find(THEN).isPresent() && !files.isEmpty()) {
                Map<String, String> parameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
                parameters.putAll(call.parameters());
                parameters.put(Parameter.IDENTIFIERS.name(), String.join(",", files));
                collect.prepare(Call.of(parameters)).body().accept(job);
            }
        });
    }
}
