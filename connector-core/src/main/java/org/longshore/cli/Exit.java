package org.longshore.cli;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.longshore.wire.Count;
import org.longshore.wire.FetchResult;

/** The exit codes. Where several apply, the highest counts. */
enum Exit {
    DONE(0, "all done"),
    FAILURES(1, "some files failed, differ or are late"),
    USAGE(2, "bad usage or config"),
    HELD(3, "deletes held by the guard"),
    UNAVAILABLE(4, "source or target unavailable");

    private final int code;
    private final String meaning;

    Exit(int code, String meaning) {
        this.code = code;
        this.meaning = meaning;
    }

    int code() {
        return code;
    }

    Exit atLeast(Exit other) {
        return other.code > code ? other : this;
    }

    static Exit of(FetchResult result) {
        if (result.total(Count.UNAVAILABLE) > 0) {
            return UNAVAILABLE;
        }
        if (result.total(Count.HELD) > 0) {
            return HELD;
        }
        return result.total(Count.ERRORS) > 0 ? FAILURES : DONE;
    }

    static Map<String, String> meanings() {
        return Stream.of(values())
                .collect(Collectors.toMap(
                        exit -> Integer.toString(exit.code), exit -> exit.meaning, (a, b) -> a, TreeMap::new));
    }
}
