package org.longshore.tools.init;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.HexFormat;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** Fresh secrets for a connector that is called from other hosts: a token, and a self-signed certificate with its key. */
public final class Credentials {
    static final int YEARS_VALID = 5;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final String certificate;
    private final String key;
    private final String token;

    public Credentials(String host) throws IOException {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            KeyPair pair = generator.generateKeyPair();
            certificate = pem(selfSigned(host, pair));
            key = pem(new JcaPKCS8Generator(pair.getPrivate(), null));
        } catch (GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException("this Java cannot make an EC certificate", e);
        }
        byte[] random = new byte[32];
        RANDOM.nextBytes(random);
        token = HexFormat.of().formatHex(random) + "\n";
    }

    public String certificate() {
        return certificate;
    }

    public String key() {
        return key;
    }

    public String token() {
        return token;
    }

    private static X509CertificateHolder selfSigned(String host, KeyPair pair)
            throws IOException, OperatorCreationException {
        X500Name subject = new X500Name("CN=Longshore " + HexFormat.of().toHexDigits(RANDOM.nextInt()));
        ZonedDateTime now = ZonedDateTime.now(ZoneOffset.UTC);
        // Valid since yesterday, for a sender whose clock is behind.
        return new JcaX509v3CertificateBuilder(
                        subject,
                        new BigInteger(64, RANDOM),
                        Date.from(now.minusDays(1).toInstant()),
                        Date.from(now.plusYears(YEARS_VALID).toInstant()),
                        subject,
                        pair.getPublic())
                .addExtension(
                        Extension.subjectAlternativeName,
                        false,
                        new GeneralNames(new GeneralName(
                                IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host)))
                .build(new JcaContentSignerBuilder("SHA256withECDSA").build(pair.getPrivate()));
    }

    private static String pem(Object item) throws IOException {
        StringWriter text = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
            writer.writeObject(item);
        }
        return text.toString();
    }
}
