package org.longshore.hadoop;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.ExtendedAttributes;
import org.longshore.spi.Failure;
import org.longshore.spi.Field;
import org.longshore.spi.Metadata;

/**
 * Times and fields in HDFS. Fields are extended attributes in the user's namespace. So is a time before 1970, which HDFS
 * cannot hold.
 */
final class HadoopMetadata {
    private static final String USER = "user.";

    private static final String MODIFIED = USER + "longshore.modified";
    private static final String ACCESSED = USER + "longshore.accessed";
    /** The time that stands for one in an attribute. Many files have 0, and each of those would cost a call. */
    private static final long IN_ATTRIBUTE = 1;

    record Times(Instant modified, Instant accessed) {}

    private HadoopMetadata() {}

    static boolean hasTimeInAttribute(FileStatus file) {
        return file.getModificationTime() == IN_ATTRIBUTE || file.getAccessTime() == IN_ATTRIBUTE;
    }

    static Times times(FileStatus file, Map<String, byte[]> attributes) {
        return new Times(
                time(file.getModificationTime(), attributes.get(MODIFIED)),
                time(file.getAccessTime(), attributes.get(ACCESSED)));
    }

    private static Instant time(long millis, byte @Nullable [] attribute) {
        String kept = millis == IN_ATTRIBUTE && attribute != null ? new String(attribute, US_ASCII) : "";
        return Instant.ofEpochMilli(kept.matches("-[0-9]{1,18}") ? Long.parseLong(kept) : millis);
    }

    private static boolean isTime(String attribute) {
        return attribute.equals(MODIFIED) || attribute.equals(ACCESSED);
    }

    static List<Field> fields(FileSystem fs, Path file) throws IOException {
        Map<String, byte[]> attributes = new HashMap<>();
        fs.getXAttrs(file).forEach((name, value) -> {
            if (name.startsWith(USER) && !isTime(name)) {
                attributes.put(name.substring(USER.length()), requireNonNullElse(value, new byte[0]));
            }
        });
        return ExtendedAttributes.decode(attributes);
    }

    /** For a file that may have fields already. */
    static void update(FileSystem fs, Path file, Metadata metadata) throws IOException {
        set(fs, file, metadata);
        if (!metadata.fields().isEmpty()) {
            List<String> present = fs.listXAttrs(file).stream()
                    .filter(name -> name.startsWith(USER))
                    .map(name -> name.substring(USER.length()))
                    .toList();
            for (String name : ExtendedAttributes.outdated(present, metadata.fields())) {
                fs.removeXAttr(file, USER + name);
            }
        }
    }

    static void set(FileSystem fs, Path path, Metadata metadata) throws IOException {
        for (Map.Entry<String, byte[]> attribute :
                ExtendedAttributes.encode(metadata.fields()).entrySet()) {
            if (isTime(USER + attribute.getKey())) {
                throw Failure.invalid("the field " + attribute.getKey() + " is Longshore's own; use another name");
            }
            fs.setXAttr(path, USER + attribute.getKey(), attribute.getValue());
        }
        if (metadata.modified() != null || metadata.accessed() != null) {
            fs.setTimes(
                    path, keep(fs, path, MODIFIED, metadata.modified()), keep(fs, path, ACCESSED, metadata.accessed()));
        }
    }

    /** Returns what to give HDFS as the time, to which -1 means "leave it". */
    private static long keep(FileSystem fs, Path path, String attribute, @Nullable Instant time) throws IOException {
        if (time == null) {
            return -1;
        }
        long millis = time.toEpochMilli();
        if (millis >= 0 && millis != IN_ATTRIBUTE) {
            return millis;
        }
        fs.setXAttr(path, attribute, Long.toString(millis).getBytes(US_ASCII));
        return IN_ATTRIBUTE;
    }
}
