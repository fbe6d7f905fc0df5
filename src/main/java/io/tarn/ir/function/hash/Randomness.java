package io.tarn.ir.function.hash;

import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.session.SessionState;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Random numbers, bytes and identifiers. */
public final class Randomness {
  private static final String STATE_KEY = "random";
  private static final AtomicLong LAST_SEQUENTIAL = new AtomicLong();

  /** Version 1 counts tenths of microseconds from the start of the Gregorian calendar. */
  private static final long TICKS_BEFORE_1970 = 0x01B2_1DD2_1381_4000L;

  public static final ScalarFunction FRACTION =
      ScalarFunction.of("random", _ -> ThreadLocalRandom.current().nextDouble())
          .asVolatile()
          .duckDb("random()");

  /** The first number that SQL Server draws after this seed. */
  public static final ScalarFunction SEEDED =
      ScalarFunction.of("seeded_random", a -> Generator.of((Long) a[0]).next().value());

  public static final ScalarFunction IDENTIFIER =
      ScalarFunction.of("random_uuid", _ -> UUID.randomUUID()).asVolatile().duckDb("uuidv4()");

  /** Each is greater than the last in SQL Server's order, which compares the last groups first. */
  public static final ScalarFunction SEQUENTIAL_IDENTIFIER =
      ScalarFunction.of("sequential_uuid", _ -> sequential()).asVolatile();

  /** An identifier of version 1, with a random multicast address in the place of the machine's. */
  public static final ScalarFunction TIMED_IDENTIFIER =
      ScalarFunction.of("timed_uuid", _ -> timed()).asVolatile();

  /** (count); NULL unless it is from 1 to 8000. */
  public static final ScalarFunction BYTES =
      ScalarFunction.of("random_bytes", a -> bytes((Long) a[0])).asVolatile();

  /** L'Ecuyer's combined generator of 1988, which is SQL Server's. */
  private record Generator(long first, long second) {
    static Generator of(long seed) {
      long first = Math.abs(seed);
      return new Generator(first == 0 || first > 2_147_483_562 ? 12_345 : first, 67_890);
    }

    Generator next() {
      return new Generator(first * 40_014 % 2_147_483_563, second * 40_692 % 2_147_483_399);
    }

    double value() {
      return (first > second ? first - second : first - second + 2_147_483_562) * 4.656613e-10;
    }
  }

  /**
   * One place in a statement that draws a number. It equals no other, so that each draws its own.
   */
  private static final class Draw implements SessionFunction.SessionBody {
    @Override
    public @Nullable Object apply(SessionState session, @Nullable Object[] seed) {
      if (seed.length > 0 && seed[0] == null) {
        return null;
      }
      Generator last =
          seed.length > 0 && seed[0] instanceof Long given
              ? Generator.of(given)
              : session.context().get(STATE_KEY) instanceof Generator kept
                  ? kept
                  : Generator.of(ThreadLocalRandom.current().nextInt());
      session.context().put(STATE_KEY, last.next());
      return last.next().value();
    }
  }

  private Randomness() {}

  /** Draws the connection's next number, once for a statement, after the seed if one is given. */
  public static SessionFunction draw() {
    return SessionFunction.of("rand", new Draw());
  }

  private static UUID timed() {
    long ticks = TICKS_BEFORE_1970 + 10 * ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    return new UUID(
        ticks << 32 | (ticks >>> 16 & 0xFFFF_0000L) | 0x1000 | ticks >>> 48,
        UUID.randomUUID().getLeastSignificantBits() | 1L << 40);
  }

  private static UUID sequential() {
    long count =
        LAST_SEQUENTIAL.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis() << 16));
    return new UUID(ThreadLocalRandom.current().nextLong(), Long.rotateRight(count, 16));
  }

  /** Null unless the count is from 1 to 8000. */
  public static byte @Nullable [] bytes(long count) {
    if (count < 1 || count > 8000) {
      return null;
    }
    byte[] bytes = new byte[(int) count];
    new SecureRandom().nextBytes(bytes);
    return bytes;
  }
}
