package org.longshore.wire.xml;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.longshore.wire.FetchResult;
import org.longshore.wire.Handshake;
import org.longshore.wire.Outcome;
import org.longshore.wire.RunSummary;

/** Values that the state file keeps as XML. These forms are released, so what was written must stay readable. */
public final class StoredXml {
    private StoredXml() {}

    public static String write(Handshake handshake) {
        return XmlWriter.write(HandshakeXml.write(handshake));
    }

    public static Handshake readHandshake(String xml) {
        return HandshakeXml.read(XmlReader.read(xml, "the stored handshake"));
    }

    public static String write(RunSummary run) {
        return XmlWriter.write(ResultXml.write(run.counts(), new Node("documentcount"))
                .with("ending", run.ending().label()));
    }

    public static RunSummary readRun(String xml) {
        return readRun(XmlReader.read(xml, "a run's result"));
    }

    /** Reads the figures and the ending from the node's attributes. */
    public static RunSummary readRun(Node node) {
        RunSummary.Ending ending = Stream.of(RunSummary.Ending.values())
                .filter(known -> known.label().equals(node.attribute("ending")))
                .findFirst()
                .orElse(RunSummary.Ending.FINISHED);
        return new RunSummary(ResultXml.readCounts(node), ending);
    }

    /**
     * The result of a queued request.
     *
     * @param error why it failed as a whole, if it did
     * @param failedPayload where its payload is kept, if it is
     */
    public static String write(
            FetchResult result, String action, @Nullable String error, @Nullable Path failedPayload) {
        return XmlWriter.write(
                ResultXml.write(result, action).add("error", error).add("failedpayload", failedPayload));
    }

    public static FetchResult readResult(String xml) {
        return ResultXml.read(XmlReader.read(xml, "a stored result"));
    }

    public static String write(Outcome outcome) {
        return XmlWriter.write(DocumentXml.write(outcome));
    }

    public static Outcome readOutcome(String xml) {
        return DocumentXml.readOutcome(XmlReader.read(xml, "a receipt"));
    }
}
