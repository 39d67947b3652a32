package org.longshore.wire.http;

import java.util.List;
import java.util.Map;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.wire.QueueEntry;
import org.longshore.wire.Transport;
import org.longshore.wire.Upload;
import org.longshore.wire.xml.Node;
import org.longshore.wire.xml.ResultXml;

/** The Fetch queue of a target connector, used over HTTP. */
record HttpQueue(TargetClient client) implements Transport.Queue {
    @Override
    public void enqueue(String token, List<Upload> uploads) {
        client.actions()
                .send(
                        client.fetch("Insert", Map.of("Sync", "false", "RequestID", token)),
                        client.patience(),
                        batch -> batch.uploads(uploads));
    }

    @Override
    public QueueEntry status(String token) {
        try {
            return queueInfo("getStatus", token).all("actions", "action").stream()
                    .findFirst()
                    .map(ResultXml::readQueueEntry)
                    .orElseThrow(HttpTransport::unanswered);
        } catch (Failure failure) {
            if (failure.fault() == Fault.NOT_FOUND) {
                return QueueEntry.unknown();
            }
            throw failure;
        }
    }

    @Override
    public void acknowledge(String token) {
        try {
            queueInfo("acknowledge", token);
        } catch (Failure failure) {
            // A sender that was granted single actions may lack this one, and must not be stuck for that.
            if (failure.fault() != Fault.DENIED) {
                throw failure;
            }
        }
    }

    private Node queueInfo(String queueAction, String token) {
        return client.actions()
                .call(Map.of("action", "QueueInfo", "QueueAction", queueAction, "Token", token), client.patience());
    }
}
