package io.tarn.server;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Locale;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Slows the guessing of passwords, for all doors together. It counts for each address and name, so
 * nobody can lock a login out from elsewhere. A right password waits as long as a wrong one would,
 * or the wait itself would be the answer.
 */
final class Throttle {
  private static final int FREE_FAILURES = 10;

  /** Those who wait hold connections that others need. */
  private static final int MOST_WAITING = 4;

  private static final int MOST_REMEMBERED = 100_000;

  /** One machine may have all the addresses of an IPv6 network. */
  private static final int NETWORK_BYTES = 8;

  private final long nanosPerFailure;
  private final LongSupplier nanos;

  /** When each one's failures will all have been forgiven. */
  private final Cache<HashCode, Long> forgiven =
      CacheBuilder.newBuilder().maximumSize(MOST_REMEMBERED).build();

  Throttle(Duration perFailure, LongSupplier nanos) {
    this.nanosPerFailure = perFailure.toNanos();
    this.nanos = nanos;
  }

  /** How long an attempt's outcome must be withheld; null if it must not be told at all. */
  synchronized @Nullable Duration delay(InetAddress client, String name, boolean hasFailed) {
    byte[] address = client.getAddress();
    HashCode key =
        Hashing.sha256()
            .newHasher()
            .putBytes(address, 0, Math.min(address.length, NETWORK_BYTES))
            .putUnencodedChars(name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT))
            .hash();
    long now = nanos.getAsLong();
    long owed = forgiven.getIfPresent(key) instanceof Long end ? Math.max(0, end - now) : 0;
    long wait = Math.max(0, owed - (FREE_FAILURES - 1) * nanosPerFailure);
    if (wait > MOST_WAITING * nanosPerFailure) {
      return null;
    } else if (hasFailed) {
      forgiven.put(key, now + owed + nanosPerFailure);
    }
    return Duration.ofNanos(wait);
  }
}
