package org.longshore.send;

import java.util.ArrayList;
import java.util.List;
import org.longshore.config.Settings;
import org.longshore.spi.Entry;
import org.longshore.state.Row;

/** The steps that a task's settings ask for, in the order in which they must finish. */
final class Flows {
    private Flows() {}

    static List<Flow> of(Run run, Mapping mapping, Narrowing narrowing) {
        Settings settings = run.task().settings();
        List<Flow> flows = new ArrayList<>(List.of(new Unfinished(run)));
        if (CommandSource.isUsedBy(settings)) {
            flows.add(new CommandSource(run));
        }
        if (settings.get(FlowSettings.SKIP_DUPLICATES)) {
            flows.add(new Duplicates(run));
        }
        settings.find(FlowSettings.CONTROL_FILE).ifPresent(name -> flows.add(new ControlFiles(run, name)));
        flows.add(narrowing);
        if (!run.options().dryRun()) {
            flows.add(new SourceRemoval(run));
        }
        settings.find(FlowSettings.SUCCESS_MARKER).ifPresent(name -> flows.add(new SuccessMarkers(run, mapping, name)));
        if (!settings.all(FlowSettings.ON_FINISH).isEmpty()) {
            flows.add(new FinishCommand(run));
        }
        return flows;
    }

    /** Whether a step left out the file as it is now. */
    static boolean leftOut(Row row, Entry file) {
        return row.isAt(file) && (Duplicates.isOne(row) || row.isDueTo(Row.Cause.MARKER));
    }
}
