package org.longshore.tools.init;

import java.io.IOException;
import java.util.Map;

/** What {@code init --remote} adds to a pipeline: TLS, and a token that only its sender has. */
final class RemoteSetup {
    static final String TOKEN = "token.txt";
    static final String CERTIFICATE = "hadoop-cert.pem";
    static final String KEY = "hadoop-key.pem";

    private RemoteSetup() {}

    static Pipeline.Link to(String host) throws IOException {
        Credentials credentials = new Credentials(host);
        return new Pipeline.Link(
                host,
                """
                IngestTokenFile=%s
                IngestSSLConfig=HadoopTLS

                [HadoopTLS]
                // The one certificate that this connector trusts.
                SSLCACertificate=%s
                """.formatted(TOKEN, CERTIFICATE),
                """
                // A name or address of this machine, or 0.0.0.0 for all of them.
                ExplicitHost=%s
                SSLConfig=TLS

                [TLS]
                // Self-signed, and valid for %s years from when it was written.
                SSLCertificate=%s
                SSLPrivateKey=%s

                [AuthorizationRoles]
                0=Senders

                [Senders]
                StandardRoles=Admin,Query
                TokenFile=%s
                """.formatted(host, Credentials.YEARS_VALID, CERTIFICATE, KEY, TOKEN),
                Map.of(TOKEN, credentials.token(), CERTIFICATE, credentials.certificate(), KEY, credentials.key()));
    }
}
