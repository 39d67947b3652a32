package org.longshore.cli.log;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.stream.Collectors;
import org.longshore.cli.output.Terminal;

/** Writes {@code 31/01/2025 08:00:00 [12] 30-Normal: text}, always on one line. */
final class LogLine extends LayoutBase<ILoggingEvent> {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("dd/MM/uuuu HH:mm:ss ").withZone(ZoneId.systemDefault());

    /** From the fewest lines to the most. */
    enum Level {
        ALWAYS,
        CRITICAL,
        ERROR,
        WARNING,
        NORMAL,
        FULL;

        ch.qos.logback.classic.Level logback() {
            return ch.qos.logback.classic.Level.valueOf(
                    switch (this) {
                        case ALWAYS, CRITICAL, ERROR -> "ERROR";
                        case WARNING -> "WARN";
                        case NORMAL -> "INFO";
                        case FULL -> "DEBUG";
                    });
        }
    }

    private final boolean withTime;

    LogLine(boolean withTime) {
        this.withTime = withTime;
    }

    @Override
    public String doLayout(ILoggingEvent event) {
        String level = switch (event.getLevel().toString()) {
            case "ERROR" -> "70-Error";
            case "WARN" -> "50-Warning";
            case "INFO" -> "30-Normal";
            default -> "10-Full";
        };
        String trace = event.getThrowableProxy() == null
                ? ""
                : ThrowableProxyUtil.asString(event.getThrowableProxy())
                        .lines()
                        .map(line -> "    " + Terminal.visible(line.strip()) + "\n")
                        .collect(Collectors.joining());
        return (withTime ? TIME.format(event.getInstant()) : "")
                + Terminal.visible(
                        "[" + Thread.currentThread().getId() + "] " + level + ": " + event.getFormattedMessage())
                + "\n" + trace;
    }
}
