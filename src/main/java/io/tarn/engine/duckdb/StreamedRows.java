package io.tarn.engine.duckdb;

import io.tarn.ir.result.Rows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * A result that is read ahead, so that a short one lets go of DuckDB at once. A long one is read
 * ahead on another thread, while its reader works on the rows before.
 */
final class StreamedRows implements Rows {
  private static final int CHUNKS_AT_ONCE = 4;
  private static final int CHUNKS_BEFORE_THREAD = 4;
  private static final Executor READERS =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("tarn-reader").factory());

  private final Execution execution;
  private final List<Carrier> carriers;
  private Iterator<@Nullable Object[][]> waiting = Collections.emptyIterator();
  private @Nullable CompletableFuture<Stretch> ahead;
  private @Nullable RuntimeException failure;
  private @Nullable Object[][] chunk = {{}};
  private long stretches;
  private int row = -1;

  /** Some chunks, and what came after them. */
  private record Stretch(
      List<@Nullable Object[][]> chunks, boolean isLast, @Nullable RuntimeException failure) {}

  StreamedRows(Execution execution, List<Carrier> carriers) {
    this.execution = execution;
    this.carriers = carriers;
    ahead = CompletableFuture.completedFuture(read(1));
    advance();
  }

  private Stretch read(int most) {
    List<@Nullable Object[][]> chunks = new ArrayList<>(most);
    try {
      while (chunks.size() < most) {
        @Nullable Object[][] next = execution.fetch(carriers);
        if (next == null) {
          execution.close();
          return new Stretch(chunks, true, null);
        }
        chunks.add(next);
      }
      return new Stretch(chunks, false, null);
    } catch (RuntimeException e) {
      execution.close();
      return new Stretch(chunks, true, e);
    }
  }

  @Override
  public boolean next() {
    while (++row >= chunk[0].length) {
      if (!advance()) {
        return false;
      }
    }
    return true;
  }

  private boolean advance() {
    while (!waiting.hasNext()) {
      if (failure != null) {
        throw failure;
      }
      if (ahead == null) {
        return false;
      }
      Stretch stretch = await(ahead);
      waiting = stretch.chunks().iterator();
      failure = stretch.failure();
      ahead = stretch.isLast() ? null : readAhead();
    }
    chunk = waiting.next();
    row = -1;
    return true;
  }

  private CompletableFuture<Stretch> readAhead() {
    return ++stretches < CHUNKS_BEFORE_THREAD
        ? CompletableFuture.completedFuture(read(1))
        : CompletableFuture.supplyAsync(() -> read(CHUNKS_AT_ONCE), READERS);
  }

  private static Stretch await(CompletableFuture<Stretch> reading) {
    try {
      return reading.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof Error error ? error : new AssertionError(e);
    }
  }

  @Override
  public @Nullable Object get(int column) {
    return chunk[column][row];
  }

  @Override
  public void close() {
    ahead = null;
    waiting = Collections.emptyIterator();
    execution.close();
  }
}
