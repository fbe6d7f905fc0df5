package io.tarn.tables;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.catalog.Metastore;
import io.tarn.ir.error.SqlException;
import io.tarn.tables.iceberg.Collector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs the collector in the background, and at the end of a process that lived too briefly. */
final class Housekeeping implements AutoCloseable {
  /** How long other engines' queries can go on reading a file after its snapshot is given up. */
  private static final Duration GRACE = Duration.ofHours(1);

  private static final Duration INTERVAL = Duration.ofMinutes(5);
  private static final String LAST_PASS = "collector: last pass";

  private final Metastore metastore;
  private final Collector collector;
  private final CountDownLatch closed = new CountDownLatch(1);
  private @Nullable Thread thread;

  Housekeeping(Metastore metastore, Collector collector) {
    this.metastore = metastore;
    this.collector = collector;
  }

  /** A process that only reads leaves nothing to collect, and never calls this. */
  synchronized void start() {
    if (thread == null) {
      thread = Thread.ofPlatform().daemon().name("tarn-collector").start(this::run);
    }
  }

  private void run() {
    try {
      while (!closed.await(INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
        pass();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void pass() {
    try {
      metastore.settings().put(LAST_PASS, System.currentTimeMillis());
      collector.collect(GRACE);
    } catch (IOException | UncheckedIOException | SqlException e) {
      // Nothing is lost but space, and a later pass visits every table again.
      System.getLogger(Housekeeping.class.getName())
          .log(System.Logger.Level.WARNING, "Unused files were not collected: " + e.getMessage());
    }
  }

  @Override
  public synchronized void close() {
    closed.countDown();
    if (thread == null) {
      return;
    }
    Uninterruptibles.joinUninterruptibly(thread);
    long now = System.currentTimeMillis();
    long lastPass = metastore.settings().number(LAST_PASS, 0);
    if (lastPass == 0) {
      metastore.settings().put(LAST_PASS, now);
    } else if (now - lastPass > INTERVAL.toMillis()) {
      pass();
    }
  }
}
