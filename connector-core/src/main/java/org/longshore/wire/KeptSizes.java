package org.longshore.wire;

/** How much a target keeps of the content that was replaced or deleted. */
public record KeptSizes(Size versions, Size trash) {
    public static final KeptSizes NONE = new KeptSizes(new Size(0, 0), new Size(0, 0));

    /** The bytes are counted as the files were landed, before any compression. */
    public record Size(long files, long bytes) {
        Size plus(Size other) {
            return new Size(files + other.files, bytes + other.bytes);
        }
    }

    public KeptSizes plus(KeptSizes other) {
        return new KeptSizes(versions.plus(other.versions), trash.plus(other.trash));
    }
}
