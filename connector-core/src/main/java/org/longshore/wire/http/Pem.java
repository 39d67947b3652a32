package org.longshore.wire.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8DecryptorProviderBuilder;
import org.bouncycastle.openssl.jcajce.JcePEMDecryptorProviderBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.jspecify.annotations.Nullable;

/** Certificates and private keys from PEM files, in the forms that OpenSSL writes. */
final class Pem {
    private Pem() {}

    static List<X509Certificate> certificates(Path file) throws IOException, GeneralSecurityException {
        List<X509Certificate> certificates = new ArrayList<>();
        for (Object item : items(file)) {
            if (item instanceof X509CertificateHolder holder) {
                certificates.add(new JcaX509CertificateConverter().getCertificate(holder));
            }
        }
        if (certificates.isEmpty()) {
            throw new GeneralSecurityException("it holds no BEGIN CERTIFICATE block");
        }
        return certificates;
    }

    /** The key that belongs to the certificate. */
    static PrivateKey key(Path file, char[] password, X509Certificate certificate)
            throws IOException, GeneralSecurityException {
        for (Object item : items(file)) {
            PrivateKeyInfo info = keyIn(item, password);
            if (info != null) {
                try {
                    PrivateKey key = KeyFactory.getInstance(
                                    certificate.getPublicKey().getAlgorithm())
                            .generatePrivate(new PKCS8EncodedKeySpec(info.getEncoded()));
                    requirePair(key, certificate);
                    return key;
                } catch (InvalidKeySpecException | SignatureException otherKey) {
                    throw new GeneralSecurityException("it is not the key of SSLCertificate");
                }
            }
        }
        throw new GeneralSecurityException("it holds no private key");
    }

    private static @Nullable PrivateKeyInfo keyIn(Object item, char[] password) throws GeneralSecurityException {
        try {
            if (item instanceof PKCS8EncryptedPrivateKeyInfo locked) {
                return locked.decryptPrivateKeyInfo(new JceOpenSSLPKCS8DecryptorProviderBuilder()
                        .setProvider(new BouncyCastleProvider())
                        .build(password));
            }
            if (item instanceof PEMEncryptedKeyPair locked) {
                return locked.decryptKeyPair(new JcePEMDecryptorProviderBuilder()
                                .setProvider(new BouncyCastleProvider())
                                .build(password))
                        .getPrivateKeyInfo();
            }
        } catch (PKCSException | OperatorCreationException | IOException | IllegalArgumentException e) {
            throw new GeneralSecurityException("it is encrypted, and SSLPrivateKeyPassword does not open it");
        }
        return item instanceof PEMKeyPair pair
                ? pair.getPrivateKeyInfo()
                : item instanceof PrivateKeyInfo plain ? plain : null;
    }

    // Otherwise the connector would start, and every handshake would fail with no word of why.
    private static void requirePair(PrivateKey key, X509Certificate certificate) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "EC" -> "SHA256withECDSA";
                    case "EdDSA" -> "EdDSA";
                    default -> "SHA256withRSA";
                });
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        if (!signature.verify(signed)) {
            throw new SignatureException();
        }
    }

    private static List<Object> items(Path file) throws IOException {
        // Not Files.readString: a binary file should be told that it holds no PEM block.
        String text = new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "");
        try (PEMParser parser = new PEMParser(new StringReader(text))) {
            List<Object> items = new ArrayList<>();
            for (Object item = parser.readObject(); item != null; item = parser.readObject()) {
                items.add(item);
            }
            return items;
        }
    }
}
