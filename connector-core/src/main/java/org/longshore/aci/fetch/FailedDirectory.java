package org.longshore.aci.fetch;

import java.nio.file.Path;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.runtime.ServiceSettings;
import org.longshore.runtime.Setup;
import org.longshore.runtime.queue.QueueSettings;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;

/** Where a queued request asks for its payload to be kept if it fails. */
final class FailedDirectory {
    static final Parameter<String> PARAMETER = Parameter.text(
            "failedDirectory", "A folder inside the config's FailedDirectory, for this request's payload if it fails.");

    private FailedDirectory() {}

    static Path of(Setup setup, Call call) {
        Path base = setup.settings()
                .find(QueueSettings.FAILED_DIRECTORY)
                .orElseGet(() -> ServiceSettings.stateFolder(setup.config()).resolve("failed"));
        Path asked =
                LocalFiles.real(LocalFiles.requested(base, call.text(PARAMETER)).normalize());
        if (!asked.startsWith(LocalFiles.real(base))) {
            throw Failure.denied("failedDirectory must be inside " + base
                    + "; use a relative name, or set FailedDirectory under [Fetch]");
        }
        return asked;
    }
}
