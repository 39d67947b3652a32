package org.longshore.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ConfigPropertiesTest {
    @Property(seed = "1", tries = 300)
    void untidyTextReadsAsCleanTextDoes(@ForAll("keys") Map<String, String> keys, @ForAll long seed) {
        Random random = new Random(seed);
        String end = List.of("\n", "\r\n", "\r", " \n\n// note\n").get(random.nextInt(4));
        String pad = List.of("", " ", "\t ").get(random.nextInt(3));
        StringBuilder text = new StringBuilder((random.nextBoolean() ? "\uFEFF" : "") + pad + "[" + pad + "SECTION]");
        keys.forEach(
                (key, value) -> text.append(end + pad + key.toUpperCase(Locale.ROOT) + pad + "=" + pad + value + pad));
        Config config = parse(text.toString());
        assertThat(config.values("section")).hasSameSizeAs(keys.keySet());
        keys.forEach((key, value) ->
                assertThat(config.find("section", key).map(Value::text)).contains(value));
    }

    @Property(seed = "2", tries = 500)
    void anyTextIsReadOrRefusedWithItsLine(@ForAll("noise") String text) {
        try {
            assertThat(parse(text).sources()).hasSize(1);
        } catch (ConfigException e) {
            assertThat(e).hasMessageMatching("(?s)text:\\d+: .+");
        }
    }

    @Property(seed = "3", tries = 300)
    void aJoinedListSplitsIntoItsItems(@ForAll("items") List<String> items) {
        assertThat(CommaList.split(CommaList.join(items))).isEqualTo(items);
    }

    @Provide
    Arbitrary<Map<String, String>> keys() {
        return Arbitraries.maps(
                        Arbitraries.strings().withChars("abc-").ofMinLength(1).ofMaxLength(6),
                        Arbitraries.oneOf(Arbitraries.strings()
                                        .withChars("a=<\"#;\\[],é/")
                                        .ofMaxLength(12))
                                .filter(value -> !value.equals("//") && !value.equals("\"\"")))
                .ofMaxSize(8);
    }

    @Provide
    Arbitrary<String> noise() {
        return Arbitraries.strings()
                .withChars("[]<\"=/ \na*${}")
                .ofMaxLength(30)
                .map(text -> "[a]\n" + text);
    }

    @Provide
    Arbitrary<List<String>> items() {
        return Arbitraries.strings()
                .withChars("a,\\é")
                .ofMinLength(1)
                .ofMaxLength(6)
                .list()
                .ofMaxSize(5);
    }

    private static Config parse(String text) {
        return ConfigParser.readUntrusted(Path.of("/main.cfg"), text, "text");
    }
}
