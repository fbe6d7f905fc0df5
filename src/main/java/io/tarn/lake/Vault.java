package io.tarn.lake;

import com.google.common.primitives.Bytes;
import io.tarn.ir.error.CredentialError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.schema.Credential;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Objects;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts credentials' secrets with AES-GCM, under a key that is kept apart from the metastore.
 */
public final class Vault {
  private static final int KEY_BYTES = 32;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  private final Path keyFile;

  /** The key is made when the first secret is sealed. */
  public Vault(Path keyFile) {
    this.keyFile = keyFile.toAbsolutePath();
  }

  public synchronized String seal(String secret) {
    try {
      if (!Files.exists(keyFile)) {
        makeKey();
      }
      byte[] nonce = random(NONCE_BYTES);
      byte[] sealed =
          cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(secret.getBytes(StandardCharsets.UTF_8));
      return Base64.getEncoder().encodeToString(Bytes.concat(nonce, sealed));
    } catch (IOException | GeneralSecurityException e) {
      throw GeneralError.STORAGE_FAILED.error(keyFile, e);
    }
  }

  /** Empty if the credential has no secret. */
  public String secretOf(Credential credential) {
    if (credential.sealedSecret() == null) {
      return "";
    }
    byte[] bytes = Base64.getDecoder().decode(credential.sealedSecret());
    try {
      Cipher cipher = cipher(Cipher.DECRYPT_MODE, Arrays.copyOf(bytes, NONCE_BYTES));
      return new String(
          cipher.doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES), StandardCharsets.UTF_8);
    } catch (IOException | GeneralSecurityException _) {
      throw CredentialError.UNREADABLE_SECRET
          .error(credential.name(), keyFile)
          .withHint("Restore that file, or give the secret again with ALTER.");
    }
  }

  private Cipher cipher(int mode, byte[] nonce) throws IOException, GeneralSecurityException {
    byte[] key = Files.readAllBytes(keyFile);
    if (key.length != KEY_BYTES) {
      throw new IOException("a key is " + KEY_BYTES + " bytes long");
    }
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_BITS, nonce));
    return cipher;
  }

  /** Only its owner can read a temporary file, and the key keeps those permissions. */
  private void makeKey() throws IOException {
    Path folder = Objects.requireNonNull(keyFile.getParent());
    Path draft = Files.createTempFile(folder, "key", null);
    Files.write(draft, random(KEY_BYTES), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    Files.move(draft, keyFile);
    Disk.sync(folder);
  }

  private static byte[] random(int length) {
    byte[] bytes = new byte[length];
    new SecureRandom().nextBytes(bytes);
    return bytes;
  }
}
