package org.longshore.aci;

import java.nio.file.Path;
import java.util.function.Supplier;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.runtime.Setup;
import org.longshore.runtime.reload.TaskChanges;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;
import org.longshore.wire.xml.Node;

/** Applies the config file as it is now. */
public record ReloadAction(Setup setup, Supplier<TaskChanges> reload) implements Action {
    private static final Parameter<String> FILE = Parameter.text(
            "ConfigFile", "If given, the request is refused unless this is the connector's config file.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Reload",
                ActionSpec.Role.ADMIN,
                "Applies the edited config file, and stops no untouched task. A bad one is refused, and the earlier one runs on.",
                FILE);
    }

    @Override
    public Reply run(Call call) {
        Path own = setup.config().file();
        call.find(FILE).ifPresent(file -> {
            if (!LocalFiles.real(LocalFiles.requested(setup.config().folder(), file))
                    .equals(LocalFiles.real(own))) {
                throw Failure.invalid(
                        "the connector that uses this state folder reads " + own + "; edit and reload that file");
            }
        });
        TaskChanges changes = reload.get();
        Node data = Node.data().add("summary", changes.describe());
        changes.added().forEach(task -> data.add("added", task));
        changes.changed().forEach(task -> data.add("changed", task));
        changes.removed().forEach(task -> data.add("removed", task));
        changes.untouched().forEach(task -> data.add("untouched", task));
        return new Reply.Data(data);
    }
}
