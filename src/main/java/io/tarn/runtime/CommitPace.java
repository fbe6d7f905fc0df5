package io.tarn.runtime;

import io.tarn.ir.session.FastPaths;
import java.util.concurrent.TimeUnit;

/** Tells when a request ends one short transaction after another, as a loop does. */
final class CommitPace {
  private static final int COMMITS_BEFORE_WAITING = 8;
  private static final long LONGEST_TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private long commits;
  private long turnStart;

  /** Counts a commit, and returns whether it is one of such a run. */
  boolean isQuick(FastPaths paths) {
    commits = commits > 0 && System.nanoTime() - turnStart < LONGEST_TURN_NANOS ? commits + 1 : 1;
    return commits > paths.runsBefore(COMMITS_BEFORE_WAITING, 0);
  }

  /** A commit's own time is not that of a turn. */
  void startTurn() {
    turnStart = System.nanoTime();
  }

  void reset() {
    commits = 0;
  }
}
