package io.tarn.server;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.ServerError;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.PasswordVerifier;
import io.tarn.session.Home;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The logins of a home, as a client that has not yet proved itself may see them. */
public final class Logins {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final String DECOY_KEY = "decoy.key";

  private final Home home;
  private final Throttle throttle;

  /** Kept in the home: a salt that changed with each start would give an unknown login away. */
  private final HashFunction decoys;

  Logins(Home home, PrivateFiles files, Duration guess) {
    this.home = home;
    this.throttle = new Throttle(guess, System::nanoTime);
    Path key = files.path(DECOY_KEY);
    try {
      if (!Files.exists(key)) {
        files.write(DECOY_KEY, randomWord());
      }
      decoys = Hashing.hmacSha256(Files.readAllBytes(key));
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(key, e);
    }
  }

  /** 144 random bits, in characters that a URL or a shell takes as they are. */
  public static String randomWord() {
    byte[] bytes = new byte[18];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /**
   * A login that is unknown, disabled or without a password looks and takes as long as any other.
   */
  Claim claim(InetAddress client, String name, Consumer<String> onProof, Runnable onFailure) {
    Consumer<String> proved =
        spelling -> {
          awaitTurn(client, name, false);
          onProof.accept(spelling);
        };
    Runnable failed =
        () -> {
          awaitTurn(client, name, true);
          onFailure.run();
        };
    byte[] made =
        decoys.hashString(name.toLowerCase(Locale.ROOT), StandardCharsets.UTF_8).asBytes();
    Base64.Encoder text = Base64.getEncoder();
    PasswordVerifier decoy =
        new PasswordVerifier(
            PasswordVerifier.ITERATIONS,
            text.encodeToString(Arrays.copyOf(made, PasswordVerifier.SALT_BYTES)),
            text.encodeToString(made),
            text.encodeToString(made));
    Login login = home.login(name);
    return login != null && login.verifier() instanceof PasswordVerifier verifier
        ? new Claim(name, verifier, login.isEnabled() ? login : null, proved, failed)
        : new Claim(name, decoy, null, proved, failed);
  }

  private void awaitTurn(InetAddress client, String name, boolean hasFailed) {
    if (!(throttle.delay(client, name, hasFailed) instanceof Duration wait)) {
      throw ServerError.TOO_MANY_FAILED_LOGINS.error(name);
    }
    Uninterruptibles.sleepUninterruptibly(wait);
  }

  /** The owner of a home may be any of its logins, and admin even before that is stored. */
  Claim claimWith(
      PasswordVerifier master, String name, Consumer<String> onProof, Runnable onFailure) {
    Login login = home.login(name);
    if (login == null && name.equals(Login.ADMIN)) {
      login = new Login(Identity.of(0, CatalogObject.ROOT, name), null, true);
    }
    return new Claim(
        name, master, login != null && login.isEnabled() ? login : null, onProof, onFailure);
  }

  @Nullable Account account(String name) {
    return home.login(name) instanceof Login login
            && login.isEnabled()
            && login.verifier() instanceof PasswordVerifier verifier
        ? new Account(
            login.id(),
            login.name(),
            decoys.hashString(verifier.storedKey(), StandardCharsets.UTF_8).toString())
        : null;
  }
}
