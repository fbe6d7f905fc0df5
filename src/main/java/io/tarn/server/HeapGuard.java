package io.tarn.server;

import com.sun.management.ThreadMXBean;
import io.tarn.ir.error.ServerError;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Ends the session that is filling the Java heap, before the heap is full and any thread may fail.
 * The JVM cannot tell whose the live objects are, so it takes the running request that has
 * allocated most.
 */
final class HeapGuard {
  private static final double FULLEST = 0.9;

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** Of the heap's pools, only the one for lasting objects takes a threshold. */
  private final List<MemoryPoolMXBean> lasting =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
          .toList();

  /** What each running request's thread had allocated when the request was first seen. */
  private final Map<Stay.Work, Long> allocatedBefore = new HashMap<>();

  /** Called often, by one thread. */
  void check(Iterable<Stay> stays) {
    Map<Stay.Work, Stay> running = new HashMap<>();
    boolean isLettingGo = false;
    for (Stay stay : stays) {
      isLettingGo |= stay.ending() != null && stay.hasSession();
      if (stay.work() instanceof Stay.Work work && stay.ending() == null) {
        running.put(work, stay);
        allocatedBefore.computeIfAbsent(work, this::allocated);
      }
    }
    allocatedBefore.keySet().retainAll(running.keySet());
    if (!running.isEmpty() && !isLettingGo && isFull()) {
      running.entrySet().stream()
          .max(
              Comparator.comparingLong(each ->
                  allocated(each.getKey()) - allocatedBefore.getOrDefault(each.getKey(), 0L)))
          .map(Map.Entry::getValue)
          .ifPresent(stay -> {
            stay.log("is ended, since the heap is nearly full");
            stay.end(ServerError.HEAP_FULL);
          });
    }
  }

  private long allocated(Stay.Work work) {
    return threads.getThreadAllocatedBytes(work.thread().threadId());
  }

  /**
   * The last collection may have run before a session let go, so a full heap is collected once
   * more.
   */
  private boolean isFull() {
    if (fullness() < FULLEST) {
      return false;
    }
    System.gc();
    return fullness() >= FULLEST;
  }

  private double fullness() {
    return lasting.stream()
        .map(MemoryPoolMXBean::getCollectionUsage)
        .filter(Objects::nonNull)
        .mapToDouble(usage -> (double) usage.getUsed() / usage.getMax())
        .max()
        .orElse(0);
  }
}
