package org.longshore.feature.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.longshore.ledger.Row;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.task.Task;

/** Compares a data file with the digest in its control file: a bare digest, or the output of md5sum or sha256sum. */
final class ControlCheck {

    private static final int LARGEST_CONTROL = 1 << 20;

    enum Algorithm {
        MD5,
        SHA256
    }

    private ControlCheck() {}

    /** Returns the content that has passed. It does nothing, and returns none, unless the task sets ControlCheck. */
    static Optional<Checksum> require(Task task, Entry data, Entry control) {
        return task.settings().find(ControlFilesFeature.CONTROL_CHECK).map(algorithm -> {
            MessageDigest digest =
                    algorithm == Algorithm.MD5 ? DigestUtils.getMd5Digest() : DigestUtils.getSha256Digest();
            String kind = algorithm.name().toLowerCase(Locale.ROOT);
            String promised = digestIn(textOf(task, control), data.location().name(), 2 * digest.getDigestLength())
                    .orElseThrow(() -> mismatch(control.location().name() + " does not hold one " + kind
                            + " digest for " + data.location().name() + ", in hex and UTF-8"));
            Checksum content = task.digest(data, digest);
            String found = HexFormat.of().formatHex(digest.digest());
            if (!found.equalsIgnoreCase(promised)) {
                throw mismatch(data.location().name() + " has the " + kind + " " + found + ", but "
                        + control.location().name() + " says " + promised);
            }
            return content;
        });
    }

    /** Among several digests, the one on the line that names the file. */
    static Optional<String> digestIn(String text, String name, int length) {
        Pattern digest = Pattern.compile("(?<![0-9A-Za-z])[0-9a-fA-F]{" + length + "}(?![0-9A-Za-z]|\\.\\w)");
        Pattern naming = Pattern.compile("(^|[\\s*/\\\\(])" + Pattern.quote(name) + "($|[\\s)])");
        List<String> lines = text.lines().filter(digest.asPredicate()).toList();
        List<String> meant = lines.size() == 1
                ? lines
                : lines.stream().filter(naming.asPredicate()).toList();
        return meant.size() == 1
                ? digest.matcher(meant.get(0))
                        .results()
                        .map(found -> found.group())
                        .findFirst()
                : Optional.empty();
    }

    private static String textOf(Task task, Entry control) {
        try (InputStream content = task.source().open(control.location(), 0)) {
            return new String(content.readNBytes(LARGEST_CONTROL), UTF_8);
        } catch (IOException e) {
            throw Failure.of("read " + task.reference(control.location()), e);
        }
    }

    private static Failure mismatch(String why) {
        return Failure.invalid("ControlCheck failed: " + why).tagged(Row.Cause.MISMATCH);
    }
}
