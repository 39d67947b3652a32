package org.longshore.runtime.pair;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.lua.LuaSettings;
import org.longshore.plan.SyncSettings;
import org.longshore.scan.PairSettings;
import org.longshore.spi.Connector;
import org.longshore.spi.Source;

/** The connector of a process that has both ends. It opens each with the connector that takes its URI. */
public record PairConnector(List<Connector> connectors) implements Connector {
    /** A single letter is a drive of Windows. */
    private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]+):(.*)", Pattern.DOTALL);

    /** With every connector on the class path. */
    public static PairConnector load() {
        return new PairConnector(ServiceLoader.load(Connector.class).stream()
                .map(ServiceLoader.Provider::get)
                .toList());
    }

    /** The folder of the ledgers that {@code copy} keeps, one for each pair. */
    public static Path stateHome() {
        return folderIn("XDG_STATE_HOME")
                .orElseGet(() -> folderIn("HOME")
                        .orElseGet(
                                () -> Path.of(System.getProperty("user.home")).toAbsolutePath())
                        .resolve(".local/state"))
                .resolve("longshore")
                .normalize();
    }

    /** XDG's rule is that a relative path in such a variable is ignored. */
    private static Optional<Path> folderIn(String variable) {
        return Optional.ofNullable(System.getenv(variable)).map(Path::of).filter(Path::isAbsolute);
    }

    @Override
    public String name() {
        return "one-process";
    }

    @Override
    public List<Setting<?>> settings() {
        return Stream.concat(
                        Setting.declaredIn(PairSettings.class).stream(),
                        connectors.stream().flatMap(connector -> connector.settings().stream()))
                .toList();
    }

    @Override
    public List<Setting<?>> writeSettings() {
        return connectors.stream()
                .flatMap(connector -> connector.writeSettings().stream())
                .toList();
    }

    @Override
    public Optional<Setting<List<Path>>> localRoots() {
        return connectors.stream()
                .flatMap(connector -> connector.localRoots().stream())
                .findFirst();
    }

    /** Opens one end of a config that {@link Ends} has split. A task with a Command has no SourceUri, and is on disk. */
    @Override
    public Source open(Settings end) {
        Setting<String> uri = end.get(SyncSettings.ENABLED) ? PairSettings.SOURCE_URI : LuaSettings.TARGET_URI;
        return connectorFor(end.find(uri).orElse("")).open(end);
    }

    /** For the connectors that take any of these words as a URI. */
    public void loadLibrariesFor(List<String> words) {
        List<String> schemes = words.stream().map(PairConnector::schemeOf).toList();
        connectors.stream()
                .filter(connector -> !Collections.disjoint(connector.schemes(), schemes))
                .forEach(Connector::loadLibraries);
    }

    private static String schemeOf(String uri) {
        Matcher parts = SCHEME.matcher(uri);
        return parts.matches() ? parts.group(1).toLowerCase(Locale.ROOT) : "";
    }

    /** Throws IllegalArgumentException if no connector takes the URI. */
    public Connector connectorFor(String uri) {
        String scheme = schemeOf(uri);
        return connectors.stream()
                .filter(connector -> connector.schemes().contains(scheme))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no connector takes " + scheme + ":. Use "
                        + String.join(", ", knownSchemes()) + " or a path; if this is a path, start it with ./"));
    }

    private List<String> knownSchemes() {
        return connectors.stream()
                .flatMap(connector -> connector.schemes().stream())
                .filter(scheme -> !scheme.isEmpty())
                .map(scheme -> scheme + ":")
                .sorted()
                .toList();
    }
}
