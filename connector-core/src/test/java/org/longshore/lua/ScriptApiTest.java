package org.longshore.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.spi.Failure;
import org.longshore.spi.Field;
import org.longshore.task.Document;
import org.slf4j.LoggerFactory;

class ScriptApiTest {
    private static final String SETTINGS = "[Own]\nSize=12\nOn=on\n[Logging]\n0=Mine\n[Mine]\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = """
            d:getFieldValue('DREREFERENCE'), d:getFieldValue('DREFILENAME') ¦ /é|/é
            d:getFieldNames()                                           ¦ A|n
            d:getValueByPath('n/b'), d:getField('N', false):getFieldValue('b') ¦ x|x
            d:getField('A'):getAttributeValue('id'), d:getField('n'):hasAttribute('id') ¦ 7|false
            d:fieldGetValue(d:findField('A')), d:getField('A'):name(), d:getField('no') ¦ 1|A|nil
            d:getContent(), d:getSectionCount(), d:getNextSection()      ¦ |1|nil
            d:to_json() ¦ {"DREREFERENCE":"/é","A":[{"@id":"7","$":"1"},"2"],"n":{"b":"x"}}
            d:to_xml()  ¦ <DOCUMENT><DREREFERENCE>/é</DREREFERENCE><A id="7">1</A><A>2</A><n><b>x</b></n></DOCUMENT>
            LuaDocument:new('a\\nb'):to_idx():gsub('\\n', ';')           ¦ #DREREFERENCE a\\nb;#DRECONTENT;;#DREENDDOC;|4
            d:setFieldValue('1 <', '</A>&'), parse_xml(d:to_xml()):XPathValue('//_1__') ¦ nil|</A>&
            d:writeStubXml('o.xml'), io.open('o.xml'):read('a') == d:to_xml(), d:writeStubIdx('no/o') ¦ true|true|false
            config:getValue('Own', 'Size', 0) == 12, get_config():getValue('Own', 'On', false) ¦ true|true
            get_config('a.cfg'):getValue('Own', 'Size')                  ¦ 12
            hash_string('abc'), hash_string('abc', 'sha1') ¦ 900150983cd24fb0d6963f7d28e17f72|a9993e364706816aba3e25717850c26c9cd0d89d
            select(2, hash_file('a.cfg', 'MD5', 'SHA256')) == hash_string(io.open('a.cfg'):read('a'), 'SHA256') ¦ true
            #create_uuid(), create_uuid() == create_uuid()               ¦ 36|false
            base64_encode('😀'), base64_decode('8J+Y\\r\\ngA==')          ¦ 8J+YgA==|😀
            url_escape('é /+~'), url_unescape('%C3%A9%20+')              ¦ %C3%A9%20%2F%2B~|é +
            xml_encode('<a&">'), xml_decode('&amp;lt;&#x1F600;&#36;')    ¦ &lt;a&amp;&quot;&gt;|&lt;😀$
            lower_case_utf8('É'), upper_case_utf8('é'), gobble_whitespace('a \\t\\nb') ¦ é|É|a b
            parse_csv('a,"b,""c",,\\r')                                  ¦ a|b,"c||
            parse_csv('"a;b"', ';', false)                               ¦ "a|b"
            regex_match('ab', 'a'), regex_match('AB', 'ab', false), regex_match('ab', '(a)(x)?(b)') ¦ nil|AB|a||b
            regex_replace_all('a-b', '(a)-(b)', '$2\\\\1$&')             ¦ baa-b
            regex_search('é1 22', '[0-9]+'):position(), regex_search('1 22', '([0-9])+'):next():str() ¦ 3|22
            regex_search('é', '(.)'):length(1), regex_search('a', '(a)'):size(), regex_search('', ''):next() ¦ 2|2|nil
            convert_date_time('9 march 2024', 'DD/MM/YY,D+ LONGMONTH YYYY', 'YYYY-MM-DD SHORTMONTH') ¦ 2024-03-09 Mar
            convert_date_time(1709968089, 'EPOCHSECONDS', 'YY M+ H+:NN:SS', true), convert_date_time('30/02', 'DD/MM', 'DD') ¦ 24 3 7:08:09|
            is_dir('.'), is_dir('a.cfg'), is_dir(''), abs_path('x/..') == getcwd(), (select(2, script_path())) ¦ true|false|false|true|s.lua
            log('l.txt', 'a\\nb'), io.lines('l.txt')()                   ¦ nil|a\\nb
            parse_json('{"😀":[1.5,true]}')['😀'][1], parse_json('12345678901234567890') ¦ 1.5|12345678901234567890
            parse_xml('<a><b>é</b><b/></a>'):XPathValue('count(//b)'), parse_xml('<a><b>é</b><b>2</b></a>'):XPathValues('//b') ¦ 2|é|2
            (function(x) x:XPathRegisterNs('p', 'u') return x:XPathExecute('/p:a'):at(0):content() end)(parse_xml('<a xmlns="u">1</a>')) ¦ 1
            select(2, pcall(function() parse_json('😀') end))            ¦ the text is not valid JSON at line 1 column 1
            """)
    void answers(String expressions, String expected) throws IOException {
        String body = "local t = table.pack(" + expressions
                + ") for i = 1, t.n do t[i] = tostring(t[i]) end d:setReference(table.concat(t, '|'))";
        assertThat(run(body).reference()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = """
            local nothing                                          ¦ A=1 A/@id=7 A=2 n/b=x
            d:renameField('A', 'B')                                ¦ n/b=x B=1 B/@id=7 B=2
            d:copyField('n/b', 'A')                                ¦ n/b=x A=x
            d:copyField('absent', 'A') d:deleteFieldByPath('n/b')  ¦ A=1 A/@id=7 A=2
            d:copyFieldNoOverwrite('DREREFERENCE', 'A')            ¦ A=1 A/@id=7 A=2 n/b=x A=/é
            d:getField('A'):deleteThisField() d:fieldSetValue(d:findField('A'), 1/4) ¦ A=0.25 n/b=x
            d:getField('A'):deleteAttribute('id') d:addField('p', ''):addField('q', 'v'):setAttributeValue('r', 's') ¦ A=1 A=2 n/b=x p/q=v p/q/@r=s
            d:deleteField('A') d:insertXml(parse_xml('<x y="1"> <z>é</z></x>'):root()) ¦ n/b=x x/@y=1 x/z=é
            d:deleteField('A') d:insertJson('{"k":[1,null,true],"j":{"i":"😀"},"e":[]}') ¦ n/b=x j/i=😀 k=1 k=true
            d:deleteField('A') d:setContent('a') d:appendContent('b') d:addSection():setContent('c') ¦ n/b=x DRECONTENT=ab DRESECTION/DRECONTENT=c
            d:deleteField('A') d:addSection() d:addSection() d:setContent('c', 2) d:removeSection(1) ¦ n/b=x DRESECTION/DRECONTENT=c
            """)
    void changesFields(String body, String expected) throws IOException {
        assertThat(Scripts.spell(run(body))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = """
            send_aci_action('localhost', 1, 'x')   ¦ send_aci_action is not supported
            delete_file('a.cfg')                   ¦ delete_file is not supported
            os.remove('a.cfg')                     ¦ os.remove is not supported
            config:getEncryptedValue('Own', 'On')  ¦ getEncryptedValue is not supported
            config:getValue('Own', 'On', 1)        ¦ expected a number
            d:setFieldValue('DREFILENAME', '/b')   ¦ cannot be changed
            d:deleteField('DREREFERENCE')          ¦ cannot be deleted
            d:setContent(('a'):gsub('a', 'b'))     ¦ there is no section 1
            parse_xml('<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>') ¦ a DOCTYPE is not allowed
            parse_xml('<a>&e;</a>')                ¦ bad XML at line 1
            parse_xml('<a/>'):XPathValue('//[')    ¦ bad XPath
            parse_json('{a:1}')                    ¦ not valid JSON at line 1
            parse_json('')                         ¦ not valid JSON
            parse_json('{} {}')                    ¦ not valid JSON
            d:insertJson('[1]')                    ¦ needs a JSON object
            parse_csv('"a')                        ¦ a quote is not closed
            url_unescape('%zz')                    ¦ two hex digits
            base64_decode('*')                     ¦ not Base64
            regex_match('a', '(')                  ¦ bad regular expression
            hash_string('a', 'CRC')                ¦ unknown hash CRC
            hash_file('absent', 'MD5')             ¦ it does not exist
            """)
    void refuses(String body, String message) {
        assertThatThrownBy(() -> run(body))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll("s.lua:2: ", message)
                .hasMessageNotContaining("Exception");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pcall(string.find, ('a'):rep(3000), '.-.-.-.-b')",
                "('a'):rep(3000):gsub('.*.*.*.*b', '')",
                "regex_match(('a'):rep(3000), '.*.*.*.*b')",
                "sleep(1e9)"
            })
    void timesOutInsideALibraryCall(String call) {
        assertThatThrownBy(() -> Scripts.apply(Scripts.handler(folder, "local _ = " + call, "LuaTimeout=50ms"), "/a"))
                .hasMessageContaining("LuaTimeout");
    }

    @Test
    void takesAHandlerOfTheDocumentAlone() throws IOException {
        Files.writeString(folder.resolve("s.lua"), "function handler(d) d:addField('DREREFERENCE', '/b') end");
        assertThat(Scripts.apply(Scripts.load(folder, "Lua:s.lua", ""), "/a")).isEqualTo(new Document("/b", List.of()));
    }

    @Test
    void leavesOddFieldsAsTheyCame() throws IOException {
        Field[] fields = Stream.of("DREREFERENCE", "DREFILENAME/x", "/a", "b/", "c//d", "@e")
                .map(name -> new Field(name, "v"))
                .toArray(Field[]::new);
        assertThat(Scripts.apply(Scripts.handler(folder, "", ""), "/a", fields))
                .isEqualTo(new Document("/a", List.of(fields)));
    }

    @Test
    void namesTheCauseForUtf16() throws IOException {
        Files.writeString(folder.resolve("lib.lua"), "x = 1", java.nio.charset.StandardCharsets.UTF_16);
        assertThatThrownBy(() -> run("dofile('lib.lua')")).hasMessageContainingAll("lib.lua", "save it as UTF-8");
    }

    @Test
    void logsAndWarnsOnceOfContent() throws IOException {
        ListAppender<ILoggingEvent> lines = new ListAppender<>();
        lines.start();
        var root = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("ROOT");
        var level = root.getLevel();
        root.setLevel(ch.qos.logback.classic.Level.INFO);
        root.addAppender(lines);
        try {
            run(
                    "get_log(config, 'Mine'):write_line(log_level_warning(), '😀{}') get_log('audit'):error('b') get_log(config, 'Absent'):normal('c')");
            Pipeline pipeline = Scripts.handler(folder, "d:setContent('x')", "");
            Scripts.apply(pipeline, "/a");
            Scripts.apply(pipeline, "/b");
        } finally {
            root.detachAppender(lines);
            root.setLevel(level);
        }
        assertThat(lines.list.stream().map(line -> line.getLoggerName() + " " + line))
                .containsExactly(
                        "stream.Mine [WARN] 😀{}",
                        "log.audit [ERROR] b",
                        "log.application [INFO] c",
                        "org.longshore.lua.Interpreter [WARN] " + folder.resolve("s.lua")
                                + " sets DRECONTENT, which is kept as a field; the file itself is sent unchanged");
    }

    private Document run(String body) throws IOException {
        return Scripts.apply(
                Scripts.handler(folder, body, SETTINGS),
                "/é",
                new Field("A", "1"),
                new Field("A/@id", "7"),
                new Field("A", "2"),
                new Field("n/b", "x"));
    }
}
