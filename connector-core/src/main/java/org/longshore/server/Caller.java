package org.longshore.server;

import static java.util.Objects.requireNonNullElse;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.server.Request;
import org.longshore.wire.http.BearerToken;

/** What is known of who sent a request. Headers such as X-Forwarded-For are never believed. */
final class Caller {
    private static final Set<Integer> TEXT_NAMES = Set.of(1, 2, 6, 7);

    private static final String USER = LocalUser.class.getName();

    private final InetAddress address;
    private final List<String> names;
    private final String authorization;
    private final Supplier<Optional<LocalUser>> lookUp;
    private boolean lookedUp;
    private Optional<LocalUser> user = Optional.empty();

    Caller(InetAddress address, List<String> names, String authorization, Supplier<Optional<LocalUser>> lookUp) {
        this.lookUp = lookUp;
        this.address = address;
        this.names = names;
        this.authorization = authorization;
    }

    static Caller of(Request request) {
        X509Certificate[] chain =
                request.getAttribute(EndPoint.SslSessionData.ATTRIBUTE) instanceof EndPoint.SslSessionData session
                        ? session.peerCertificates()
                        : null;
        return new Caller(
                ((InetSocketAddress) request.getConnectionMetaData().getRemoteSocketAddress()).getAddress(),
                chain == null || chain.length == 0 ? List.of() : namesOf(chain[0]),
                requireNonNullElse(request.getHeaders().get(HttpHeader.AUTHORIZATION), ""),
                () -> userAt(request.getConnectionMetaData()));
    }

    /** Reading the table takes milliseconds, so it is done once for all the requests of a connection. */
    private static Optional<LocalUser> userAt(ConnectionMetaData connection) {
        if (connection.getAttribute(USER) instanceof LocalUser known) {
            return Optional.of(known);
        }
        InetSocketAddress caller = (InetSocketAddress) connection.getRemoteSocketAddress();
        InetSocketAddress server = (InetSocketAddress) connection.getLocalSocketAddress();
        boolean onThisHost =
                caller.getAddress().isLoopbackAddress() || caller.getAddress().equals(server.getAddress());
        Optional<LocalUser> found = onThisHost ? SocketTable.OF_THIS_HOST.ownerOf(caller, server) : Optional.empty();
        found.ifPresent(owner -> connection.setAttribute(USER, owner));
        return found;
    }

    /** The subjectAltNames or, if there are none, the CN. */
    static List<String> namesOf(X509Certificate certificate) {
        try {
            Collection<List<?>> alternatives = certificate.getSubjectAlternativeNames();
            return alternatives != null
                    ? alternatives.stream()
                            .filter(name -> TEXT_NAMES.contains(name.get(0)))
                            .map(name -> name.get(1).toString())
                            .toList()
                    : new LdapName(certificate.getSubjectX500Principal().getName())
                            .getRdns().stream()
                                    .filter(part -> part.getType().equalsIgnoreCase("CN"))
                                    .map(part -> part.getValue().toString())
                                    .toList();
        } catch (CertificateParsingException | InvalidNameException unreadable) {
            return List.of();
        }
    }

    InetAddress address() {
        return address;
    }

    /** Empty for a caller on another host, and whenever the system does not say. */
    Optional<LocalUser> user() {
        if (!lookedUp) {
            user = lookUp.get();
            lookedUp = true;
        }
        return user;
    }

    boolean hasCredentials() {
        return !names.isEmpty() || !authorization.isEmpty();
    }

    boolean hasToken() {
        return !authorization.isEmpty();
    }

    boolean isNamed(String identity) {
        return names.stream().anyMatch(identity::equalsIgnoreCase);
    }

    boolean holds(BearerToken token) {
        return token.isIn(authorization);
    }

    @Override
    public String toString() {
        return user().map(owner -> "the user " + owner).orElseGet(address::getHostAddress)
                + (names.isEmpty() ? "" : " (" + String.join(", ", names) + ")")
                + (authorization.isEmpty() ? "" : " with this token");
    }
}
