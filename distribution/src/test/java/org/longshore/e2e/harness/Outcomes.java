package org.longshore.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import org.longshore.tools.process.Outcome;

/** Assertions about how a command ended and what it told the user. */
public final class Outcomes {
    private Outcomes() {}

    public static Outcome assertSucceeds(Outcome outcome) {
        assertThat(outcome.exitCode()).as(outcome.output()).isZero();
        assertNoStackTrace(outcome.output());
        return outcome;
    }

    public static void assertFails(Outcome outcome, int exitCode, String... mentions) {
        assertThat(outcome.exitCode()).as(outcome.output()).isEqualTo(exitCode);
        assertExplains(outcome.stderr(), mentions);
    }

    /** Asserts that a message has all these words, in any case, and no Java internals. */
    public static void assertExplains(String message, String... mentions) {
        for (String mention : mentions) {
            assertThat(message).containsIgnoringCase(mention);
        }
        assertNoStackTrace(message);
    }

    public static void assertNoStackTrace(String output) {
        assertThat(output).doesNotContain("\tat ").doesNotContainPattern("\\b(java|org)\\.[\\w.]+Exception");
    }
}
