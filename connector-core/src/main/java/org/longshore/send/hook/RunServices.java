package org.longshore.send.hook;

import java.nio.file.Path;
import org.longshore.ledger.Ledger;
import org.longshore.plan.Policy;
import org.longshore.plan.SyncOptions;
import org.longshore.scan.Mapping;
import org.longshore.send.report.Effects;
import org.longshore.send.report.RunReporter;
import org.longshore.send.transfer.RetryLoop;
import org.longshore.send.transfer.Target;
import org.longshore.spi.Control;
import org.longshore.task.Task;

/**
 * What a feature can choose from when it starts its part in a run. It hands its hooks only what they need.
 *
 * @param scratch a local folder for files that need not outlive this process
 */
public record RunServices(
        Task task,
        Policy policy,
        SyncOptions options,
        FeatureSet features,
        Mapping mapping,
        Ledger ledger,
        RunReporter reporter,
        Target target,
        RetryLoop retryLoop,
        Effects effects,
        Control control,
        Path scratch) {}
