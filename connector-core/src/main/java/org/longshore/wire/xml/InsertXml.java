package org.longshore.wire.xml;

import jakarta.xml.bind.JAXBContext;
import jakarta.xml.bind.JAXBException;
import jakarta.xml.bind.Unmarshaller;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.xml.stream.XMLStreamException;
import org.longshore.spi.Failure;
import org.longshore.wire.Insert;

/** Reads the documents of an InsertXML. Their content stays where it is, for {@link InlineContent} to stream. */
public final class InsertXml {
    public static final int MOST_DOCUMENTS = 100_000;
    private static final JAXBContext CONTEXT = XmlWriter.contextFor(InsertElement.class);

    private InsertXml() {}

    public static List<Insert> read(Payload xml) {
        try (InsertWalker walker = InsertWalker.open(xml)) {
            XmlReader.toRoot(walker);
            if (!Set.of("insertxml", "insert").contains(walker.getLocalName())) {
                throw Failure.invalid("InsertXML must start with <InsertXML>, not <" + walker.getLocalName() + ">");
            }
            InsertElement root = bind(walker);
            XmlReader.toEnd(walker);
            if (!root.insert.isEmpty() && !root.file.isEmpty()) {
                throw Failure.invalid("InsertXML has a <file> beside its <insert> elements; move it into one");
            }
            boolean lone = root.insert.isEmpty() && !(root.file.isEmpty() && root.reference.isEmpty());
            List<Insert> inserts = new ArrayList<>();
            int contents = 0;
            for (InsertElement element : lone ? List.of(root) : root.insert) {
                inserts.add(
                        element.toInsert(inserts.size(), contents, walker.xmlMetadata(lone ? 0 : inserts.size() + 1)));
                contents += element.file.stream()
                        .mapToInt(file -> file.content.size())
                        .sum();
            }
            if (inserts.isEmpty()) {
                throw Failure.invalid("InsertXML holds no document; add an <insert> with a <reference> and a <file>");
            }
            return inserts;
        } catch (XMLStreamException | JAXBException | IOException e) {
            throw XmlReader.malformed("InsertXML", e);
        }
    }

    private static InsertElement bind(InsertWalker walker) throws JAXBException {
        Unmarshaller unmarshaller = CONTEXT.createUnmarshaller();
        unmarshaller.setListener(new Unmarshaller.Listener() {
            @Override
            public void afterUnmarshal(Object target, Object parent) {
                if (target instanceof InsertElement.FileElement file) {
                    file.content.forEach(walker::keep);
                }
            }
        });
        return unmarshaller.unmarshal(walker, InsertElement.class).getValue();
    }
}
