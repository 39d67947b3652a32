package org.longshore.cli;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.longshore.config.Settings;
import org.longshore.runtime.ServiceSettings;
import org.longshore.server.AccessSettings;

/** Writes a request to this connector's port as a shell command. It leaves out tokens and certificates. */
record Curl(Settings settings) {
    String command(Map<String, String> parameters) {
        String host = settings.get(ServiceSettings.HOST).replaceFirst("^(0\\.0\\.0\\.0|::)$", "localhost");
        String url = (settings.find(AccessSettings.SSL_CONFIG).isPresent() ? "https://" : "http://")
                + (host.contains(":") ? "[" + host + "]" : host) + ":" + settings.get(ServiceSettings.PORT);
        return new TreeMap<>(parameters)
                .entrySet().stream()
                        .map(parameter -> " --data-urlencode " + word(parameter.getKey() + "=" + parameter.getValue()))
                        .collect(Collectors.joining("", "curl -sS " + word(url), ""));
    }

    static String word(String text) {
        return text.matches("[\\w./:=+-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
