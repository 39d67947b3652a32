package org.longshore.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.config.Config;
import org.longshore.config.ConfigException;
import org.longshore.config.Settings;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Field;
import org.longshore.task.Document;

class PipelineTest {
    @TempDir
    Path folder;

    @Test
    void parsesActionLists() {
        assertThat(Step.LIST.parser().apply("meta:F = a=b, LUA: x.lua,\"META:G=c,d\"", folder))
                .containsExactly(
                        new Step.Meta("F", "a=b"), new Step.Script(folder.resolve("x.lua")), new Step.Meta("G", "c,d"));
    }

    @ParameterizedTest
    @CsvSource({"ZIP:a,not supported", "x.lua,not supported", "Lua:,expected a file", "META:F,META:Field=value"})
    void refusesOtherActions(String text, String message) {
        assertThatThrownBy(() -> Step.LIST.parser().apply(text, folder))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    @Test
    void runsStepsInOrder() throws IOException {
        write("""
                document:addField('A', 2)
                document:addField('B', table.concat({document:getFieldValues('a', false)}, '+'))
                document:deleteField('A', '1')
                document:setFieldValue('A', document:countField('A') .. tostring(document:hasField('Z')))
                document:setFieldValue('P', params.TYPE .. params.SECTION .. params.FILENAME)
                document:deleteField('gone', false)
                document:addField('N', table.concat({document:getFieldNames()}) .. tostring(document:getFieldValue('a')))
                """);
        assertThat(apply(load("META:A=1,META:Gone=1,Lua:s.lua,META:Z=9", ""), "/a")
                        .fields())
                .containsExactly(
                        new Field("A", "1false"),
                        new Field("B", "1+2"),
                        new Field("P", "ADDDocs/a"),
                        new Field("N", "ABPnil"),
                        new Field("Z", "9"));
    }

    @Test
    void dropsOnlyOnFalse() throws IOException {
        Pipeline pipeline = script("if params.TYPE == 'DELETE' then return false end");
        Document document = new Document("/a", List.of());
        assertThat(pipeline.apply(document, Pipeline.Event.ADD, "/a")).contains(document);
        assertThat(pipeline.apply(document, Pipeline.Event.DELETE, "")).isEmpty();
        assertThat(pipeline.droppedBy()).isEqualTo("s.lua");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            r .. '😀é'                                    | C:\\É😀a😀é
            'hdfs://h//' .. r:gsub('\\\\', '/'):gsub('//', '/'):gsub(':', '_', 1) | hdfs://h//C_/É😀a
            r:gsub('a', 'ü')                              | C:\\É😀ü
            r:lower() .. r:upper()                        | c:\\É😀aC:\\É😀A
            ('😀%s'):format(r)                            | 😀C:\\É😀a
            select(2, pcall(error, r, 0))                 | C:\\É😀a
            config:getValue('own', 'key')                 | 日本😀,b
            config:getValues('Own', 'Key')                | 日本😀
            config:getValue('Own', 'None', 'default')     | default
            tostring(luajava or package or debug or os.exit or os.execute or io.popen) | nil
            """)
    void evaluates(String expression, String expected) throws IOException {
        write("local r = document:getReference() document:setReference(" + expression + ")");
        assertThat(apply(load("Lua:s.lua", "[Own]\nKey=日本😀,b"), "C:\\É😀a").reference())
                .isEqualTo(expected);
    }

    @Test
    void readsScriptsAndLibrariesAsWindowsSavesThem() throws IOException {
        Files.writeString(folder.resolve("lib.lua"), "\uFEFFname = '😀'\r\n");
        Files.writeString(
                folder.resolve("s.lua"),
                "\uFEFFdofile('lib.lua')\r\nfunction handler(c, d)\r\nd:setReference(name)\r\nend");
        assertThat(apply(load("Lua:s.lua", ""), "/a").reference()).isEqualTo("😀");
    }

    @Test
    void letsAScriptReadTheFile() throws IOException {
        Path file = Files.writeString(folder.resolve("a.txt"), "é😀");
        Pipeline pipeline = script("local f = io.open(params.FILENAME) document:setReference(f:read('*a')) f:close()");
        assertThat(apply(pipeline, file.toString()).reference()).isEqualTo("é😀");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            error('no 😀')                          | no 😀
            return error('last')                    | last
            assert(false, '😀')                     | 😀
            local x = nil + 1                       | attempt to perform arithmetic
            document:setReference(nil)              | bad argument
            document:setReference('')               | a reference cannot be empty
            document.getReference()                 | call getReference with a colon
            document:setReference(('é'):sub(1, 1))  | '\uFFFD' is not UTF-8
            local function f() return 1 + f() end f() | calls nest over 1000 deep
            """)
    void failsOneDocumentWithScriptAndLine(String statement, String reason) throws IOException {
        Pipeline pipeline = script("if params.FILENAME == '/bad' then\n" + statement + "\nend");
        assertThatThrownBy(() -> apply(pipeline, "/bad"))
                .isInstanceOfSatisfying(
                        Failure.class, failure -> assertThat(failure.fault()).isEqualTo(Fault.INVALID))
                .hasMessageStartingWith(folder.resolve("s.lua") + ":3: " + reason)
                .hasMessageNotContaining("\n");
        assertThat(apply(pipeline, "/good").reference()).isEqualTo("/good");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "while true do end",
                "while true do pcall(function() while true do end end) end",
                "local function f() return f() end f()",
                "load('while true do end', 's.lua', 't', {})()"
            })
    void stopsEndlessLoops(String loop) throws IOException {
        write(loop);
        Pipeline pipeline = load("Lua:s.lua", "LuaTimeout=50ms");
        assertThatThrownBy(() -> apply(pipeline, "/a"))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll("s.lua:", "LuaTimeout");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x = = 1                      | s.lua:2: unexpected symbol
            error("early")               | s.lua:2: early
            dofile("absent.lua")         | s.lua:2: cannot open absent.lua
            local function handler() end | s.lua: the script defines no global handler
            """)
    void refusesABrokenScriptAtLoad(String line, String message) throws IOException {
        Files.writeString(folder.resolve("s.lua"), "-- first\r\n" + line);
        assertThatThrownBy(() -> load("Lua:s.lua", ""))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
    }

    @Test
    void namesAMissingScript() {
        assertThatThrownBy(() -> load("Lua:absent.lua", ""))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("absent.lua: it does not exist");
    }

    @Test
    void pipelinesShareNothing() throws IOException {
        List<Pipeline> pipelines = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            Files.writeString(
                    folder.resolve("s.lua"),
                    "function string.tag(s) return s .. " + i + " end\n"
                            + "function handler(c, d) leaked = d:getReference() d:setReference(leaked:tag()) end");
            pipelines.add(load("Lua:s.lua", ""));
        }
        IntStream.range(0, 4)
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> {
                            for (int n = 0; n < 2000; n++) {
                                assertThat(apply(pipelines.get(i), n + "/").reference())
                                        .isEqualTo(n + "/" + i);
                            }
                        },
                        work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    @Test
    void digestFollowsStepsScriptsAndTarget() throws IOException {
        String first = script("").digest();
        assertThat(load("Lua:s.lua", "Other=1").digest()).isEqualTo(first);
        assertThat(List.of(
                        first,
                        load("Lua:s.lua", "TargetUri=/a").digest(),
                        load("Lua:s.lua,META:A=1", "").digest(),
                        load("META:A=1,Lua:s.lua", "").digest(),
                        script("return true").digest()))
                .doesNotHaveDuplicates();
    }

    private void write(String body) throws IOException {
        Files.writeString(folder.resolve("s.lua"), "function handler(config, document, params)\n" + body + "\nend");
    }

    private Pipeline script(String body) throws IOException {
        write(body);
        return load("Lua:s.lua", "");
    }

    private Pipeline load(String actions, String settings) throws IOException {
        Config config = Config.read(Files.writeString(folder.resolve("a.cfg"), "[Docs]\n" + settings));
        return Pipeline.load(Step.LIST.parser().apply(actions, folder), new Settings(config, "Docs"));
    }

    private static Document apply(Pipeline pipeline, String path) {
        return pipeline.apply(new Document(path, List.of()), Pipeline.Event.ADD, path)
                .orElseThrow();
    }
}
