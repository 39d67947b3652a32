package org.longshore.wire.xml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Base64;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.longshore.spi.Failure;

class IdentifierTest {
    @Test
    void readsTheShortAndTheLongForm() {
        String published = "PGlkIHQ9IkZpbGUiIHM9IkRPQ1MiIHI9Ii9zcnYvYS50eHQiLz4=";
        assertThat(new Identifier("File", "DOCS", "/srv/a.txt", Map.of()).encode())
                .isEqualTo(published);
        String xml = "<id section='S' reference='/a'><param name='K' value='1'/><param name='L'>2</param></id>";
        assertThat(Identifier.decode(Base64.getEncoder().encodeToString(xml.getBytes(UTF_8))))
                .isEqualTo(new Identifier("", "S", "/a", Map.of("K", "1", "L", "2")));
    }

    @Property(seed = "6", tries = 500)
    void survivesTheTripEvenWithoutPaddingOrUrlEncoding(
            @ForAll("texts") String reference, @ForAll("texts") String value) {
        Identifier identifier = new Identifier("File", "DOCS", reference, Map.of("K", value));
        assertThat(Identifier.decode(identifier.encode())).isEqualTo(identifier);
        assertThat(Identifier.decode(identifier.encode().replace("=", "").replace('+', ' ')))
                .isEqualTo(identifier);
    }

    @Property(seed = "7", tries = 200)
    void oneThatIsCutShortIsRefused(@ForAll("texts") String reference, @ForAll long seed) {
        String whole = new Identifier("File", "DOCS", reference, Map.of()).encode();
        String cut = whole.substring(0, new Random(seed).nextInt(whole.length() - 3));
        assertThatThrownBy(() -> Identifier.decode(cut)).isInstanceOf(Failure.class);
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of(
                        "a", " ", "/", "<", ">", "&", "\"", "'", "\n", "\r", "\t", "\1", "é", "😀", "%", "\uFFFF",
                        "\u0085")
                .list()
                .ofMinSize(1)
                .ofMaxSize(12)
                .map(pieces -> String.join("", pieces));
    }
}
