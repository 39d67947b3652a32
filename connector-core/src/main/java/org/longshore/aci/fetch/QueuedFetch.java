package org.longshore.aci.fetch;

import java.nio.file.Path;
import org.longshore.runtime.Service;
import org.longshore.runtime.job.Job;
import org.longshore.runtime.queue.FetchRequest;
import org.longshore.runtime.queue.RequestHandler;

/** Runs the queue's requests, each under the config that is in use when its turn comes. */
public record QueuedFetch(Service service) implements RequestHandler {
    private Fetch current() {
        return service.underOneConfig(() -> new Fetch(service));
    }

    @Override
    public Admission admit(FetchRequest request) {
        return current().admit(request);
    }

    @Override
    public void run(FetchRequest request, Job job) {
        service.inFlight().run(() -> current().run(request, job));
    }

    @Override
    public boolean isFromASync(FetchRequest request) {
        return current().isFromASync(request);
    }

    @Override
    public Path failedFolder(FetchRequest request) {
        return current().failedFolder(request);
    }
}
