package io.tarn.runtime;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.error.SqlException;
import io.tarn.tables.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The work that has ended but is not durable yet, and the output that waits for it. That is the
 * waiting rows of a loop's transactions, and then statements outside any transaction. It knows when
 * a commit is due, and {@link Transactions} when one is possible.
 */
final class CommitGroup {
  private static final long LONGEST_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final int MOST_EARLY_COMMITS = 10;

  private final Transaction tables;
  private final Consumer<Runnable> uninterrupted;
  private final List<Runnable> held = new ArrayList<>();

  /** The first statement since the last end of a transaction, if any is yet to be committed. */
  private @Nullable Position start;

  private long startNanos;

  /** The first statement whose rows are waiting, if it is known. */
  private @Nullable Position waitingStart;

  private long waitingSinceNanos;

  /** Whether the held output has waited for an ended transaction, rather than for statements. */
  private boolean isHeldForWaitingRows;

  private long periodStartNanos = System.nanoTime();
  private int earlyCommits;

  CommitGroup(Transaction tables, Consumer<Runnable> uninterrupted) {
    this.tables = tables;
    this.uninterrupted = uninterrupted;
  }

  /** Whether it has statements that a rollback of everything would undo. */
  boolean hasStatements() {
    return start != null || (!held.isEmpty() && !isHeldForWaitingRows);
  }

  /** Notes that its statements have been committed, undone or added to the waiting rows. */
  void forgetStatements() {
    start = null;
  }

  /** Takes in a statement, and returns whether the group is old or another connection waits. */
  boolean isDueWith(Position statement) {
    if (start == null) {
      start = statement;
      startNanos = System.nanoTime();
    }
    return isDue(startNanos, LONGEST_NANOS);
  }

  /** The same for the waiting rows, after a statement that may lie within a transaction. */
  boolean areRowsDueAfter(Position statement) {
    if (!tables.hasWaitingRows()) {
      return false;
    }
    waitingStart = Objects.requireNonNullElse(waitingStart, statement);
    return isDue(waitingSinceNanos, LONGEST_NANOS);
  }

  private boolean isDue(long sinceNanos, long longestNanos) {
    return tables.isWanted() || System.nanoTime() - sinceNanos > longestNanos;
  }

  /** Counts a commit that is not due, and returns whether there have been few of late. */
  boolean mayCommitEarly() {
    long now = System.nanoTime();
    if (now - periodStartNanos > LONGEST_NANOS) {
      periodStartNanos = now;
      earlyCommits = 0;
    }
    return earlyCommits++ < MOST_EARLY_COMMITS;
  }

  /**
   * Makes all changes so far final, and returns true, if their commit can wait. Half a group's time
   * is allowed, since a commit between transactions costs less than one within.
   */
  boolean leaveWaiting() {
    if (!tables.hasWaitingRows()) {
      waitingStart = start;
      waitingSinceNanos = start == null ? System.nanoTime() : startNanos;
    }
    boolean waits = !isDue(waitingSinceNanos, LONGEST_NANOS / 2) && tables.commitLater();
    isHeldForWaitingRows |= waits;
    return waits;
  }

  /** Commits all changes, of which none may be an open transaction's. */
  void commit() {
    commit(tables::commit);
  }

  void commitWaitingRows() {
    commit(tables::commitWaitingRows);
    if (!tables.hasChanges()) {
      forgetStatements();
    }
  }

  /** A cancel is for the running statement, so it may not cost the transactions before that. */
  private void commit(Runnable commit) {
    boolean hasWaitingRows = tables.hasWaitingRows();
    Position first = hasWaitingRows ? waitingStart : start;
    boolean isDurable = false;
    try {
      if (hasWaitingRows) {
        uninterrupted.accept(commit);
      } else {
        commit.run();
      }
      isDurable = true;
    } catch (SqlException e) {
      throw RoutineError.GROUP_COMMIT_FAILED.error(
          first == null ? "the last statement" : first, e.getMessage());
    } finally {
      if (!isDurable) {
        held.clear();
      }
    }
  }

  boolean holdsOutput() {
    return !held.isEmpty();
  }

  /** Whether output has been held for waiting rows that are durable by now. */
  boolean hasOutlastedItsRows() {
    return isHeldForWaitingRows && !tables.hasWaitingRows();
  }

  void hold(Runnable output) {
    held.add(output);
  }

  void release() {
    List<Runnable> outputs = List.copyOf(held);
    held.clear();
    isHeldForWaitingRows &= tables.hasWaitingRows();
    outputs.forEach(Runnable::run);
  }
}
