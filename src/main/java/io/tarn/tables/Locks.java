package io.tarn.tables;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.TableError;
import io.tarn.ir.program.NamedLock;
import io.tarn.ir.session.LockEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The locks of all transactions. Waiters are served in order, so that a stream of short
 * transactions cannot starve one, and the request that would close a cycle of waits fails.
 */
final class Locks {
  /** One transaction's side of the locks. */
  final class Owner {
    private final int connectionId;

    /** The modes of each held lock, as bits. Only the owner's thread changes it. */
    private final Map<Object, Integer> held = new HashMap<>();

    /** How often each name is locked for the transaction, and for the connection. */
    private final Multiset<Object> names = HashMultiset.create();

    private final Multiset<Object> lastingNames = HashMultiset.create();

    /** The transaction's names in the order of their taking, so that a savepoint is a count. */
    private final List<String> taken = new ArrayList<>();

    private @Nullable Request waiting;
    private volatile boolean isWanted;

    /** While this one has anything to do, its owner waits for it. */
    private @Nullable Owner branch;

    private Owner(int connectionId) {
      this.connectionId = connectionId;
    }

    Owner branch() {
      synchronized (Locks.this) {
        branch = new Owner(connectionId);
        return branch;
      }
    }

    boolean holds(Object key, LockMode mode) {
      return mode.isCoveredBy(held.getOrDefault(key, 0));
    }

    boolean holdsAny() {
      return !held.isEmpty()
          && (held.size() > lastingNames.elementSet().size() || !names.isEmpty());
    }

    boolean isWanted() {
      return isWanted;
    }

    /** Returns false if the time ran out; a negative time never does. */
    boolean acquire(Object key, LockMode mode, long timeoutMillis) {
      return Locks.this.acquire(new Request(this, key, mode), timeoutMillis);
    }

    boolean acquireName(String name, LockMode mode, boolean lasting, long timeoutMillis) {
      if (!holds(name, mode) && !acquire(name, mode, timeoutMillis)) {
        return false;
      }
      if (!lasting) {
        taken.add(name);
      }
      return (lasting ? lastingNames : names).add(name);
    }

    int takenNames() {
      return taken.size();
    }

    void releaseNamesAfter(int count) {
      while (taken.size() > count) {
        releaseName(taken.removeLast(), false);
      }
    }

    boolean releaseName(String name, boolean lasting) {
      boolean wasHeld = (lasting ? lastingNames : names).remove(name);
      if (wasHeld && !names.contains(name) && !lastingNames.contains(name)) {
        release(this, Set.of(name));
      }
      return wasHeld;
    }

    void releaseLastingNames() {
      List.copyOf(lastingNames).forEach(name -> releaseName((String) name, true));
    }

    NamedLock.@Nullable Mode modeOfName(String name, boolean lasting) {
      return (lasting ? lastingNames : names).contains(name)
          ? List.of(NamedLock.Mode.values()).reversed().stream()
              .filter(mode -> holds(name, LockMode.of(mode)))
              .findFirst()
              .orElseThrow()
          : null;
    }

    boolean couldAcquire(Object key, LockMode mode) {
      synchronized (Locks.this) {
        return holds(key, mode)
            || !locks.containsKey(key)
            || blockers(new Request(this, key, mode)).isEmpty();
      }
    }

    List<LockEntry> ofEveryone() {
      return entries();
    }

    /** Releases what ends with the transaction. */
    void releaseAll() {
      if (holdsAny()) {
        names.clear();
        taken.clear();
        release(this, Set.copyOf(Sets.difference(held.keySet(), lastingNames.elementSet())));
      }
    }

    /** Gives each lock on an object fewer modes, or releases it for none. */
    void narrow(BiFunction<Object, Integer, Integer> modes) {
      synchronized (Locks.this) {
        held.replaceAll((key, now) ->
            names.contains(key) || lastingNames.contains(key) ? now : modes.apply(key, now));
        release(this, Set.copyOf(Maps.filterValues(held, now -> now == 0).keySet()));
      }
    }

    void close() {
      names.clear();
      taken.clear();
      lastingNames.clear();
      release(this, Set.copyOf(held.keySet()));
    }

    void cancel() {
      synchronized (Locks.this) {
        for (Owner each = this; each != null; each = each.branch) {
          each.waiting = null;
        }
        Locks.this.notifyAll();
      }
    }
  }

