package org.longshore.filesystem;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.ExtendedAttributes;
import org.longshore.spi.Field;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Metadata;

/** Times and fields on disk. Fields are extended attributes under a prefix, so that other programs' do not travel. */
final class DiskMetadata {
    private static final String PREFIX = "longshore.";

    private DiskMetadata() {}

    static List<Field> fields(Path file) {
        UserDefinedFileAttributeView view = view(file);
        Map<String, byte[]> attributes = new HashMap<>();
        try {
            for (String name : ours(view)) {
                ByteBuffer value = ByteBuffer.allocate(view.size(PREFIX + name));
                view.read(PREFIX + name, value);
                attributes.put(name, value.array());
            }
        } catch (IOException noneKeptHere) {
            // Many mounts have no extended attributes. A file that cannot be read fails when it is opened.
            return List.of();
        }
        return ExtendedAttributes.decode(attributes);
    }

    static void set(Path file, Metadata metadata) throws IOException {
        if (!metadata.fields().isEmpty()) {
            UserDefinedFileAttributeView view = view(file);
            for (Map.Entry<String, byte[]> attribute :
                    ExtendedAttributes.encode(metadata.fields()).entrySet()) {
                view.write(PREFIX + attribute.getKey(), ByteBuffer.wrap(attribute.getValue()));
            }
            for (String name : ExtendedAttributes.outdated(ours(view), metadata.fields())) {
                view.delete(PREFIX + name);
            }
        }
        Files.getFileAttributeView(file, BasicFileAttributeView.class)
                .setTimes(time(metadata.modified()), time(metadata.accessed()), null);
    }

    private static UserDefinedFileAttributeView view(Path file) {
        return Files.getFileAttributeView(file, UserDefinedFileAttributeView.class, NOFOLLOW_LINKS);
    }

    private static List<String> ours(UserDefinedFileAttributeView view) throws IOException {
        return view.list().stream()
                .filter(name -> name.startsWith(PREFIX))
                .map(name -> name.substring(PREFIX.length()))
                .toList();
    }

    private static @Nullable FileTime time(@Nullable Instant time) {
        return time == null ? null : LocalFiles.fileTime(time);
    }
}
