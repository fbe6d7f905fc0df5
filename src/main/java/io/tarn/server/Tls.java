package io.tarn.server;

import io.tarn.ir.error.GeneralError;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/**
 * How a server encrypts.
 *
 * @param certificate the server's own, which starts its chain
 * @param isRequired whether a connection that is not encrypted throughout is refused
 */
public record Tls(SSLContext context, X509Certificate certificate, boolean isRequired) {
  private static final String CERTIFICATE = "certificate.pem";
  private static final String KEY = "key.pem";

  /**
   * Uses the home's own certificate, which is made if there is none.
   *
   * @param host a name or address for a new certificate, besides those of loopback
   */
  public static Tls ofHome(Path home, String host, boolean isRequired) {
    PrivateFiles files = new PrivateFiles(home);
    if (!Files.exists(files.path(CERTIFICATE))) {
      try {
        SelfSigned made = SelfSigned.issue(host);
        files.write(KEY, made.key());
        files.write(CERTIFICATE, made.certificate());
      } catch (IOException | GeneralSecurityException e) {
        throw GeneralError.STORAGE_FAILED.error(files.path(CERTIFICATE), e);
      }
    }
    return read(files.path(CERTIFICATE), files.path(KEY), isRequired);
  }

  /** Reads a chain of certificates, and its key, from PEM files. */
  public static Tls read(Path chainFile, Path keyFile, boolean isRequired) {
    X509Certificate[] chain = chain(chainFile);
    try {
      PrivateKey key = key(keyFile);
      if (!belongTogether(key, chain[0])) {
        throw new IOException("it is not the key of the certificate in " + chainFile);
      }
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      store.setKeyEntry("server", key, new char[0], chain);
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, new char[0]);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return new Tls(context, chain[0], isRequired);
    } catch (IOException | GeneralSecurityException e) {
      throw GeneralError.STORAGE_FAILED.error(keyFile, e);
    }
  }

  private static X509Certificate[] chain(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      var chain = CertificateFactory.getInstance("X.509").generateCertificates(in);
      if (chain.isEmpty()) {
        throw new IOException("it holds no certificate");
      }
      return chain.toArray(new X509Certificate[0]);
    } catch (IOException | GeneralSecurityException e) {
      throw GeneralError.STORAGE_FAILED.error(file, e);
    }
  }

  private static PrivateKey key(Path file) throws IOException {
    try (Reader text = Files.newBufferedReader(file);
        PEMParser parser = new PEMParser(text)) {
      JcaPEMKeyConverter converter =
          new JcaPEMKeyConverter().setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC");
      for (Object part = parser.readObject(); part != null; part = parser.readObject()) {
        if ((part instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : part)
            instanceof PrivateKeyInfo key) {
          return converter.getPrivateKey(key);
        }
      }
    }
    throw new IOException("it holds no private key that can be read without a passphrase");
  }

  private static boolean belongTogether(PrivateKey key, X509Certificate certificate)
      throws GeneralSecurityException {
    if (!key.getAlgorithm().equals(certificate.getPublicKey().getAlgorithm())) {
      return false;
    }
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certificate.getPublicKey());
    return signature.verify(signed);
  }
}