  private record Request(Owner owner, Object key, LockMode mode) {}

  private static final class Lock {
    final List<Owner> holders = new ArrayList<>();
    final List<Request> queue = new ArrayList<>();
  }

  private final Map<Object, Lock> locks = new HashMap<>();

  Owner newOwner(int connectionId) {
    return new Owner(connectionId);
  }

  private synchronized boolean acquire(Request request, long timeoutMillis) {
    Owner owner = request.owner();
    Lock lock = locks.computeIfAbsent(request.key(), _ -> new Lock());
    // A holder that wants more goes first, since those in the queue may be waiting for it.
    lock.queue.add(lock.holders.contains(owner) ? 0 : lock.queue.size(), request);
    owner.waiting = request;
    try {
      if (!await(request, timeoutMillis)) {
        return false;
      }
      if (!lock.holders.contains(owner)) {
        lock.holders.add(owner);
      }
      owner.held.merge(request.key(), request.mode().bit(), (a, b) -> a | b);
      owner.isWanted |= lock.queue.size() > 1;
      return true;
    } finally {
      owner.waiting = null;
      lock.queue.remove(request);
      forgetIfIdle(request.key(), lock);
      notifyAll();
    }
  }

  private boolean await(Request request, long timeoutMillis) {
    long start = System.nanoTime();
    for (List<Owner> blockers = blockers(request);
        !blockers.isEmpty();
        blockers = blockers(request)) {
      long left =
          timeoutMillis < 0
              ? Long.MAX_VALUE
              : timeoutMillis - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      blockers.forEach(blocker -> blocker.isWanted = true);
      if (left <= 0) {
        return false;
      }
      if (leadsTo(blockers, request.owner(), new HashSet<>())) {
        throw TableError.DEADLOCK.error(request.owner().connectionId).withState(51);
      }
      try {
        wait(left);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw GeneralError.CANCELLED.error();
      }
      if (request.owner().waiting == null) {
        throw GeneralError.CANCELLED.error();
      }
    }
    return true;
  }

  private List<Owner> blockers(Request request) {
    Lock lock = Objects.requireNonNull(locks.get(request.key()));
    List<Owner> blockers = new ArrayList<>();
    for (Owner holder : lock.holders) {
      if (holder != request.owner()
          && request.mode().conflictsWith(holder.held.getOrDefault(request.key(), 0))) {
        blockers.add(holder);
      }
    }
    for (Request earlier : lock.queue) {
      if (earlier.owner() == request.owner()) {
        break;
      }
      if (request.mode().conflictsWith(earlier.mode().bit())) {
        blockers.add(earlier.owner());
      }
    }
    return blockers;
  }

  private synchronized List<LockEntry> entries() {
    List<LockEntry> entries = new ArrayList<>();
    locks.forEach((key, lock) -> {
      for (Owner holder : lock.holders) {
        LockMode mode = LockMode.strongest(holder.held.getOrDefault(key, 0));
        entries.add(new LockEntry(holder.connectionId, key, mode.shown(), List.of()));
      }
      for (Request request : lock.queue) {
        List<Integer> blockers =
            blockers(request).stream().map(owner -> owner.connectionId).distinct().toList();
        entries.add(
            new LockEntry(request.owner().connectionId, key, request.mode().shown(), blockers));
      }
    });
    return entries;
  }

  private boolean leadsTo(List<Owner> owners, Owner target, Set<Owner> seen) {
    for (Owner owner : owners) {
      Request request = owner.waiting;
      if (owner == target
          || (owner.branch != null && leadsTo(List.of(owner.branch), target, seen))
          || (request != null && seen.add(owner) && leadsTo(blockers(request), target, seen))) {
        return true;
      }
    }
    return false;
  }

  private synchronized void release(Owner owner, Set<Object> keys) {
    for (Object key : keys) {
      Lock lock = Objects.requireNonNull(locks.get(key));
      lock.holders.remove(owner);
      forgetIfIdle(key, lock);
    }
    owner.held.keySet().removeAll(keys);
    owner.isWanted &= owner.holdsAny();
    notifyAll();
  }

  private void forgetIfIdle(Object key, Lock lock) {
    if (lock.holders.isEmpty() && lock.queue.isEmpty()) {
      locks.remove(key);
    }
  }
}
