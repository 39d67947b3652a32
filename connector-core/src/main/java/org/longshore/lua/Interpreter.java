package org.longshore.lua;

import static org.longshore.lua.stdlib.Bridge.lua;
import static org.longshore.lua.stdlib.Bridge.text;

import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.longshore.config.ConfigException;
import org.longshore.config.Settings;
import org.longshore.spi.Failure;
import org.luaj.vm2.LuaClosure;
import org.luaj.vm2.LuaError;
import org.luaj.vm2.LuaTable;
import org.luaj.vm2.LuaValue;
import org.slf4j.LoggerFactory;

/** One loaded script. Its globals last from one document to the next. */
final class Interpreter {
    /** LuaJ's own "=file:line ", which some errors lack. */
    private static final Pattern LUAJ_POSITION = Pattern.compile("^[=@].*?:[0-9]+ ");

    private final ObjectType<FieldNode> documents;
    private final boolean takesOnlyDocument;
    private final Path file;
    private final Watchdog watchdog;
    private final Sandbox sandbox;
    private final LuaValue config;
    private final LuaValue section;
    private final LuaValue handler;
    private boolean warnedOfContent;

    Interpreter(Path file, byte[] source, Settings task) {
        this.file = file;
        watchdog = new Watchdog(file.toString(), task.get(LuaSettings.TIMEOUT));
        sandbox = new Sandbox(task.config().folder(), watchdog);
        ScriptFiles files = new ScriptFiles(task.config().folder(), watchdog);
        documents = DocumentMethods.type(files);
        config = ConfigMethods.install(sandbox, task);
        sandbox.defineClass("LuaDocument", reference -> documents.wrap(FieldNode.document(text(reference), "")));
        sandbox.define("sleep", arguments -> {
            watchdog.sleep(arguments.checklong(1));
            return LuaValue.NONE;
        });
        sandbox.define("parse_json", arguments -> Json.parse(arguments.arg1()));
        sandbox.define("parse_xml", arguments -> Xml.parse(arguments.arg1()));
        sandbox.define("convert_date_time", DateFormats::convert);
        files.install(sandbox, file);
        LogMethods.install(sandbox, task.config());
        TextFunctions.install(sandbox);
        new Regexes(watchdog).install(sandbox);
        section = lua(task.section());
        try {
            LuaValue chunk = sandbox.compile(file, source);
            run(chunk::call);
        } catch (LuaError | Failure e) {
            String message = Failure.reasonOf(e);
            throw new ConfigException(message.contains(file.toString()) ? message : file + ": " + message);
        }
        handler = sandbox.global("handler");
        if (!handler.isfunction()) {
            throw new ConfigException(
                    file + ": the script defines no global handler; add function handler(config, document, params)");
        }
        takesOnlyDocument =
                handler instanceof LuaClosure closure && closure.p.numparams == 1 && closure.p.is_vararg == 0;
    }

    /** Only {@code false} drops the document: many scripts return nothing. */
    boolean handle(FieldNode draft, Pipeline.Event event, String filename, String relativePath) {
        LuaTable params = new LuaTable(0, 4);
        params.set("TYPE", event.name());
        params.set("SECTION", section);
        params.set("FILENAME", lua(filename));
        params.set("RELATIVE_PATH", lua(relativePath));
        LuaValue document = documents.wrap(draft);
        String content = DocumentMethods.content(draft);
        boolean kept = !run(() -> takesOnlyDocument ? handler.call(document) : handler.call(config, document, params))
                .equals(LuaValue.FALSE);
        if (kept && !warnedOfContent && !DocumentMethods.content(draft).equals(content)) {
            warnedOfContent = true;
            LoggerFactory.getLogger(Interpreter.class)
                    .warn("{} sets DRECONTENT, which is kept as a field; the file itself is sent unchanged", file);
        }
        return kept;
    }

    private LuaValue run(Supplier<LuaValue> code) {
        try {
            return sandbox.run(code);
        } catch (RuntimeException | Watchdog.Stopped e) {
            throw failure(LUAJ_POSITION
                    .matcher(String.valueOf(e.getMessage()))
                    .replaceFirst("")
                    .strip());
        } catch (StackOverflowError e) {
            throw failure("stack overflow; look for endless recursion");
        } catch (OutOfMemoryError e) {
            throw failure("out of memory; look for a string or table that grows without end");
        }
    }

    private Failure failure(String reason) {
        return Failure.invalid(watchdog.position() + ": " + reason);
    }
}
