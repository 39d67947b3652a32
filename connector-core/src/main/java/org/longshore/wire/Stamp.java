package org.longshore.wire;

import java.util.Optional;

/**
 * The last run of a sender that has changed a target, or 0 for none.
 *
 * @param stored as the storage itself has it
 * @param remembered as the target's connector has it
 */
public record Stamp(long stored, long remembered) {
    public Node toNode() {
        return new Node("stamp").with("stored", stored).with("remembered", remembered);
    }

    public static Optional<Stamp> in(Node handshake) {
        return handshake.all("stamp").stream()
                .findFirst()
                .map(node -> new Stamp(
                        Long.parseLong(node.attribute("stored")), Long.parseLong(node.attribute("remembered"))));
    }
}
