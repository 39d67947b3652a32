package org.longshore.server;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.longshore.aci.Dispatcher;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.config.Config;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Type;
import org.longshore.runtime.ServiceSettings;
import org.longshore.spi.Failure;
import org.longshore.wire.http.BearerToken;
import org.longshore.wire.http.Tls;

/** Who may call what. By default, the connector's own OS user and root have every role on loopback, and nobody else has any. */
final class Access {
    private static final String ROLES = "AuthorizationRoles";
    private static final Set<String> MONITORING = Set.of("Health", "Metrics");
    private static final String LINES_TO_ADD = """
            that address can be reached from other hosts, but no callers are named. Add lines such as these, or run longshore init --remote:
              [AuthorizationRoles]
              0=Senders
              [Senders]
              StandardRoles=Admin,Query
              TokenFile=token.txt
            In place of TokenFile, Clients=10.1.2.3 names callers by address, and SSLIdentities=name by certificate.""";

    private record Grant(
            Collection<ActionSpec.Role> roles,
            List<String> actions,
            List<String> serviceActions,
            Predicate<Caller> callers) {}

    /** Tags the refusal of a caller, as against that of a file or a path. Another token may get further. */
    enum Refused implements Failure.Tag {
        CALLER
    }

    private final List<Grant> grants = new ArrayList<>();
    private final List<BearerToken> tokens = new ArrayList<>();
    private final Set<ActionSpec.Role> byDefault = EnumSet.allOf(ActionSpec.Role.class);
    private final Optional<LocalUser> ownUser;
    private final Config config;
    private boolean namesCallers;

    Access(Settings settings) {
        this(settings, LocalUser.own());
    }

    /** @param ownUser empty on a system that does not say which user is calling */
    Access(Settings settings, Optional<LocalUser> ownUser) {
        this.ownUser = ownUser;
        config = settings.config();
        config.listedIn(ROLES).forEach(section -> addRole(new Settings(config, section)));
        addOlder(settings, ActionSpec.Role.ADMIN, AccessSettings.ADMIN_CLIENTS);
        addOlder(settings, ActionSpec.Role.QUERY, AccessSettings.QUERY_CLIENTS);
        addOlder(settings, ActionSpec.Role.SERVICE_STATUS, AccessSettings.STATUS_CLIENTS);
        addOlder(settings, ActionSpec.Role.SERVICE_CONTROL, AccessSettings.CONTROL_CLIENTS);
        if (!byDefault.isEmpty()) {
            grants.add(new Grant(byDefault, List.of(), List.of(), this::isOwnUserOrRoot));
        }
        if (!namesCallers && !isLoopback(settings)) {
            throw settings.problem(ServiceSettings.HOST, LINES_TO_ADD);
        }
    }

    static boolean isLoopback(Settings settings) {
        try {
            return InetAddress.getByName(settings.get(ServiceSettings.HOST)).isLoopbackAddress();
        } catch (UnknownHostException e) {
            throw settings.problem(ServiceSettings.HOST, "that name is unknown; use a name or address of this machine");
        }
    }

    private void addRole(Settings role) {
        List<ClientPattern> clients = role.all(AccessSettings.CLIENTS);
        List<String> identities = role.all(AccessSettings.IDENTITIES);
        if (!identities.isEmpty()
                && Tls.namedBy(Settings.of(role.config()), AccessSettings.SSL_CONFIG)
                        .filter(Tls::asksForCertificates)
                        .isEmpty()) {
            throw role.problem(
                    AccessSettings.IDENTITIES,
                    "no caller is asked for a certificate; set SSLConfig under [Server], and SSLCACertificate in its section");
        }
        Optional<BearerToken> token = BearerToken.from(role, AccessSettings.TOKEN_FILE, AccessSettings.TOKEN_VARIABLE);
        token.ifPresent(tokens::add);
        List<LocalUser> users = role.all(AccessSettings.USERS);
        if (!users.isEmpty() && ownUser.isEmpty()) {
            throw role.problem(AccessSettings.USERS, "this system does not say which user is calling; use TokenFile");
        }
        boolean reachesOtherHosts = !clients.isEmpty() || !identities.isEmpty() || token.isPresent();
        namesCallers |= reachesOtherHosts;
        // To let one more user in must not lock out those who are in by default.
        if (reachesOtherHosts || users.isEmpty()) {
            byDefault.removeAll(role.all(AccessSettings.STANDARD_ROLES));
        }
        grants.add(new Grant(
                role.all(AccessSettings.STANDARD_ROLES),
                role.all(AccessSettings.ACTIONS),
                role.all(AccessSettings.SERVICE_ACTIONS),
                caller -> token.filter(caller::holds).isPresent()
                        || identities.stream().anyMatch(caller::isNamed)
                        || isAmong(caller, clients)
                        || users.stream().anyMatch(user -> caller.user().equals(Optional.of(user)))));
    }

