package org.longshore.feature.marker;

import java.util.List;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Type;
import org.longshore.send.hook.Feature;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.hook.RunServices;
import org.longshore.spi.Location;
import org.longshore.state.Outbox;

/** Declares SuccessMarker. The markers that are still to be written wait in the state's {@link Outbox}. */
public final class SuccessMarkerFeature implements Feature {
    private static final Setting<String> MARKER = Setting.of(
            Scope.TASK,
            "SuccessMarker",
            Type.of("name", SuccessMarkerFeature::markerName),
            "",
            "An empty file, such as _SUCCESS, that a target folder gets once all that a run had for it has landed.");

    @Override
    public List<Setting<?>> settings() {
        return List.of(MARKER);
    }

    @Override
    public List<RunHooks> start(RunServices run) {
        return run.task().settings().find(MARKER).stream()
                .<RunHooks>map(name -> new SuccessMarkers(
                        run.task(),
                        name,
                        run.options().isWhole(),
                        run.mapping(),
                        run.ledger(),
                        run.reporter(),
                        run.target(),
                        run.effects()))
                .toList();
    }

    @Override
    public boolean writesAtTarget(Settings task, String reference) {
        return task.find(MARKER).filter(name -> reference.endsWith("/" + name)).isPresent();
    }

    private static String markerName(String text) {
        if (text.contains("/") || !new Location("/" + text).isHiddenFromJobs() || text.matches("\\.\\.?")) {
            throw new IllegalArgumentException(
                    "expected a name that starts with _ or a dot, such as _SUCCESS, so that jobs do not read it as data");
        }
        return text;
    }
}
