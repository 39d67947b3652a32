package org.longshore.aci.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import java.util.stream.Collectors;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Reply;
import org.longshore.runtime.status.Health;
import org.longshore.runtime.status.StatusReader;
import org.longshore.runtime.status.Trouble;

/** Says, within a few seconds, whether each task is well. Only an outage changes the HTTP status. */
public record HealthAction(StatusReader status) implements Action {

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Health",
                ActionSpec.Role.QUERY,
                "Gives each task's troubles, with HTTP status 503 if its storage, its target or its watch is down. It is also at /health.");
    }

    @Override
    public Reply run(Call call) {
        Health health = status.health();
        JsonObject tasks = new JsonObject();
        health.tasks()
                .forEach((task, troubles) -> tasks.addProperty(
                        task,
                        troubles.isEmpty()
                                ? "UP"
                                : troubles.stream().map(Trouble::message).collect(Collectors.joining("; "))));
        JsonObject json = new JsonObject();
        json.addProperty("status", health.level().name());
        json.add("tasks", tasks);
        health.refusedReload().ifPresent(why -> json.addProperty("refusedreload", why));
        return Reply.Raw.of(
                health.level() == Health.Level.DOWN ? 503 : 200, "application/json", (json + "\n").getBytes(UTF_8));
    }
}
