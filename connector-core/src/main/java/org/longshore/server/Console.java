package org.longshore.server;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;
import org.longshore.aci.call.Reply;

/** The console's files. They hold no data, so anyone may load them; what the page shows comes from actions. */
final class Console {
    private static final Pattern FILE = Pattern.compile("/console/([a-z]+\\.(js|css|svg))");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");
    /** With trusted types, the browser refuses to turn any text into markup, whatever a script does. */
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

    private Console() {}

    /** Empty if the request's target is not one of these files. */
    static Optional<Reply.Raw> file(String target) {
        Matcher asked = FILE.matcher(target);
        String name = target.equals("/") ? "index.html" : asked.matches() ? asked.group(1) : null;
        return Optional.ofNullable(name == null ? null : Console.class.getResourceAsStream("console/" + name))
                .map(bytes -> new Reply.Raw(
                        200,
                        Map.of(
                                "Content-Type",
                                TYPES.get(FilenameUtils.getExtension(name)) + "; charset=UTF-8",
                                "Content-Security-Policy",
                                POLICY),
                        bytes));
    }
}
