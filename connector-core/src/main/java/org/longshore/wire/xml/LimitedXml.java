package org.longshore.wire.xml;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Set;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.util.StreamReaderDelegate;
import org.apache.commons.io.input.ProxyInputStream;
import org.longshore.spi.Failure;

/**
 * Reads a request's list of documents, and refuses it as soon as it holds more than fits a heap of 256 MiB. A limit on
 * its bytes is not enough, since four of them, {@code <a/>}, can take a hundred in memory.
 */
final class LimitedXml extends StreamReaderDelegate {
    private static final int MOST_FIELDS_OF_A_DOCUMENT = 10_000;
    /** A sync's batches stay below this, because they are cut by their size. */
    private static final int MOST_FIELDS = 500_000;

    private static final int MOST_ELEMENTS = 1_000_000;
    private static final int MOST_NAMES = 20_000;
    private static final int MOST_PATHS_MIB = 16;
    private static final int LONGEST_VALUE_MIB = 4;
    private static final int MOST_MARKUP_MIB = 32;
    /** That of {@code <InsertXML><insert><file><content>}. */
    private static final int CONTENT_DEPTH = 4;

    private final String what;
    private final String documentName;
    /** The parser keeps every name that it has met. */
    private final Set<String> names = new HashSet<>();

    private final int[] textLengths = new int[XmlReader.DEEPEST + 1];
    private final int[] pathLengths = new int[XmlReader.DEEPEST + 1];
    private int depth;
    /** The depth of the {@code <xmlmetadata>} that is open, or 0. */
    private int treeDepth;

    private boolean inContent;
    private int documents;
    private int elements;
    private int fields;
    private int fieldsOfDocument;
    private long paths;
    private long markup;
    private long bytesOfEvent;

    /** @param what names the XML in an error */
    LimitedXml(InputStream xml, String what, String documentName) throws XMLStreamException, IOException {
        this.what = what;
        this.documentName = documentName;
        setParent(XmlReader.open(new ProxyInputStream(xml) {
            // The parser hands text over in pieces, but holds a whole tag or comment.
            @Override
            protected void afterRead(int count) {
                bytesOfEvent += count;
                requireShort(bytesOfEvent);
            }
        }));
    }

    @Override
    public int next() throws XMLStreamException {
        bytesOfEvent = 0;
        int event = super.next();
        if (event == START_ELEMENT) {
            enter(getLocalName());
        } else if (event == END_ELEMENT) {
            treeDepth = depth == treeDepth ? 0 : treeDepth;
            inContent = false;
            depth--;
        } else if (event == PROCESSING_INSTRUCTION) {
            meet(getPITarget());
        } else if (XmlReader.isText(this)) {
            if (inContent) {
                return event;
            }
            textLengths[depth] += getTextLength();
            requireShort(textLengths[depth]);
        }
        hold(bytesOfEvent);
        return event;
    }

    /** Counts bytes that stay in memory, as all but streamed content does. */
    void hold(long bytes) {
        markup += bytes;
        if (markup > MOST_MARKUP_MIB << 20) {
            throw past(MOST_MARKUP_MIB + " MiB outside <content>; split it");
        }
    }

    private void enter(String name) {
        depth++;
        textLengths[depth] = 0;
        inContent = treeDepth == 0 && depth <= CONTENT_DEPTH && name.equalsIgnoreCase("content");
        if (treeDepth > 0) {
            enterTree(name);
        } else if (name.equalsIgnoreCase("metadata")) {
            countField();
        } else if (name.equalsIgnoreCase("xmlmetadata")) {
            treeDepth = depth;
            pathLengths[depth] = 0;
        } else if (name.equalsIgnoreCase(documentName)) {
            fieldsOfDocument = depth == 2 ? 0 : fieldsOfDocument;
            requireAtMost(++documents, InsertXml.MOST_DOCUMENTS, "documents; split it");
        }
        requireAtMost(++elements, MOST_ELEMENTS, "elements; split it");
        meet(name);
        for (int i = 0; i < getAttributeCount(); i++) {
            meet(getAttributePrefix(i) + ":" + getAttributeLocalName(i));
        }
    }

    private void enterTree(String name) {
        pathLengths[depth] = pathLengths[depth - 1] + name.length() + 1;
        for (int i = 0; i <= getAttributeCount(); i++) {
            countField();
            paths += pathLengths[depth];
        }
        if (paths > MOST_PATHS_MIB << 20) {
            throw past(MOST_PATHS_MIB + " MiB in the names of the fields from <xmlmetadata>, each of which is a whole"
                    + " path; split it");
        }
    }

    private void countField() {
        requireAtMost(++fieldsOfDocument, MOST_FIELDS_OF_A_DOCUMENT, "fields in one document; send fewer");
        requireAtMost(++fields, MOST_FIELDS, "fields in all; split it");
    }

    private void meet(String name) {
        names.add(name);
        requireAtMost(names.size(), MOST_NAMES, "different names of elements and attributes; split it");
    }

    private void requireShort(long length) {
        if (length > LONGEST_VALUE_MIB << 20) {
            throw past(LONGEST_VALUE_MIB
                    + " MiB in one tag or value; shorten it. Only <content> may be longer, and the rest may take "
                    + MOST_MARKUP_MIB + " MiB in all");
        }
    }

    private void requireAtMost(int count, int most, String things) {
        if (count > most) {
            throw past(most + " " + things);
        }
    }

    private Failure past(String limit) {
        return Failure.invalid(what + " has more than the limit of " + limit);
    }
}
