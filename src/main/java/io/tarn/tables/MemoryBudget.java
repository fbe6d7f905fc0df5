package io.tarn.tables;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The share of the Java heap that rows may take, over all connections. Buffers reserve theirs, and
 * copies that can be read again give way to them and to each other, the least recently used first.
 */
public final class MemoryBudget {
  private static final int BYTES_PER_VALUE = 32;

  private final long limit;
  private final Set<RowCache> caches = Collections.newSetFromMap(new WeakHashMap<>());
  private long reserved;

  /** Orders the uses of caches. Threads may lose ticks, which only blurs that order. */
  private long clock;

  public MemoryBudget(long limit) {
    this.limit = limit;
  }

  /** The rest is for garbage, plans and the results that are on their way to clients. */
  public static MemoryBudget ofHeap() {
    return new MemoryBudget(Runtime.getRuntime().maxMemory() * 2 / 5);
  }

  /** Roughly what rows take, apart from long text. */
  static long estimate(long rows, int width) {
    return rows * (width + 1) * BYTES_PER_VALUE;
  }

  /** Roughly what a row takes. */
  public static long estimate(@Nullable Object[] row) {
    long bytes = estimate(1, row.length);
    for (Object value : row) {
      if (value instanceof String text) {
        bytes += BYTES_PER_VALUE + text.length();
      } else if (value instanceof byte[] binary) {
        bytes += binary.length;
      } else if (value instanceof List<?> parts) {
        bytes += estimate(1, parts.size());
      }
    }
    return bytes;
  }

  /** The most that one buffer or one table's copy may take, so that others have room too. */
  public long largestShare() {
    return limit * 2 / 3;
  }

  /** Returns false if there is no room, even without the caches. */
  public synchronized boolean reserve(long bytes) {
    boolean fits = makeRoom(bytes);
    reserved += fits ? bytes : 0;
    return fits;
  }

  public synchronized void release(long bytes) {
    reserved -= bytes;
  }

  /** Whether so much more could be kept. */
  synchronized boolean couldKeep(long bytes) {
    return bytes <= Math.min(largestShare(), limit - reserved);
  }

  /** Fills a cache, if there is room. */
  synchronized void keep(RowCache cache, ResidentRows rows) {
    cache.clear();
    if (makeRoom(rows.byteCount())) {
      cache.set(rows, tick());
      caches.add(cache);
    }
  }

  long tick() {
    return ++clock;
  }

  /** What is reserved or kept now, with the indexes. */
  synchronized long spent() {
    return reserved + caches.stream().mapToLong(RowCache::byteCount).sum();
  }

  private boolean makeRoom(long bytes) {
    if (reserved + bytes > limit) {
      return false;
    }
    long excess = spent() + bytes - limit;
    if (excess > 0) {
      // A copy of the times is sorted, since other threads go on using the caches.
      List<Map.Entry<RowCache, Long>> byAge = new ArrayList<>();
      caches.forEach(cache -> byAge.add(Map.entry(cache, cache.lastUse())));
      byAge.sort(Map.Entry.comparingByValue());
      for (int i = 0; i < byAge.size() && excess > 0; i++) {
        RowCache oldest = byAge.get(i).getKey();
        excess -= oldest.byteCount();
        oldest.clear();
        caches.remove(oldest);
      }
    }
    return true;
  }
}
