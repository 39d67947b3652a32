package org.longshore.aci;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Reply;
import org.longshore.config.ConfigException;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.wire.ErrorCode;

/** Finds the action that a call names.  */
public final class Dispatcher {
    private final Map<String, Action> actions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Dispatcher(List<Action> actions, List<Action> further) {
        Iterables.concat(actions, further)
                .forEach(action -> this.actions.put(action.spec().name(), action));
    }

    List<ActionSpec> specs() {
        return actions.values().stream().map(Action::spec).toList();
    }

    public Reply dispatch(Call call) {
        return withPlainFailures(() -> find(call).run(call));
    }

    /** Runs an action's work, and throws each error that a user can expect as a {@link Failure}. */
    public static <T> T withPlainFailures(Supplier<T> work) {
        try {
            return work.get();
        } catch (ConfigException e) {
            throw Failure.invalid(String.valueOf(e.getMessage()));
        } catch (Control.Stopped stopped) {
            throw Failure.unavailable("the action was stopped before its end; what it had done is kept");
        }
    }

    public Action find(Call call) {
        if (call.action().isEmpty()) {
            throw ErrorCode.ERRORPARAMMISSING.failure("the request names no action; try /action=Help");
        }
        Action action = actions.get(call.action().equalsIgnoreCase("GRL") ? "GetRequestLog" : call.action());
        if (action == null) {
            throw ErrorCode.ERRORNOTIMPLEMENTED.failure("the action " + call.action()
                    + " is not supported on this port; use one of " + String.join(", ", actions.keySet()));
        }
        return action;
    }
}
