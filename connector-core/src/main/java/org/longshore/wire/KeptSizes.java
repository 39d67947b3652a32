package org.longshore.wire;

/**
 * How much a target keeps beside the landed files.
 *
 * @param parts of the large files that have not yet arrived whole
 */
public record KeptSizes(Size versions, Size trash, Size parts) {
    public static final KeptSizes NONE = new KeptSizes(Size.NONE, Size.NONE, Size.NONE);

    /** The bytes are counted as the files were landed, before any compression. */
    public record Size(long files, long bytes) {
        public static final Size NONE = new Size(0, 0);

        public Size plus(Size other) {
            return new Size(files + other.files, bytes + other.bytes);
        }
    }

    public KeptSizes plus(KeptSizes other) {
        return new KeptSizes(versions.plus(other.versions), trash.plus(other.trash), parts.plus(other.parts));
    }
}
