package org.longshore.wire.xml;

import java.util.Optional;
import org.longshore.wire.KeptSizes;

/** The sizes in the answer of {@code action=Kept}, which are attributes of a {@code <task>}. */
public final class KeptXml {
    private KeptXml() {}

    public static void write(KeptSizes sizes, Node task) {
        task.with("versionsfiles", sizes.versions().files())
                .with("versionsbytes", sizes.versions().bytes())
                .with("trashfiles", sizes.trash().files())
                .with("trashbytes", sizes.trash().bytes())
                .with("partsfiles", sizes.parts().files())
                .with("partsbytes", sizes.parts().bytes());
    }

    /** Empty if the task gives none. */
    public static Optional<KeptSizes> read(Node task) {
        return task.optionalNumber("versionsfiles")
                .map(files -> new KeptSizes(
                        new KeptSizes.Size(files, task.number("versionsbytes")),
                        new KeptSizes.Size(task.number("trashfiles"), task.number("trashbytes")),
                        new KeptSizes.Size(task.number("partsfiles"), task.number("partsbytes"))));
    }
}
