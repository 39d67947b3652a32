package org.longshore.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.rolling.FixedWindowRollingPolicy;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.spi.FilterReply;
import ch.qos.logback.core.util.FileSize;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.longshore.config.Config;
import org.longshore.config.ConfigException;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Type;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the log to the terminal and to the streams that {@code [Logging]} lists. */
public final class Logs {
    private static final int OLD_FILES = 5;

    static final Setting<String> FILE =
            Setting.of(Scope.LOGGING, "LogFile", Type.TEXT, "", "A log stream's file, in LogDirectory.");
    static final Setting<String> DIRECTORY =
            Setting.of(Scope.LOGGING, "LogDirectory", Type.TEXT, "logs", "The folder of the log files.");
    static final Setting<List<String>> TYPES = Setting.of(
            Scope.LOGGING,
            "LogTypeCSVs",
            Type.TEXT.list(),
            "",
            "What a stream takes: application, action, synchronize, insert, update, delete, collect, view, or a type that a script names. By default, all.");
    static final Setting<LogLine.Level> LEVEL = Setting.of(
            Scope.LOGGING,
            "LogLevel",
            Type.oneOf(LogLine.Level.class),
            "Normal",
            "The least important lines that are written. Full has a line for each file and request.");
    static final Setting<Boolean> TIME =
            Setting.of(Scope.LOGGING, "LogTime", Type.BOOLEAN, "True", "Whether lines start with the time.");
    static final Setting<Boolean> ECHO = Setting.of(
            Scope.LOGGING, "LogEcho", Type.BOOLEAN, "True", "Under [Logging]: whether serve also logs to stderr.");
    static final Setting<Long> MAX_SIZE = Setting.of(
            Scope.LOGGING,
            "LogMaxSizeKBs",
            Type.number(-1, Integer.MAX_VALUE),
            "10240",
            "The size at which a file is rolled over, or -1 for never. Five old files are kept.");
    static final Setting<Boolean> LIBRARIES = Setting.of(
            Scope.LOGGING,
            "LogLibraries",
            Type.BOOLEAN,
            "False",
            "Under [Logging]: whether the lines of Hadoop and Jetty are written too.");

    private Logs() {}

    private static LoggerContext context() {
        return (LoggerContext) LoggerFactory.getILoggerFactory();
    }

    public static void silence() {
        context().reset();
        context().getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
    }

    public static List<Path> files(Config config) {
        return streams(config).stream()
                .map(Logs::fileOf)
                .flatMap(file -> IntStream.rangeClosed(0, OLD_FILES)
                        .mapToObj(age -> age == 0 ? file : Path.of(file + "." + age)))
                .toList();
    }

    public static void start(Config config, boolean toTerminal) {
        Settings shared = Settings.of(config);
        Level finest = Stream.concat(Stream.of(shared), streams(config).stream())
                .map(stream -> stream.get(LEVEL))
                .max(Comparator.naturalOrder())
                .orElseThrow()
                .logback();
        context().getLogger(Logger.ROOT_LOGGER_NAME).setLevel(shared.get(LIBRARIES) ? Level.INFO : Level.OFF);
        Stream.of("org.longshore", "log", "stream")
                .forEach(name -> context().getLogger(name).setLevel(finest));
        if (toTerminal && (shared.get(ECHO) || streams(config).isEmpty())) {
            ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
            console.setTarget("System.err");
            attach(console, shared, event -> true);
        }
        for (Settings stream : streams(config)) {
            List<String> types = stream.all(TYPES);
            attach(
                    fileAppender(stream),
                    stream,
                    event -> event.getLoggerName().startsWith("stream.")
                            ? event.getLoggerName().equalsIgnoreCase("stream." + stream.section())
                            : types.isEmpty()
                                    || types.stream().anyMatch(typeOf(event.getLoggerName())::equalsIgnoreCase));
        }
    }

    /** Goes over to the streams of an edited config, in a serving connector. If one cannot be opened, the old ones stay. */
    public static void change(Config present, Config edited) {
        if (!valuesOf(present).equals(valuesOf(edited))) {
            silence();
            try {
                start(edited, true);
            } catch (ConfigException e) {
                silence();
                start(present, true);
                throw e;
            }
        }
    }

    private static List<?> valuesOf(Config config) {
        return Stream.concat(Stream.of(Settings.of(config)), streams(config).stream())
                .map(stream -> List.of(
                        stream.section(),
                        Setting.declaredIn(Logs.class).stream()
                                .map(stream::find)
                                .toList()))
                .toList();
    }

    /** A logger named {@code log.TYPE} has that type. One named {@code stream.SECTION} writes to that stream alone. */
    private static String typeOf(String logger) {
        if (logger.startsWith("log.")) {
            return logger.substring("log.".length());
        }
        return logger.matches("org\\.longshore\\.(send|feature|audit)\\..*") ? "synchronize" : "application";
    }

    private static List<Settings> streams(Config config) {
        return config.listedIn("Logging").stream()
                .map(section -> new Settings(config, section))
                .toList();
    }

    private static Path fileOf(Settings stream) {
        return stream.config()
                .folder()
                .resolve(stream.get(DIRECTORY))
                .resolve(stream.find(FILE).orElse(stream.section() + ".log"))
                .normalize();
    }

    private static RollingFileAppender<ILoggingEvent> fileAppender(Settings stream) {
        RollingFileAppender<ILoggingEvent> appender = new RollingFileAppender<>();
        appender.setFile(fileOf(stream).toString());
        FixedWindowRollingPolicy window = new FixedWindowRollingPolicy();
        window.setContext(context());
        window.setParent(appender);
        window.setFileNamePattern(fileOf(stream).toString().replaceAll("[%()]", "\\\\$0") + ".%i");
        window.setMaxIndex(OLD_FILES);
        window.start();
        SizeBasedTriggeringPolicy<ILoggingEvent> size = new SizeBasedTriggeringPolicy<>();
        size.setContext(context());
        size.setMaxFileSize(new FileSize(stream.get(MAX_SIZE) > 0 ? stream.get(MAX_SIZE) * 1024 : Long.MAX_VALUE));
        size.start();
        appender.setRollingPolicy(window);
        appender.setTriggeringPolicy(size);
        return appender;
    }

    private static void attach(
            OutputStreamAppender<ILoggingEvent> appender, Settings stream, Predicate<ILoggingEvent> wanted) {
        Level least = stream.get(LEVEL).logback();
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setLayout(new LogLine(stream.get(TIME)));
        encoder.setCharset(UTF_8);
        appender.setContext(context());
        appender.setName("stream " + stream.section());
        appender.setEncoder(encoder);
        appender.addFilter(new ch.qos.logback.core.filter.Filter<>() {
            @Override
            public FilterReply decide(ILoggingEvent event) {
                return event.getLevel().isGreaterOrEqual(least) && wanted.test(event)
                        ? FilterReply.NEUTRAL
                        : FilterReply.DENY;
            }
        });
        appender.start();
        if (!appender.isStarted()) {
            throw stream.problem(
                    FILE,
                    "cannot write " + fileOf(stream) + "; check LogDirectory, and that no two streams share a file");
        }
        context().getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    }
}
