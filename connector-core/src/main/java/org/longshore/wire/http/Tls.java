package org.longshore.wire.http;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Type;
import org.longshore.spi.Failure;

/** One SSL section of the config. A client always checks the server's certificate and its host name. */
public record Tls(Settings section) {
    private static final String STORE_PASSWORD = "in memory only";

    static final Setting<String> METHOD = Setting.of(
            Scope.SSL,
            "SSLMethod",
            Type.of("Negotiate, TLSv1.2, TLSv1.3, None", Tls::method),
            "Negotiate",
            "The oldest version of TLS to speak. Negotiate means 1.2. None turns TLS off.");
    static final Setting<Path> CERTIFICATE = Setting.of(
            Scope.SSL,
            "SSLCertificate",
            Type.PATH,
            "",
            "This side's certificate and its chain, in PEM. A client needs one only if its target asks.");
    static final Setting<Path> KEY =
            Setting.of(Scope.SSL, "SSLPrivateKey", Type.PATH, "", "The certificate's private key, in PEM.");
    static final Setting<String> KEY_PASSWORD = Setting.of(
            Scope.SSL,
            "SSLPrivateKeyPassword",
            Type.TEXT,
            "",
            "Opens an encrypted key. Write it as ${NAME}, to keep it out of the file.");
    static final Setting<Path> AUTHORITIES = Setting.of(
            Scope.SSL,
            "SSLCACertificate",
            Type.PATH,
            "",
            "The certificates that the other side's must come from. By default a client trusts the JVM's, and a server asks for none.");
    static final Setting<Boolean> REQUIRE_CLIENT = Setting.of(
            Scope.SSL,
            "SSLCheckCertificate",
            Type.BOOLEAN,
            "False",
            "Whether a server refuses callers with no certificate. A client checks its server whatever this says.");

    /** The section that the setting names, unless it names none or that section turns TLS off. */
    public static Optional<Tls> namedBy(Settings settings, Setting<String> setting) {
        return settings.find(setting)
                .map(name -> {
                    if (!settings.config().sections().contains(name)) {
                        throw settings.problem(setting, "there is no section [" + name + "]; add it");
                    }
                    return new Tls(new Settings(settings.config(), name));
                })
                .filter(tls -> !tls.section.get(METHOD).equals("none"));
    }

    private static String method(String text) {
        String method = text.toLowerCase(Locale.ROOT);
        if (!Set.of("negotiate", "sslv23", "tlsv1.2", "tlsv1.3", "none").contains(method)) {
            throw new IllegalArgumentException("expected Negotiate, TLSv1.2, TLSv1.3 or None");
        }
        return method;
    }

    public SslContextFactory.Server server() {
        section.get(CERTIFICATE);
        SslContextFactory.Server factory = configure(new SslContextFactory.Server());
        if (section.get(REQUIRE_CLIENT)) {
            section.get(AUTHORITIES);
            factory.setNeedClientAuth(true);
        } else {
            factory.setWantClientAuth(asksForCertificates());
        }
        return factory;
    }

    public SslContextFactory.Client client() {
        SslContextFactory.Client factory = configure(new SslContextFactory.Client());
        factory.setEndpointIdentificationAlgorithm("HTTPS");
        return factory;
    }

    public boolean asksForCertificates() {
        return section.find(AUTHORITIES).isPresent();
    }

    public X509Certificate certificate() {
        return read(CERTIFICATE, Pem::certificates).get(0);
    }

    private <F extends SslContextFactory> F configure(F factory) {
        factory.setIncludeProtocols(
                section.get(METHOD).equals("tlsv1.3") ? new String[] {"TLSv1.3"} : new String[] {"TLSv1.3", "TLSv1.2"});
        if (section.find(CERTIFICATE).isPresent()) {
            List<X509Certificate> chain = read(CERTIFICATE, Pem::certificates);
            factory.setKeyStorePassword(STORE_PASSWORD);
            factory.setKeyStore(read(KEY, file -> {
                KeyStore store = emptyStore();
                PrivateKey key =
                        Pem.key(file, section.find(KEY_PASSWORD).orElse("").toCharArray(), chain.get(0));
                store.setKeyEntry("own", key, STORE_PASSWORD.toCharArray(), chain.toArray(X509Certificate[]::new));
                return store;
            }));
        }
        if (section.find(AUTHORITIES).isPresent()) {
            factory.setTrustStore(read(AUTHORITIES, file -> {
                KeyStore store = emptyStore();
                for (X509Certificate authority : Pem.certificates(file)) {
                    store.setCertificateEntry(Integer.toString(store.size()), authority);
                }
                return store;
            }));
        } else if (factory instanceof SslContextFactory.Client) {
            // Jetty would otherwise trust the key store, and so the client's own certificate alone.
            factory.setTrustStorePath(System.getProperty(
                    "javax.net.ssl.trustStore",
                    Path.of(System.getProperty("java.home"), "lib", "security", "cacerts")
                            .toString()));
            factory.setTrustStorePassword(System.getProperty("javax.net.ssl.trustStorePassword", "changeit"));
        }
        return factory;
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        return store;
    }

    @FunctionalInterface
    private interface Loader<T> {
        T load(Path file) throws IOException, GeneralSecurityException;
    }

    private <T> T read(Setting<Path> setting, Loader<T> loader) {
        Path file = section.get(setting);
        try {
            return loader.load(file);
        } catch (FileSystemException e) {
            throw section.problem(setting, Failure.of("read " + file, e).getMessage());
        } catch (IOException | GeneralSecurityException | IllegalStateException e) {
            throw section.problem(setting, "cannot use this PEM file: " + Failure.reasonOf(e));
        }
    }
}
