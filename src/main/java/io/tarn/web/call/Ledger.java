package io.tarn.web.call;

import com.google.common.hash.Hashing;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.server.Account;
import io.tarn.server.Logins;
import io.tarn.server.PrivateFiles;
import io.tarn.web.http.ApiJson;
import io.tarn.web.http.Refusal;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/**
 * The calls that a home keeps, and their idempotency keys. Their files are read at the first need.
 */
public final class Ledger {
  private static final Duration LIFE_OF_A_KEY = Duration.ofHours(24);
  private static final int MOST_KEYS = 50_000;
  private static final int MOST_PLAIN_CALLS = 1000;
  private static final long MOST_RESULT_BYTES = 4L << 30;
  private static final int LONGEST_SUMMARY = 1000;

  private final PrivateFiles files;
  private final InstantSource clock;
  private final Consumer<Summary> onEnd;

  /** The oldest first. */
  private final SequencedMap<String, KeptCall> byId = new LinkedHashMap<>();

  private final Map<Key, KeptCall> byKey = new HashMap<>();
  private boolean isLoaded;

  private record Key(long owner, @Nullable String key) {
    static Key of(KeptCall call) {
      return new Key(call.kept().owner(), call.kept().key());
    }
  }

  /** A call, and whether an earlier request had started it. */
  public record Started(KeptCall call, boolean isRepeat) {}

  public Ledger(PrivateFiles files, InstantSource clock, Consumer<Summary> onEnd) {
    this.files = files;
    this.clock = clock;
    this.onEnd = onEnd;
  }

  /**
   * Starts a call, unless its key has started one already.
   *
   * @param request the same text for the same request
   */
  public synchronized Started start(
      Account owner, @Nullable String key, String request, Supplier<OrderRun> preparing) {
    load();
    if (byKey.get(new Key(owner.id(), key)) instanceof KeptCall earlier && !hasLapsed(earlier)) {
      if (!earlier.kept().fingerprint().equals(fingerprint(earlier.id(), request))) {
        throw new Refusal(
            HttpStatus.SC_UNPROCESSABLE_CONTENT,
            "key_reused",
            "This idempotency key was used for another request. Choose a new one.");
      }
      return new Started(earlier, true);
    }
    sweep();
    if (key != null && byKey.size() >= MOST_KEYS) {
      throw new Refusal(
          HttpStatus.SC_TOO_MANY_REQUESTS,
          "too_many_keys",
          "The limit on idempotency keys is " + MOST_KEYS + " in a day.");
    }
    String id = Logins.randomWord();
    OrderRun execution = preparing.get();
    boolean hasBegun = false;
    try {
      KeptCall.Kept kept =
          new KeptCall.Kept(
              owner.id(),
              key,
              key == null ? "" : fingerprint(id, request),
              0,
              summary(id, execution));
      KeptCall call =
          KeptCall.start(files, kept, execution, ended -> onEnd.accept(ended.summary()));
      hasBegun = true;
      add(call);
      return new Started(call, false);
    } catch (IOException e) {
      throw unusable(e);
    } finally {
      if (!hasBegun) {
        execution.release();
      }
    }
  }

  private Summary summary(String id, OrderRun execution) {
    Order order = execution.order();
    return new Summary(
        id,
        Details.shown(order.sql().strip(), LONGEST_SUMMARY),
        Objects.requireNonNullElse(order.dialect(), execution.errand().session().dialect()).id(),
        clock.millis(),
        0,
        order.isProfiled(),
        null,
        Verdict.unfinished(Verdict.State.RUNNING));
  }

  private static String fingerprint(String id, String request) {
    return Hashing.sha256().hashString(id + request, StandardCharsets.UTF_8).toString();
  }

  public synchronized KeptCall find(Account owner, String id) {
    load();
    if (byId.get(id) instanceof KeptCall call && call.kept().owner() == owner.id()) {
      return call;
    }
    throw Refusal.notFound(
        "This login has no such call. Only the latest " + MOST_PLAIN_CALLS + " are kept.");
  }

  /** The newest first. */
  public synchronized List<Summary> latest(Account owner, long most) {
    load();
    return byId.sequencedValues().reversed().stream()
        .filter(call -> call.kept().owner() == owner.id())
        .limit(most)
        .map(KeptCall::summary)
        .toList();
  }

  private void add(KeptCall call) {
    byId.put(call.id(), call);
    if (call.kept().key() != null) {
      byKey.put(Key.of(call), call);
    }
  }

  private boolean hasLapsed(KeptCall call) {
    Summary summary = call.kept().summary();
    return call.hasEnded()
        && clock.millis() - summary.startedMillis() - summary.elapsedMs()
            > LIFE_OF_A_KEY.toMillis();
  }

  /** A call with a key is kept for as long as its key counts. */
  private void sweep() {
    int plain = 0;
    long bytes = 0;
    for (Iterator<KeptCall> calls = byId.sequencedValues().reversed().iterator();
        calls.hasNext(); ) {
      KeptCall call = calls.next();
      boolean holdsKey = call.kept().key() != null && !hasLapsed(call);
      if (!holdsKey) {
        byKey.remove(Key.of(call), call);
      }
      bytes += call.kept().bytes();
      try {
        if (call.hasEnded() && !holdsKey && ++plain >= MOST_PLAIN_CALLS) {
          call.delete();
          calls.remove();
        } else if (bytes > MOST_RESULT_BYTES && call.kept().bytes() > 0) {
          call.dropResults();
        }
      } catch (IOException e) {
        throw unusable(e);
      }
    }
  }

  private void load() {
    if (isLoaded || !Files.isDirectory(files.path(""))) {
      isLoaded = true;
      return;
    }
    List<KeptCall> found = new ArrayList<>();
    try (DirectoryStream<Path> records =
        Files.newDirectoryStream(files.path(""), "*" + KeptCall.RECORD)) {
      for (Path record : records) {
        found.add(KeptCall.recovered(files, ApiJson.read(record, KeptCall.Kept.class)));
      }
    } catch (IOException e) {
      throw unusable(e);
    }
    found.sort(Comparator.comparingLong(call -> call.kept().summary().startedMillis()));
    found.forEach(this::add);
    isLoaded = true;
  }

  private SqlException unusable(IOException problem) {
    return GeneralError.STORAGE_FAILED.error(files.path(""), problem);
  }
}
