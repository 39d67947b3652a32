package org.longshore.aci.receiving;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.ListingReply;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.config.Type;
import org.longshore.keep.StoredHoldings;
import org.longshore.receive.Receiver;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.wire.Holding;
import org.longshore.wire.Holdings;
import org.longshore.wire.xml.Node;

/** The actions by which a sender reaches what its target has kept. */
public final class KeptActions {
    private static final Type<Instant> MILLIS =
            Type.number(Long.MIN_VALUE, Long.MAX_VALUE).map(Instant::ofEpochMilli);

    private KeptActions() {}

    private static StoredHoldings holdings(Receiver receiver, Call call) {
        return receiver.holdings(call.text(Parameter.CONFIG_SECTION), call.exactly(Parameter.REFERENCE));
    }

    public record Versions(Receiver receiver) implements Action {
        private static final Parameter<Boolean> SNAPSHOT = Parameter.flag(
                "Snapshot",
                false,
                "List one content for each file below Reference, in place of all earlier ones of one file.");
        private static final Parameter<Instant> AT = new Parameter<>(
                "At",
                MILLIS,
                "",
                "With Snapshot: the time, in milliseconds since 1970. By default, the last content of each file.");

        @Override
        public ActionSpec spec() {
            return ActionSpec.of(
                    "Versions",
                    ActionSpec.Role.ADMIN,
                    "Streams a line for each earlier content of a file, in the form of List.",
                    Parameter.REFERENCE,
                    SNAPSHOT,
                    AT,
                    Parameter.CONFIG_SECTION);
        }

        @Override
        public Reply run(Call call) {
            Holdings holdings = holdings(receiver, call);
            String reference = call.exactly(Parameter.REFERENCE);
            Instant at = call.find(AT).orElse(null);
            if (call.get(SNAPSHOT)) {
                return ListingReply.of((files, problems) ->
                        holdings.asOf(reference, at, held -> files.accept(held.toText()), problems));
            }
            List<Holding> earlier = holdings.earlier(reference);
            return ListingReply.of((files, problems) -> earlier.forEach(held -> files.accept(held.toText())));
        }
    }

    public record Retrieve(Receiver receiver) implements Action {
        private static final Parameter<String> CHECKSUM =
                Parameter.text("Checksum", "The CRC32C and length of the content, such as 1a2b3c4d:4096.");
        private static final Parameter<Instant> ENDED = new Parameter<>(
                "Ended",
                MILLIS,
                "0",
                "About when it stopped being current, in milliseconds since 1970. It only speeds up the search.");

        @Override
        public ActionSpec spec() {
            return ActionSpec.of(
                    "Retrieve",
                    ActionSpec.Role.ADMIN,
                    "Gives one content of a file, from its copy, its versions or the trash.",
                    Parameter.REFERENCE,
                    CHECKSUM,
                    ENDED,
                    Parameter.CONFIG_SECTION);
        }

        @Override
        public Reply run(Call call) {
            String reference = call.exactly(Parameter.REFERENCE);
            Checksum checksum = Checksum.parse(call.get(CHECKSUM));
            try {
                return new Reply.Raw(
                        200,
                        Map.of(
                                "Content-Type",
                                "application/octet-stream",
                                "Content-Disposition",
                                "attachment",
                                "Content-Length",
                                Long.toString(checksum.length())),
                        holdings(receiver, call).open(reference, checksum, call.get(ENDED)));
            } catch (IOException e) {
                throw Failure.of("read " + reference, e);
            }
        }
    }

    public record Expire(Receiver receiver) implements Action {
        private static final Parameter<Duration> RETENTION =
                new Parameter<>("Retention", Type.DURATION, "", "The sender's VersionRetention.");

        @Override
        public ActionSpec spec() {
            return ActionSpec.of(
                    "Expire",
                    ActionSpec.Role.ADMIN,
                    "For a sync: removes the earlier versions that it made longer ago than Retention.",
                    Parameter.SENDER,
                    RETENTION,
                    Parameter.CONFIG_SECTION);
        }

        @Override
        public Reply run(Call call) {
            receiver.expire(call.text(Parameter.CONFIG_SECTION), call.get(Parameter.SENDER), call.get(RETENTION));
            return new Reply.Data(Node.data());
        }
    }
}
