package org.longshore.state;

import java.util.Arrays;
import java.util.Comparator;

/** The order in which the state file sorts text. Java's own order differs for characters such as emoji. */
public final class CodePoints {
    public static final Comparator<String> ORDER = (one, other) ->
            Arrays.compare(one.codePoints().toArray(), other.codePoints().toArray());

    private CodePoints() {}
}
