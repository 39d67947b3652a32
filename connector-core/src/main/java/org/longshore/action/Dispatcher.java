package org.longshore.action;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.longshore.config.ConfigException;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.wire.ErrorCode;

/** Finds the action that a call names. The server and the command line both come through here. */
public final class Dispatcher {
    private final Map<String, Action> actions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Dispatcher(List<Action> actions) {
        actions.forEach(action -> this.actions.put(action.spec().name(), action));
    }

    List<Spec> specs() {
        return actions.values().stream().map(Action::spec).toList();
    }

    public Reply dispatch(Call call) {
        try {
            return find(call).run(call);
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
