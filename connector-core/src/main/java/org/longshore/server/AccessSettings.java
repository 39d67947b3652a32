package org.longshore.server;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.longshore.aci.call.ActionSpec;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Type;

/** Who may call, and how the ports are protected. */
public final class AccessSettings {
    private static final Type<List<ClientPattern>> ADDRESSES =
            Type.of("address", ClientPattern::parse).list();
    private static final Type<List<ActionSpec.Role>> ROLES = Type.of("role", AccessSettings::roles)
            .list()
            .map(lists -> lists.stream().flatMap(List::stream).toList());

    public static final Setting<String> SSL_CONFIG =
            Setting.of(Scope.SERVER, "SSLConfig", Type.TEXT, "", "The section that turns on TLS for both ports.");
    static final Setting<List<String>> ALLOWED_HOSTS = Setting.of(
            Scope.SERVER,
            "AllowedHosts",
            Type.TEXT.list(),
            "",
            "Names that callers may use for this connector, beside addresses, localhost, ExplicitHost, the machine's name and the certificate's.");
    static final Setting<List<ClientPattern>> ADMIN_CLIENTS =
            Setting.of(Scope.SERVER, "AdminClients", ADDRESSES, "", "Callers that get the Admin role.");
    static final Setting<List<ClientPattern>> QUERY_CLIENTS =
            Setting.of(Scope.SERVER, "QueryClients", ADDRESSES, "", "Callers that get the Query role.");
    static final Setting<List<ClientPattern>> STATUS_CLIENTS = Setting.of(
            Scope.SERVICE, "ServiceStatusClients", ADDRESSES, "", "Callers that get the ServiceStatus role.");
    static final Setting<List<ClientPattern>> CONTROL_CLIENTS = Setting.of(
            Scope.SERVICE, "ServiceControlClients", ADDRESSES, "", "Callers that get the ServiceControl role.");
    static final Setting<List<ActionSpec.Role>> STANDARD_ROLES = Setting.of(
            Scope.ROLE,
            "StandardRoles",
            ROLES,
            "",
            "Grants Admin, Query, ServiceControl, ServiceStatus, or * for all. None implies another. Unless the section names only Users, the connector's own user and root no longer have these roles by default.");
    static final Setting<List<String>> ACTIONS =
            Setting.of(Scope.ROLE, "Actions", Type.TEXT.list(), "", "Grants single actions or fetch actions, by name.");
    static final Setting<List<String>> SERVICE_ACTIONS = Setting.of(
            Scope.ROLE, "ServiceActions", Type.TEXT.list(), "", "Grants single actions of the service port.");
    static final Setting<List<ClientPattern>> CLIENTS = Setting.of(
            Scope.ROLE,
            "Clients",
            ADDRESSES,
            "",
            "Callers by host name, address, wildcard (10.1.*) or network (10.1.0.0/16).");
    static final Setting<List<LocalUser>> USERS = Setting.of(
            Scope.ROLE,
            "Users",
            Type.of("user", LocalUser::parse).list(),
            "",
            "Callers on this host, by the name or uid of their OS user.");
    static final Setting<List<String>> IDENTITIES = Setting.of(
            Scope.ROLE,
            "SSLIdentities",
            Type.TEXT.list(),
            "",
            "Callers by their certificate's subjectAltName or, if it has none, its CN.");
    static final Setting<Path> TOKEN_FILE = Setting.of(
            Scope.ROLE, "TokenFile", Type.PATH, "", "Callers that send this file's text as Authorization: Bearer.");
    static final Setting<String> TOKEN_VARIABLE = Setting.of(
            Scope.ROLE, "TokenEnv", Type.TEXT, "", "Callers that send the token in this environment variable.");

    private AccessSettings() {}

    private static List<ActionSpec.Role> roles(String text) {
        List<ActionSpec.Role> roles = Stream.of(ActionSpec.Role.values())
                .filter(role -> text.equals("*") || role.label().equalsIgnoreCase(text))
                .toList();
        if (roles.isEmpty()) {
            throw new IllegalArgumentException("expected Admin, Query, ServiceControl, ServiceStatus or *");
        }
        return roles;
    }
}
