package org.longshore.server;

import static java.util.Objects.requireNonNullElse;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.longshore.config.Settings;
import org.longshore.runtime.ServiceSettings;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.wire.http.Tls;

/** Actions change things by GET, so a web page must not be able to aim its visitor's browser at a connector. */
final class BrowserGuard {
    private static final Pattern ADDRESS = Pattern.compile("[0-9]{1,3}(\\.[0-9]{1,3}){3}|\\[[0-9a-f:.]+]");
    private static final Pattern BROWSER = Pattern.compile("Mozilla/.*(Gecko|Trident).*");

    private final List<String> hosts = new ArrayList<>(List.of("localhost"));

    BrowserGuard(Settings settings, Optional<Tls> tls) {
        hosts.add(settings.get(ServiceSettings.HOST));
        hosts.addAll(settings.all(AccessSettings.ALLOWED_HOSTS));
        tls.ifPresent(section -> hosts.addAll(Caller.namesOf(section.certificate())));
        if (!Access.isLoopback(settings)) {
            hosts.addAll(namesOfThisMachine());
        }
    }

    private static List<String> namesOfThisMachine() {
        try {
            InetAddress machine = InetAddress.getLocalHost();
            return List.of(machine.getHostName(), machine.getCanonicalHostName());
        } catch (UnknownHostException nameless) {
            return List.of();
        }
    }

    Optional<String> objectionToHost(Request request) {
        // A page can point its own name at our address, and the browser then takes us for the same site.
        String host = Request.getServerName(request).toLowerCase(Locale.ROOT);
        boolean expected = ADDRESS.matcher(host).matches()
                ? !Set.of("0.0.0.0", "[::]").contains(host) || !isBrowser(request)
                : hosts.stream().anyMatch(name -> FilenameUtils.wildcardMatch(host, name.toLowerCase(Locale.ROOT)));
        return expected
                ? Optional.empty()
                : Optional.of("this connector does not answer to the name " + host
                        + "; if it should, add it to AllowedHosts under [Server]");
    }

    static Optional<String> objectionToSite(Request request) {
        HttpFields headers = request.getHeaders();
        String site = headers.get("Sec-Fetch-Site");
        boolean foreign = (site != null && !site.equals("same-origin") && !site.equals("none"))
                || Stream.of(HttpHeader.ORIGIN, HttpHeader.REFERER)
                        .map(headers::get)
                        .anyMatch(page -> page != null && !isOurs(page, request));
        return foreign
                ? Optional.of(
                        "a request from another web site is refused; type the address into the browser, or use curl")
                : Optional.empty();
    }

    /** Over plain HTTP to another host, a browser sends no Sec-Fetch-Site, and a page can hide its own address. */
    static void requireKnownPage(Request request) {
        HttpFields headers = request.getHeaders();
        if (isBrowser(request)
                && !headers.contains("Sec-Fetch-Site")
                && !headers.contains(HttpHeader.ORIGIN)
                && !headers.contains(HttpHeader.REFERER)) {
            throw Failure.denied("a browser that does not say which page it is on may only read; use TLS, or curl");
        }
    }

    private static boolean isBrowser(Request request) {
        return BROWSER.matcher(requireNonNullElse(request.getHeaders().get(HttpHeader.USER_AGENT), ""))
                .matches();
    }

    private static boolean isOurs(String page, Request request) {
        String own = (request.isSecure() ? "https://" : "http://")
                + request.getHeaders().get(HttpHeader.HOST);
        return Location.holds(own.toLowerCase(Locale.ROOT), page.toLowerCase(Locale.ROOT));
    }
}
