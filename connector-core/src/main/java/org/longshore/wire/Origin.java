package org.longshore.wire;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.longshore.spi.Failure;

/**
 * Which sync a change comes from.
 *
 * @param sender names one task of one ledger; empty if the change comes from none
 * @param run rises with each run that changes the target, so that a late request of an earlier one can be refused
 * @param keep what becomes of the content that the change replaces or deletes
 */
public record Origin(String sender, long run, Keep keep) {
    public static final Origin NONE = new Origin("", 0, Keep.VERSION);

    private static final Pattern TEXT = Pattern.compile("([0-9a-f]{16})?:([0-9]{1,18}):(VERSION|TRASH|NOTHING)");

    public enum Keep {
        VERSION,
        TRASH,
        NOTHING
    }

    public static Origin parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw Failure.invalid("\"" + text + "\" is not an origin such as 0123456789abcdef:7:VERSION");
        }
        return new Origin(
                requireNonNullElse(parts.group(1), ""), Long.parseLong(parts.group(2)), Keep.valueOf(parts.group(3)));
    }

    public Origin keeping(Keep other) {
        return new Origin(sender, run, other);
    }

    @Override
    public String toString() {
        return sender + ":" + run + ":" + keep;
    }
}
