package io.tarn.runtime;

import io.tarn.ir.error.GeneralError;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Whether the running request must stop. An engine forgets a cancel that comes just before its
 * statement starts, and so does a wait for a lock, so they are told again until the request
 * answers.
 */
final class Cancellation {
  private static final long REPEAT_MILLIS = 50;
  private static final long LONGEST_SLEEP_MILLIS = 20;

  private final Runnable interruption;
  private volatile boolean asked;
  private boolean listens;
  private boolean spares;

  Cancellation(Runnable interruption) {
    this.interruption = interruption;
  }

  boolean isAsked() {
    return asked;
  }

  void poll() {
    if (asked) {
      throw GeneralError.CANCELLED.error();
    }
  }

  /** Sleeps, and throws if the request is cancelled meanwhile. */
  void pause(long milliseconds) {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(milliseconds);
    for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
      poll();
      LockSupport.parkNanos(Math.min(left, TimeUnit.MILLISECONDS.toNanos(LONGEST_SLEEP_MILLIS)));
    }
  }

  /** Any thread may call this. */
  synchronized void ask() {
    boolean isNew = !asked;
    asked = true;
    interrupt();
    if (isNew) {
      repeatLater();
    }
  }

  private void repeatLater() {
    if (listens) {
      var _ =
          ForkJoinPool.commonPool().schedule(this::repeat, REPEAT_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private synchronized void repeat() {
    if (asked && listens) {
      interrupt();
      repeatLater();
    }
  }

  private void interrupt() {
    if (!spares) {
      interruption.run();
    }
  }

  /** Does some work to its end. A cancel that comes meanwhile takes effect after it. */
  void sparing(Runnable work) {
    spare(true);
    try {
      work.run();
    } finally {
      spare(false);
    }
  }

  private synchronized void spare(boolean begins) {
    spares = begins;
  }

  /** Forgets a cancel, which was meant for an earlier statement. */
  synchronized void forget() {
    asked = false;
  }

  /** Says whether a batch is running. What follows one, such as a commit, is left in peace. */
  synchronized void listen(boolean running) {
    listens = running;
    if (asked) {
      repeatLater();
    }
  }
}
