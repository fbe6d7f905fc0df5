package io.tarn.pgwire;

import io.tarn.server.Visit;
import java.security.SecureRandom;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The secrets with which clients cancel their requests from a second connection. */
final class CancelKeys {
  private final SecureRandom random = new SecureRandom();
  private final Map<Long, Visit> visits = new ConcurrentHashMap<>();

  /** It works until it is closed. */
  final class Key implements AutoCloseable {
    /** The session's id, and then the secret. */
    private final long value;

    private Key(long value) {
      this.value = value;
    }

    long value() {
      return value;
    }

    @Override
    public void close() {
      visits.remove(value);
    }
  }

  Key issue(int sessionId, Visit visit) {
    long value = (long) sessionId << Integer.SIZE | Integer.toUnsignedLong(random.nextInt());
    visits.put(value, visit);
    return new Key(value);
  }

  void cancel(long key) {
    if (visits.get(key) instanceof Visit visit) {
      visit.cancel();
    }
  }
}
