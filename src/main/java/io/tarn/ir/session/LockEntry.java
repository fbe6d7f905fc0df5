package io.tarn.ir.session;

import java.util.List;

/**
 * A lock that a connection holds or waits for.
 *
 * @param key an object's id as a Long, a name that programs agree on as a String, or anything else
 *     for a lock that users do not see
 * @param blockers the connections for which it waits; empty once it is held
 */
public record LockEntry(int connection, Object key, Purpose purpose, List<Integer> blockers) {
  /** What its holder may do. */
  public enum Purpose {
    SHARE,
    APPEND,
    EXCLUSIVE
  }
}
