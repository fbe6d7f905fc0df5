package io.tarn.tables;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.engine.Engine;
import io.tarn.engine.EngineConnection;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.schema.Table;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites, in the background, the files whose deleted rows slow queries down. A table's turn comes
 * once it is quiet, and has been read often enough to pay for the rewriting.
 */
final class Compactor implements AutoCloseable {
  private static final Duration QUIET = Duration.ofSeconds(1);
  private static final Duration INTERVAL = Duration.ofMillis(200);

  /** Each query that had to leave deleted rows out pays for rewriting this much. */
  private static final long BYTES_FOR_A_READ = 64 << 20;

  /** After a table is rewritten it rests this many times as long as that took. */
  private static final int REST = 10;

  private final Warehouse warehouse;
  private final Map<Long, Debt> debts = new ConcurrentHashMap<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private @Nullable Engine engine;
  private @Nullable Thread thread;
  private volatile @Nullable EngineConnection running;

  /** Threads may lose counts, which only delays a rewrite. */
  private static final class Debt {
    int reads;
    @Nullable TableVersion seen;
    long notBeforeNanos = System.nanoTime();
  }

  Compactor(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  synchronized void use(Engine rewriter) {
    engine = rewriter;
  }

  /** Notes that the engine reads a table which has delete files. */
  void noteRead(long table) {
    debts.computeIfAbsent(table, _ -> new Debt()).reads++;
    start();
  }

  private synchronized void start() {
    if (thread == null && engine instanceof Engine rewriter && closed.getCount() > 0) {
      thread = Thread.ofPlatform().daemon().name("tarn-compactor").start(() -> run(rewriter));
    }
  }

  private void run(Engine rewriter) {
    while (!Uninterruptibles.awaitUninterruptibly(closed, INTERVAL)) {
      debts.forEach((table, debt) -> consider(rewriter, table, debt));
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void consider(Engine rewriter, long table, Debt debt) {
    TableVersion version = warehouse.edition().tables().get(table);
    long now = System.nanoTime();
    if (version == null) {
      debts.remove(table);
    } else if (version != debt.seen) {
      debt.seen = version;
      debt.notBeforeNanos = now + Math.max(debt.notBeforeNanos - now, QUIET.toNanos());
    } else if (debt.reads > 0 && now - debt.notBeforeNanos >= 0 && closed.getCount() > 0) {
      if (rewrite(rewriter, table, debt.reads * BYTES_FOR_A_READ)) {
        debt.reads = 0;
      }
      debt.notBeforeNanos = System.nanoTime() + REST * (System.nanoTime() - now);
    }
  }

  /** Returns false if there is work that has not been paid for, or that must be tried again. */
  boolean rewrite(Engine rewriter, long table, long mostBytes) {
    try (EngineConnection queries = rewriter.connect();
        WarehouseTransaction transaction = warehouse.connectItself(queries)) {
      running = queries;
      return !(transaction.catalog().byId(table) instanceof Table definition)
          || transaction.compact(definition, mostBytes);
    } catch (SqlException e) {
      // The table is as it was, and a later read asks again.
      if (closed.getCount() > 0) {
        System.getLogger(Compactor.class.getName())
            .log(System.Logger.Level.WARNING, "A table was not compacted: " + e.getMessage());
      }
      return true;
    } finally {
      running = null;
    }
  }

  @Override
  public void close() {
    closed.countDown();
    Thread started;
    synchronized (this) {
      started = thread;
    }
    while (started != null && started.isAlive()) {
      if (running instanceof EngineConnection queries) {
        queries.cancel();
      }
      Uninterruptibles.joinUninterruptibly(started, Duration.ofMillis(20));
    }
  }
}
