package io.tarn.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/** Shows on a terminal, after the first second, that work is going on and how far it is. */
final class Progress {
  private static final long FIRST_MILLIS = 1000;
  private static final long LATER_MILLIS = 200;
  private static final int BAR_WIDTH = 30;

  private Progress() {}

  /** Does some work; {@code fraction} is negative while it is unknown how much is done. */
  static <T> T during(Screen screen, String activity, DoubleSupplier fraction, Supplier<T> work) {
    if (!screen.showsStatus()) {
      return work.get();
    }
    CountDownLatch done = new CountDownLatch(1);
    Thread painter =
        Thread.ofPlatform().daemon().start(() -> paint(screen, activity, fraction, done));
    try {
      return work.get();
    } finally {
      done.countDown();
      Uninterruptibles.joinUninterruptibly(painter);
    }
  }

  private static void paint(
      Screen screen, String activity, DoubleSupplier fraction, CountDownLatch done) {
    long start = System.nanoTime();
    try {
      for (long wait = FIRST_MILLIS;
          !done.await(wait, TimeUnit.MILLISECONDS);
          wait = LATER_MILLIS) {
        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
        screen.showStatus(activity + " " + seconds + " s" + bar(fraction.getAsDouble()));
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      screen.eraseStatus();
    }
  }

  private static String bar(double fraction) {
    if (!(fraction > 0)) {
      return "";
    }
    double done = Math.min(fraction, 1);
    int filled = (int) (done * BAR_WIDTH);
    return " ["
        + "#".repeat(filled)
        + " ".repeat(BAR_WIDTH - filled)
        + "] "
        + (int) (done * 100)
        + "%";
  }
}
