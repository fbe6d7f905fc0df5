package io.tarn.ir.schema;

import com.google.common.hash.Hashing;
import com.ibm.icu.text.StringPrep;
import com.ibm.icu.text.StringPrepParseException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/** What SCRAM-SHA-256 (RFC 5802 and 7677) keeps in place of a password. The texts are base 64. */
public record PasswordVerifier(int iterations, String salt, String storedKey, String serverKey) {
  /** PostgreSQL's number. Clients pay for it at every login. */
  public static final int ITERATIONS = 4096;

  public static final int SALT_BYTES = 16;
  private static final int KEY_BYTES = 32;

  /** As PostgreSQL stores a verifier, and as psql's {@code \password} sends one. */
  private static final Pattern WRITTEN =
      Pattern.compile(
          "SCRAM-SHA-256\\$([1-9]\\d{0,5}):((?:B{4}){1,64}(?:BB==|BBB=)?)\\$(B{43}=):(B{43}=)"
              .replace("B", "[A-Za-z0-9+/]"));

  /** Hashes a password with a new salt. */
  public static PasswordVerifier of(String password) {
    byte[] salt = new byte[SALT_BYTES];
    new SecureRandom().nextBytes(salt);
    return of(password, salt, ITERATIONS);
  }

  private static PasswordVerifier of(String password, byte[] salt, int iterations) {
    byte[] salted;
    try {
      salted =
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
              .generateSecret(
                  new PBEKeySpec(prepared(password).toCharArray(), salt, iterations, KEY_BYTES * 8))
              .getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("the JDK has no PBKDF2", e);
    }
    Base64.Encoder text = Base64.getEncoder();
    return new PasswordVerifier(
        iterations,
        text.encodeToString(salt),
        text.encodeToString(hash(sign(salted, "Client Key"))),
        text.encodeToString(sign(salted, "Server Key")));
  }

  /** Reads PostgreSQL's form; null if the text is anything else. */
  public static @Nullable PasswordVerifier parse(String text) {
    Matcher parts = WRITTEN.matcher(text);
    return parts.matches()
        ? new PasswordVerifier(
            Integer.parseInt(parts.group(1)), parts.group(2), parts.group(3), parts.group(4))
        : null;
  }

  public boolean matches(String password) {
    return isStoredKey(bytes(of(password, bytes(salt), iterations).storedKey));
  }

  /** Whether a client's proof for an exchange shows that it knows the password. */
  public boolean isProvedBy(byte[] proof, String exchange) {
    byte[] clientKey = sign(bytes(storedKey), exchange);
    for (int i = 0; i < Math.min(proof.length, KEY_BYTES); i++) {
      clientKey[i] ^= proof[i];
    }
    return isStoredKey(hash(clientKey)) && proof.length == KEY_BYTES;
  }

  /** Shows a client that the server has this verifier. */
  public byte[] serverSignature(String exchange) {
    return sign(bytes(serverKey), exchange);
  }

  private boolean isStoredKey(byte[] key) {
    return MessageDigest.isEqual(key, bytes(storedKey));
  }

  /** As in PostgreSQL, a password that SASLprep rejects is used as it is. */
  private static String prepared(String password) {
    if (password.chars().allMatch(c -> c < 0x80)) {
      return password;
    }
    try {
      return StringPrep.getInstance(StringPrep.RFC4013_SASLPREP)
          .prepare(password, StringPrep.DEFAULT);
    } catch (StringPrepParseException _) {
      return password;
    }
  }

  private static byte[] sign(byte[] key, String text) {
    return Hashing.hmacSha256(key).hashString(text, StandardCharsets.UTF_8).asBytes();
  }

  private static byte[] hash(byte[] bytes) {
    return Hashing.sha256().hashBytes(bytes).asBytes();
  }

  private static byte[] bytes(String base64) {
    return Base64.getDecoder().decode(base64);
  }

  @Override
  public String toString() {
    return "a password's verifier";
  }
}
