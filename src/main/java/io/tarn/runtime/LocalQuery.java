package io.tarn.runtime;

import io.tarn.ir.error.DataError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Plan;
import io.tarn.runtime.memory.Fit;
import io.tarn.runtime.memory.MemoryQuery;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a query in the JVM when that is faster: a call of the engine costs a thousand look-ups. */
final class LocalQuery {
  private static final int RUNS_BEFORE_REPEATING = 4;
  private static final int LONGEST_PAUSE = 1024;

  private final Plan plan;
  private final Fit fit;
  private final boolean isVolatile;

  /** Null while it runs, since a function that it calls may run the same statement. */
  private @Nullable MemoryQuery idle;

  private long runs;
  private long pausedUntil;
  private int pause;

  LocalQuery(Plan plan) {
    this.plan = plan;
    this.fit = Fit.of(plan);
    this.isVolatile = fit.when() != Fit.When.NEVER && Contents.of(plan).isVolatile();
  }

  boolean readsTables() {
    return fit.readsTables();
  }

  /** The rows, or null if only the engine can give them. */
  @Nullable List<@Nullable Object[]> rows(Frame frame) {
    Connection connection = frame.connection();
    boolean repeats = ++runs >= connection.fastPaths().runsBefore(RUNS_BEFORE_REPEATING, 0);
    if (fit.when() == Fit.When.NEVER
        || (fit.when() == Fit.When.ONCE_REPEATED && !repeats)
        || runs < pausedUntil) {
      return null;
    }
    if (isVolatile) {
      connection.outcome().usedVolatile();
    }
    MemoryQuery query =
        idle != null && idle.repeats() == repeats ? idle : new MemoryQuery(plan, fit, repeats);
    idle = null;
    try {
      return query.rows(frame);
    } catch (MemoryQuery.TooLarge _) {
      pause = Math.min(2 * pause + 1, LONGEST_PAUSE);
      pausedUntil = runs + pause;
      return null;
    } catch (SqlException e) {
      if (e.condition() instanceof DataError && query.mayErrNeedlessly()) {
        return null;
      }
      throw e;
    } finally {
      idle = query;
    }
  }
}
