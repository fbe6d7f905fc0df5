package io.tarn.web;

import com.google.common.hash.Hashing;
import io.tarn.ir.error.GeneralError;
import io.tarn.server.Account;
import io.tarn.server.Logins;
import io.tarn.server.PrivateFiles;
import io.tarn.web.http.ApiJson;
import io.tarn.web.http.Refusal;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tokens of programs and the cookies of pages. Only a digest of each is kept, and one counts
 * for as long as its login keeps its name and password.
 */
final class Passes {
  private static final String FILE = "passes.json";
  private static final String PREFIX = "tarn_";
  private static final int MOST_OF_A_LOGIN = 100;

  private final PrivateFiles files;
  private final InstantSource clock;
  private volatile @Nullable Map<String, Pass> byDigest;

  /** A token has a name, and a cookie has none. */
  record Pass(
      String id,
      String digest,
      Account account,
      @Nullable String name,
      long createdMillis,
      long expiresMillis) {
    boolean isCookie() {
      return name == null;
    }
  }

  /** The one time that a secret is known. */
  record Issued(Pass pass, String secret) {}

  Passes(PrivateFiles files, InstantSource clock) {
    this.files = files;
    this.clock = clock;
  }

  /** A login's oldest cookie makes room for a new one, but a token must be revoked. */
  synchronized Issued issue(Account account, @Nullable String name, Duration life) {
    List<Pass> alike = of(account).filter(pass -> pass.isCookie() == (name == null)).toList();
    Map<String, Pass> next = new HashMap<>(all());
    if (alike.size() >= MOST_OF_A_LOGIN) {
      if (name != null) {
        throw Refusal.badRequest(
            "The limit on a login's tokens is " + MOST_OF_A_LOGIN + ". Revoke one first.");
      }
      next.remove(alike.getFirst().digest());
    }
    String secret = PREFIX + Logins.randomWord();
    long now = clock.millis();
    Pass pass =
        new Pass(Logins.randomWord(), digest(secret), account, name, now, now + life.toMillis());
    next.put(pass.digest(), pass);
    store(next);
    return new Issued(pass, secret);
  }

  /** The caller must still compare its account with the present one. */
  @Nullable Pass find(String secret) {
    return all().get(digest(secret)) instanceof Pass pass && !hasExpired(pass) ? pass : null;
  }

  /** The oldest first. */
  Stream<Pass> of(Account account) {
    return all().values().stream()
        .filter(pass -> pass.account().equals(account) && !hasExpired(pass))
        .sorted(Comparator.comparingLong(Pass::createdMillis));
  }

  synchronized void revoke(Pass pass) {
    Map<String, Pass> next = new HashMap<>(all());
    next.remove(pass.digest());
    store(next);
  }

  private boolean hasExpired(Pass pass) {
    return pass.expiresMillis() <= clock.millis();
  }

  private static String digest(String secret) {
    return Hashing.sha256().hashString(secret, StandardCharsets.UTF_8).toString();
  }

  private void store(Map<String, Pass> next) {
    next.values().removeIf(this::hasExpired);
    try {
      files.write(FILE, ApiJson.write(next.values()));
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(FILE, e);
    }
    byDigest = next;
  }

  private Map<String, Pass> all() {
    return byDigest instanceof Map<String, Pass> known ? known : load();
  }

  private synchronized Map<String, Pass> load() {
    try {
      if (byDigest == null) {
        Pass[] stored =
            Files.exists(files.path(FILE))
                ? ApiJson.read(files.path(FILE), Pass[].class)
                : new Pass[0];
        byDigest = Arrays.stream(stored).collect(Collectors.toMap(Pass::digest, pass -> pass));
      }
      return byDigest;
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(FILE, e);
    }
  }
}
