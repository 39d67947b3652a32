package org.longshore.wire.xml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Field;
import org.longshore.task.Document;
import org.longshore.wire.Insert;
import org.longshore.wire.Origin;
import org.longshore.wire.http.Batch;

class InsertXmlTest {
    private static Payload xml(String text) {
        return Payload.of(text.getBytes(UTF_8));
    }

    private static String decode(String type, String content) throws IOException {
        Payload xml = xml("<InsertXML><reference>r</reference><file><content>" + content + "</content><type>" + type
                + "</type></file></InsertXML>");
        try (InlineContent inline = new InlineContent(xml)) {
            return new String(
                    inline.open((Insert.Inline) InsertXml.read(xml).get(0).source())
                            .readAllBytes(),
                    UTF_8);
        }
    }

    @Test
    void readsTheWholeGrammarInAnyCaseAndLayout() {
        List<Insert> inserts = InsertXml.read(xml("""
                \uFEFF
                  <?xml version="1.0"?>\r
                <insertXML>
                  <Insert>
                    <REFERENCE> hdfs://nn/a </REFERENCE><section>Other</section><insert_id> 7 </insert_id>
                    <property name="K" value="v"/><metadata Name="F" VALUE="v"/>
                    <xmlmetadata><Owner id="1"><Name>x</Name></Owner></xmlmetadata>
                    <file><Type> TempFile </Type><displayname>a</displayname><content> /in/a </content></file>
                  </Insert>
                  <insert><reference>b</reference><file><isfilename>false</isfilename><content>aGk=</content></file></insert>
                  <insert><reference>c</reference><file><content>/in/c</content></file></insert>
                  <insert><reference>d</reference><file><ownfile>True</ownfile><content>/in/d</content></file></insert>
                  <insert><reference>e</reference></insert>
                </insertXML>"""));

        List<Field> fields = List.of(new Field("F", "v"), new Field("Owner/@id", "1"), new Field("Owner/Name", "x"));
        assertThat(inserts.get(0))
                .isEqualTo(new Insert(
                        "7", "Other", new Document("hdfs://nn/a", fields), new Insert.ByPath("/in/a", true), null));
        assertThat(inserts.get(1).source()).isEqualTo(new Insert.Inline(1, true));
        assertThat(inserts.get(2).source()).isEqualTo(new Insert.ByPath("/in/c", false));
        assertThat(inserts.get(3).source()).isEqualTo(new Insert.ByPath("/in/d", true));
        assertThat(inserts.get(4).source()).isInstanceOf(Insert.Faulty.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"aGk+Pg==", "aGk+Pg", "\n   aGk+  \r\n\tPg==\n  ", "<![CDATA[aGk+]]><!-- -->&#80;g=="})
    void layoutInBase64IsIgnored(String content) throws IOException {
        assertThat(decode("content", content)).isEqualTo("hi>>");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"aGk Pg==|%2B", "'aGk '|%2B", "aG*k|'*'", "aGk-Pg==|alphabet", "aGk=aGk=|padding", "aGk+P|cut off"
            })
    void damagedBase64IsRefused(String content, String advice) {
        assertThatThrownBy(() -> decode("content", content))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(advice);
    }

    @Test
    void eachDocumentGetsItsOwnInlineContent() throws IOException {
        Payload xml = xml("<InsertXML>"
                + "<insert><reference>r</reference><file><content>%s</content><type>drecontent</type></file></insert>"
                        .repeat(3)
                        .formatted("a", "", "c")
                + "</InsertXML>");
        try (InlineContent inline = new InlineContent(xml)) {
            assertThat(inline.open((Insert.Inline) InsertXml.read(xml).get(2).source()))
                    .hasContent("c");
        }
    }

    @Test
    void textContentIsLandedAsUtf8() throws IOException {
        assertThat(decode("drecontent", "😀 &lt;é> ".repeat(20_000))).isEqualTo("😀 <é> ".repeat(20_000));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "<!DOCTYPE a [<!ENTITY e 'x'>]><InsertXML>&e;</InsertXML>|DOCTYPE",
                "<InsertXML><insert></InsertXML>|line 1",
                "<InsertXML><insert/></InsertXML>junk|line 1",
                "<adds/>|<InsertXML>",
                "<InsertXML/>|no document",
                "''|not acceptable XML"
            })
    void badXmlIsRefusedWithItsCause(String text, String cause) {
        assertThatThrownBy(() -> InsertXml.read(xml(text)))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(cause);
    }

    @Test
    void inputPastALimitIsRefused() {
        assertThatThrownBy(() -> InsertXml.read(xml("<InsertXML>" + "<a>".repeat(XmlReader.DEEPEST))))
                .hasMessageContaining("deeper than the limit");
        assertThatThrownBy(() -> InsertXml.read(xml("<InsertXML>" + "<insert/>".repeat(InsertXml.MOST_DOCUMENTS + 1))))
                .hasMessageContaining("100000 documents");
        assertThatThrownBy(() -> InsertXml.read(xml("<InsertXML><!--" + "x".repeat(33 << 20))))
                .hasMessageContaining("32 MiB");
    }

    @Test
    void aSyncCanSendAnyName() {
        Document document =
                new Document(" a\u0001\t\r\n<&\"\uFFFF\uDB80\uDC01 ", List.of(new Field("F", "\t\n\u0002")));
        Insert.Terms terms = new Insert.Terms(
                Set.of(Checksum.EMPTY),
                true,
                false,
                0640,
                Instant.EPOCH,
                false,
                new Origin("0123456789abcdef", 7, Origin.Keep.TRASH),
                document.reference());
        String sent = XmlWriter.write(new Node("InsertXML").add(Batch.document(3, document, terms)));

        assertThat(InsertXml.read(xml(sent)))
                .containsExactly(new Insert("3", "", document, new Insert.Part("data-3"), terms));
    }
}
