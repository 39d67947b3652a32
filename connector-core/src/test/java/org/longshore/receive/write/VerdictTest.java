package org.longshore.receive.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.wire.Insert;
import org.longshore.wire.Origin;

class VerdictTest {
    private static final Checksum INCOMING = Checksum.of("incoming".getBytes(UTF_8));
    private static final Checksum EARLIER = Checksum.of("earlier".getBytes(UTF_8));
    private static final Checksum FOREIGN = Checksum.of("foreign".getBytes(UTF_8));

    @ParameterizedTest
    @CsvSource(textBlock = """
            # sender,   OnConflict, durable, what is there, verdict
            sync,       FAIL,       false,   nothing,       CREATE
            sync,       FAIL,       false,   incoming,      ADOPT
            sync,       FAIL,       true,    incoming,      REPLACE
            sync,       FAIL,       false,   earlier,       REPLACE
            sync,       REPLACE,    false,   foreign,       NOT_SENT_BY_US
            sync,       REPLACE,    false,   unread,        NOT_SENT_BY_US
            sync,       SKIP,       false,   foreign,       NOT_SENT_BY_US
            overwrite,  REPLACE,    false,   foreign,       REPLACE
            overwrite,  SKIP,       false,   foreign,       FORBIDDEN
            overwrite,  FAIL,       false,   foreign,       FORBIDDEN
            overwrite,  REPLACE,    false,   folder,        NOT_A_FILE
            command,    SKIP,       false,   foreign,       SKIP
            command,    REPLACE,    false,   incoming,      ADOPT
            plain,      REPLACE,    false,   incoming,      REPLACE
            plain,      REPLACE,    false,   folder,        NOT_A_FILE
            plain,      FAIL,       false,   incoming,      ADOPT
            plain,      FAIL,       false,   earlier,       FORBIDDEN
            plain,      SKIP,       false,   foreign,       SKIP
            plain,      SKIP,       true,    foreign,       FORBIDDEN
            """)
    void decides(String sender, LandSettings.OnConflict onConflict, boolean durable, String there, Verdict expected) {
        Insert.Terms terms = sender.equals("plain")
                ? null
                : new Insert.Terms(
                        Set.of(EARLIER),
                        !sender.equals("sync"),
                        durable,
                        0644,
                        Instant.EPOCH,
                        sender.equals("command"),
                        Origin.NONE,
                        "");
        Entry.Kind kind = there.equals("nothing") ? null : there.equals("folder") ? Entry.Kind.FOLDER : Entry.Kind.FILE;
        Checksum content = Map.of("incoming", INCOMING, "earlier", EARLIER, "foreign", FOREIGN)
                .get(there);

        assertThat(Verdict.decide(new Verdict.Rights(terms, onConflict, durable), INCOMING, kind, content))
                .isEqualTo(expected);
    }
}
