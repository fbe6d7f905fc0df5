package io.tarn.engine.duckdb;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import java.time.Duration;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * All statements share the engine's memory, and the one that finds it spent need not be the one
 * that spent it. So a statement that fails beside other sessions' waits its turn, and runs again
 * once they have let go.
 */
final class MemoryQueue {
  private static final Duration PAUSE = Duration.ofMillis(50);

  /** What holds the memory may itself be waiting, for one of this session's locks. */
  private static final Duration LONGEST_AT_FRONT = Duration.ofMinutes(1);

  /**
   * A failure that leaves the memory free was the statement's own doing, unless the greedy one
   * failed at the same moment. That is believed once.
   */
  private static final int OWN_FAILURES = 2;

  /** What the other tags count is put out to disk when room is needed. */
  private static final String IS_CROWDED =
      """
      SELECT 4 * sum(memory_usage_bytes) > parse_formatted_bytes(current_setting('memory_limit'))
      FROM duckdb_memory() WHERE tag NOT IN ('IN_MEMORY_TABLE', 'BASE_TABLE') AND tag NOT LIKE '%CACHE'
      """;

  private final AtomicInteger open = new AtomicInteger();
  private final Queue<Execution> waiting = new ConcurrentLinkedQueue<>();

  /** When two sessions last had statements open together. */
  private volatile long lastShared = System.nanoTime();

  /** Notes a new statement, which is among its session's running ones. */
  void opened(Set<Execution> running) {
    if (open.incrementAndGet() > running.size()) {
      lastShared = System.nanoTime();
    }
  }

  void closed() {
    open.decrementAndGet();
  }

  /**
   * Runs a statement that has no effect if it fails.
   *
   * @param own opens another statement of the same session
   */
  <T> T run(Supplier<T> statement, Supplier<Execution> own) {
    for (int ownFailures = 0; ; ) {
      long start = System.nanoTime();
      try {
        return statement.get();
      } catch (SqlException e) {
        if (e.condition() != GeneralError.OUT_OF_MEMORY
            || lastShared - start < 0
            || (isCrowded(own) ? !awaitTurn(own) : ++ownFailures == OWN_FAILURES)) {
          throw e;
        }
      }
    }
  }

  /** Returns false if the memory is not given back in time. */
  private boolean awaitTurn(Supplier<Execution> own) {
    // As a statement, the place in the queue hears of a cancel.
    try (Execution place = own.get()) {
      waiting.add(place);
      try {
        while (!place.equals(waiting.peek())) {
          pause(place);
        }
        long deadline = System.nanoTime() + LONGEST_AT_FRONT.toNanos();
        // The first pause lets the statement before this one take what it needs.
        do {
          pause(place);
          if (System.nanoTime() - deadline > 0) {
            return false;
          }
        } while (isCrowded(own));
        return true;
      } finally {
        waiting.remove(place);
      }
    }
  }

  private static void pause(Execution place) {
    Uninterruptibles.sleepUninterruptibly(PAUSE);
    place.checkCancelled();
  }

  private static boolean isCrowded(Supplier<Execution> own) {
    try (Execution execution = own.get()) {
      return Boolean.TRUE.equals(execution.report(IS_CROWDED).getFirst().getFirst());
    } catch (SqlException e) {
      if (e.condition() != GeneralError.OUT_OF_MEMORY) {
        throw e;
      }
      return true;
    }
  }
}