    private void addOlder(Settings settings, ActionSpec.Role role, Setting<List<ClientPattern>> setting) {
        if (settings.isMentioned(setting)) {
            List<ClientPattern> clients = settings.all(setting);
            namesCallers |= !clients.isEmpty();
            byDefault.remove(role);
            grants.add(new Grant(List.of(role), List.of(), List.of(), caller -> isAmong(caller, clients)));
        }
    }

    private boolean isOwnUserOrRoot(Caller caller) {
        return caller.address().isLoopbackAddress()
                && caller.user()
                        .filter(user -> user.equals(LocalUser.ROOT) || ownUser.equals(Optional.of(user)))
                        .isPresent();
    }

    private static boolean isAmong(Caller caller, List<ClientPattern> clients) {
        return clients.stream().anyMatch(client -> client.matches().test(caller.address()));
    }

    /** Refuses a caller with no grant at all, before the body of its request is read. */
    void requireKnown(Caller caller, Dispatcher dispatcher, Call soFar) {
        if (grants.stream().noneMatch(grant -> grant.callers().test(caller))) {
            String grant;
            try {
                grant = grantFor(dispatcher.find(soFar), soFar);
            } catch (Failure namedInTheBody) {
                // The console and a sending connector ask in that way, and need both.
                grant = "StandardRoles=Admin,Query";
            }
            throw Failure.denied(caller + " may not call this connector" + adviceFor(caller, grant))
                    .tagged(Refused.CALLER);
        }
    }

    /** A grant by name covers the action's usual role only, so leave to read the queue is not leave to cancel. */
    void require(Caller caller, Action action, Call call) {
        ActionSpec spec = action.specFor(call);
        ActionSpec.Role role = action.roleFor(call);
        boolean service = role == ActionSpec.Role.SERVICE_CONTROL || role == ActionSpec.Role.SERVICE_STATUS;
        Predicate<String> names = name -> name.equals("*")
                || (role == spec.role()
                        && (name.equalsIgnoreCase(spec.name())
                                || name.equalsIgnoreCase(action.spec().name())));
        boolean granted = grants.stream()
                .filter(grant -> grant.roles().contains(role)
                        || (service ? grant.serviceActions() : grant.actions())
                                .stream().anyMatch(names))
                .anyMatch(grant -> grant.callers().test(caller));
        if (!granted) {
            throw Failure.denied(caller + " may not call " + spec.name() + ", which takes the role " + role.label()
                            + adviceFor(caller, grantFor(action, call)))
                    .tagged(Refused.CALLER);
        }
    }

    List<ActionSpec.Role> rolesOf(Caller caller) {
        return grants.stream()
                .filter(grant -> grant.callers().test(caller))
                .flatMap(grant -> grant.actions().contains("*")
                        ? Stream.of(ActionSpec.Role.QUERY, ActionSpec.Role.ADMIN)
                        : grant.roles().stream())
                .distinct()
                .sorted()
                .toList();
    }

    boolean takesTokens() {
        return !tokens.isEmpty();
    }

    boolean hasUnknownToken(Caller caller) {
        return caller.hasToken() && tokens.stream().noneMatch(caller::holds);
    }

    /** A monitor is not offered Query, with which it could read every file. */
    private static String grantFor(Action action, Call call) {
        return MONITORING.contains(action.spec().name())
                ? "Actions=Health,Metrics"
                : "StandardRoles=" + action.roleFor(call).label();
    }

    private String adviceFor(Caller caller, String grant) {
        if (hasUnknownToken(caller) && !tokens.isEmpty()) {
            return "; the token is not one that it knows, so check that it is the whole text of the right TokenFile";
        }
        Optional<LocalUser> user = caller.user();
        if (user.isPresent() && !caller.hasCredentials()) {
            return ". To allow it, add these lines to the connector's config, and reload it:\n"
                    + linesGranting(grant, user.get());
        }
        return (ownUser.isEmpty() && caller.address().isLoopbackAddress()
                        ? "; this system does not say which user is calling, so nobody has a role by default"
                        : "")
                + "; name it under [" + ROLES + "] there, with " + grant + ", and send its token or certificate";
    }

    private String linesGranting(String grant, LocalUser user) {
        Optional<Integer> counted = config.find(ROLES, "Number").map(Type.integer(0, Integer.MAX_VALUE)::read);
        int next = counted.orElseGet(() -> config.numbered(ROLES, "").stream()
                .mapToInt(item -> Integer.parseInt(item.key()) + 1)
                .max()
                .orElse(0));
        return """
                [%1$s]
                %2$s%3$s=LocalUsers%3$s
                [LocalUsers%3$s]
                %4$s
                Users=%5$s""".formatted(ROLES, counted.isPresent() ? "Number=" + (next + 1) + "\n" : "", next, grant, user);
    }
}
