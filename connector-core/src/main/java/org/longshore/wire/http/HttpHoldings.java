package org.longshore.wire.http;

import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.wire.Holding;
import org.longshore.wire.Holdings;
import org.longshore.wire.Transport;

/** What a target connector holds, asked over HTTP. */
record HttpHoldings(TargetClient client, Transport transport) implements Holdings {
    @Override
    public List<Holding> earlier(String reference) {
        List<Holding> earlier = new ArrayList<>();
        client.lines(
                Map.of("action", "Versions", "Reference", reference),
                TargetClient.SHORT_PATIENCE,
                line -> earlier.add(Holding.parse(line)),
                problem -> {});
        return earlier;
    }

    @Override
    public void asOf(String reference, @Nullable Instant at, Consumer<Holding> files, Consumer<String> problems) {
        String millis = at == null ? "" : Long.toString(at.toEpochMilli());
        client.lines(
                Map.of("action", "Versions", "Reference", reference, "Snapshot", "true", "At", millis),
                client.patience().multipliedBy(10),
                line -> files.accept(Holding.parse(line)),
                problems);
    }

    @Override
    public void read(String reference, Checksum checksum, Instant ended, IOConsumer<InputStream> reader) {
        String millis = Long.toString(ended.toEpochMilli());
        client.stream(
                Map.of("action", "Retrieve", "Reference", reference, "Checksum", checksum.toString(), "Ended", millis),
                client.patienceFor(checksum.length()),
                reader);
    }

    @Override
    public boolean isReachable() {
        try {
            transport.handshake();
            return true;
        } catch (Failure failure) {
            return false;
        }
    }
}
