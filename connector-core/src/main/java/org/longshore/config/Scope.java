package org.longshore.config;

import java.util.List;
import java.util.stream.Stream;

/** Where a setting is written: the sections that are searched for it, most specific first. */
public enum Scope {
    SERVER(false, "Server"),
    SERVICE(false, "Service"),
    CONNECTOR(false, "Connector"),
    QUEUE(false, "Fetch", "Actions"),
    LOGGING(true, "Logging"),
    SSL(true),
    ROLE(true, "AuthorizationRoles"),
    TASK(true, "FetchTasks", "Connector", "Default"),
    INGESTION(true, "Ingestion", "FetchTasks", "Connector", "Default");

    private final boolean ownSectionFirst;

    @SuppressWarnings("ImmutableEnumChecker") // List.of gives an immutable one.
    private final List<String> shared;

    Scope(boolean ownSectionFirst, String... shared) {
        this.ownSectionFirst = ownSectionFirst;
        this.shared = List.of(shared);
    }

    List<String> shared() {
        return shared;
    }

    public List<String> searchOrder(String own) {
        return ownSectionFirst
                ? Stream.concat(Stream.of(Config.EVERY_TASK, own), shared().stream())
                        .toList()
                : shared();
    }

    /** The sections, beside the shared ones, that hold settings of this scope. */
    List<String> owners(Config config) {
        return switch (this) {
            case TASK, INGESTION -> config.tasks();
            case LOGGING -> config.listedIn("Logging");
            case ROLE -> config.listedIn("AuthorizationRoles");
            case SSL ->
                config.sections().stream()
                        .flatMap(section -> Stream.of("SSLConfig", "IngestSSLConfig")
                                .flatMap(key -> config.find(section, key).stream()))
                        .map(Type.TEXT::read)
                        .toList();
            default -> List.of();
        };
    }

    /** Where users should write such a setting. */
    public String home() {
        return switch (this) {
            case TASK -> "the task's section";
            case SSL -> "an SSL section";
            case ROLE -> "a role's section";
            default -> "[" + shared().get(0) + "]";
        };
    }
}
