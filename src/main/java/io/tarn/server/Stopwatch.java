package io.tarn.server;

import java.time.Duration;

/** How long something has been going on. One thread starts and stops it while another reads it. */
final class Stopwatch {
  private static final long STOPPED = Long.MIN_VALUE;

  private volatile long startNanos = STOPPED;

  void start() {
    startNanos = System.nanoTime();
  }

  void stop() {
    startNanos = STOPPED;
  }

  boolean isRunning() {
    return startNanos != STOPPED;
  }

  /** Nothing exceeds a limit of zero. */
  boolean exceeds(Duration limit) {
    long start = startNanos;
    return start != STOPPED && !limit.isZero() && System.nanoTime() - start > limit.toNanos();
  }
}
