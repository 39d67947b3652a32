package org.longshore.wire;

import java.util.List;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;

/** What became of one document of a request. */
public sealed interface Outcome {
    String id();

    String reference();

    Node toNode();

    /**
     * The receipt: these bytes are at the target.
     *
     * @param stored where the target keeps them
     * @param adopted whether they were already there
     * @param mode in a Stat's result, the permissions that the file has from its source; otherwise 0
     */
    record Landed(String id, String reference, String stored, Checksum checksum, boolean adopted, int mode)
            implements Outcome {
        public Landed(String id, String reference, String stored, Checksum checksum, boolean adopted) {
            this(id, reference, stored, checksum, adopted, 0);
        }

        @Override
        public Node toNode() {
            return element("success", this)
                    .with("stored", stored)
                    .with("checksum", checksum)
                    .with("adopted", adopted ? true : null)
                    .with("mode", mode == 0 ? null : Integer.toOctalString(mode));
        }
    }

    /** Other content is there, and OnConflict says to leave it. */
    record Skipped(String id, String reference, String message) implements Outcome {
        @Override
        public Node toNode() {
            return element("success", this).with("skipped", true).with("message", message);
        }
    }

    /** {@code inDoubt} says whether the document may have landed all the same. */
    record Failed(String id, String reference, Fault fault, String message, boolean inDoubt) implements Outcome {
        public Failed(String id, String reference, Failure failure) {
            this(id, reference, failure.fault(), failure.getMessage(), failure.isInDoubt());
        }

        public Failed(String id, String reference, Fault fault, String message) {
            this(id, reference, new Failure(fault, message));
        }

        public Failure failure() {
            return new Failure(fault, message).inDoubt(inDoubt);
        }

        @Override
        public Node toNode() {
            return element("failed", this)
                    .with("message", message)
                    .with("errorcode", ErrorCode.of(failure()))
                    .with("indoubt", inDoubt);
        }
    }

    private static Node element(String name, Outcome outcome) {
        return new Node(name).with("insert_id", outcome.id()).with("reference", outcome.reference());
    }

    /** Those that the result of an Insert or a Stat lists. */
    static List<Outcome> allIn(Node result) {
        return result.all("tasks").stream()
                .flatMap(tasks -> tasks.children().stream())
                .map(Outcome::from)
                .toList();
    }

    static Outcome from(Node node) {
        String id = node.attribute("insert_id");
        String reference = node.attribute("reference");
        if (!node.name().equals("success")) {
            return new Failed(
                    id,
                    reference,
                    ErrorCode.faultOf(node.attribute("errorcode")),
                    node.attribute("message"),
                    !node.attribute("indoubt").equals("false"));
        }
        if (!node.attribute("skipped").isEmpty()) {
            return new Skipped(id, reference, node.attribute("message"));
        }
        return new Landed(
                id,
                reference,
                node.attribute("stored"),
                Checksum.parse(node.attribute("checksum")),
                !node.attribute("adopted").isEmpty(),
                node.attribute("mode").matches("[0-7]{1,3}") ? Integer.parseInt(node.attribute("mode"), 8) : 0);
    }
}
