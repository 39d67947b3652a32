package org.longshore.action;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.longshore.config.Type;
import org.longshore.keep.StoredHoldings;
import org.longshore.receive.Receiver;
import org.longshore.send.TargetStamp;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.Holding;
import org.longshore.wire.Holdings;
import org.longshore.wire.http.HttpTransport;
import org.longshore.wire.KeptSizes;
import org.longshore.wire.xml.Node;
import org.longshore.wire.Transport;

/** The actions by which a sender reaches what its target has kept. */
final class KeptActions {
    private static final Type<Instant> MILLIS =
            Type.number(Long.MIN_VALUE, Long.MAX_VALUE).map(Instant::ofEpochMilli);

    private KeptActions() {}

    private static StoredHoldings holdings(Receiver receiver, Call call) {
        return receiver.holdings(call.text(Parameter.CONFIG_SECTION), call.exactly(Parameter.REFERENCE));
    }

    record Versions(Receiver receiver) implements Action {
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
        public Spec spec() {
            return Spec.of(
                    "Versions",
                    Spec.Role.ADMIN,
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
                return Lines.of((files, problems) ->
                        holdings.asOf(reference, at, held -> files.accept(held.toText()), problems));
            }
            List<Holding> earlier = holdings.earlier(reference);
            return Lines.of((files, problems) -> earlier.forEach(held -> files.accept(held.toText())));
        }
    }

    record Retrieve(Receiver receiver) implements Action {
        private static final Parameter<String> CHECKSUM =
                Parameter.text("Checksum", "The CRC32C and length of the content, such as 1a2b3c4d:4096.");
        private static final Parameter<Instant> ENDED = new Parameter<>(
                "Ended",
                MILLIS,
                "0",
                "About when it stopped being current, in milliseconds since 1970. It only speeds up the search.");

        @Override
        public Spec spec() {
            return Spec.of(
                    "Retrieve",
                    Spec.Role.ADMIN,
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

    record Expire(Receiver receiver) implements Action {
        private static final Parameter<Duration> RETENTION =
                new Parameter<>("Retention", Type.DURATION, "", "The sender's VersionRetention.");

        @Override
        public Spec spec() {
            return Spec.of(
                    "Expire",
                    Spec.Role.ADMIN,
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

    

    /** It is no part of Overview, because it walks the versions and a console asks every few seconds. */
    record Kept(Setup setup, State state, Receiver receiver) implements Action {
        @Override
        public Spec spec() {
            return Spec.of(
                    "Kept",
                    Spec.Role.ADMIN,
                    "Gives the size of each task's earlier versions and trash. A sending task asks its target.",
                    Parameter.SENDER,
                    Parameter.CONFIG_SECTION);
        }

        @Override
        public Reply run(Call call) {
            String sender = call.text(Parameter.SENDER);
            Node data = Node.data();
            for (Task task : TaskChoice.namedOrAll(setup, call)) {
                Node node = new Node("task").with("name", task.name());
                try {
                    if (sender.isEmpty() && Setup.sends(task)) {
                        try (Transport transport = new HttpTransport(task)) {
                            describe(transport.kept(TargetStamp.senderOf(task, state)), node);
                        }
                    } else if (task.store().isWritable()) {
                        describe(receiver.kept(task.name(), sender), node);
                    }
                } catch (Failure failure) {
                    node.with("keptunknown", failure.getMessage());
                }
                data.add(node);
            }
            return new Reply.Data(data);
        }

        private static void describe(KeptSizes sizes, Node task) {
            task.with("versionsfiles", sizes.versions().files())
                    .with("versionsbytes", sizes.versions().bytes())
                    .with("trashfiles", sizes.trash().files())
                    .with("trashbytes", sizes.trash().bytes());
        }
    }
}
