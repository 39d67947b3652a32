package org.longshore.aci.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Reply;
import org.longshore.runtime.status.Health;
import org.longshore.runtime.status.HealthCheck;

/** Says, within a few seconds, whether every task can reach its own storage, and watches what it should. */
public record HealthAction(HealthCheck check) implements Action {

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Health",
                ActionSpec.Role.QUERY,
                "Answers with HTTP status 200 if every task can reach its storage and every watch works, and 503 if not. It is also at /health.");
    }

    @Override
    public Reply run(Call call) {
        Health health = check.run();
        JsonObject tasks = new JsonObject();
        health.tasks().forEach((task, trouble) -> tasks.addProperty(task, trouble.orElse("UP")));
        JsonObject json = new JsonObject();
        json.addProperty("status", health.isUp() ? "UP" : "DOWN");
        json.add("tasks", tasks);
        return Reply.Raw.of(health.isUp() ? 200 : 503, "application/json", (json + "\n").getBytes(UTF_8));
    }
}
