package org.longshore.wire.xml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.longshore.spi.Failure;

/** What {@link InsertXmlFuzzer} has found. */
class InsertXmlFuzzerTest {
    @Test
    void aModeThatIsNoNumberIsRefused() {
        String xml = """
                <insert><reference>a</reference><file><type>dataid</type><content>data-0</content></file>
                <sync mode="42~0" modified="2026-01-02T03:04:05Z"/></insert>""";

        assertThatThrownBy(() -> InsertXml.read(Payload.of(xml.getBytes(UTF_8))))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("mode");
    }
}
