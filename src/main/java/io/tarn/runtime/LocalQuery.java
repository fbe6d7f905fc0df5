package io.tarn.runtime;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Table;
import io.tarn.runtime.memory.Fit;
import io.tarn.runtime.memory.MemoryQuery;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a query in the JVM when that is faster: a call of the engine costs a thousand look-ups. */
final class LocalQuery {
  private static final int RUNS_BEFORE_REPEATING = 4;
  private static final int LONGEST_PAUSE = 1024;

  private final Plan written;
  private final List<Table> partitioned;
  private List<List<Table>> leaves = List.of();
  private long leavesStamp = -1;
  private Plan plan;
  private Fit fit;
  private final boolean isVolatile;

  /** Null while it runs, since a function that it calls may run the same statement. */
  private @Nullable MemoryQuery idle;

  private long runs;
  private long pausedUntil;
  private int pause;

  LocalQuery(Plan plan) {
    Contents contents = Contents.of(plan);
    this.written = plan;
    this.partitioned =
        contents
            .plans()
            .flatMap(node -> node instanceof Plan.Scan scan ? Stream.of(scan.table()) : Stream.of())
            .filter(Table::isPartitioned)
            .toList();
    this.plan = plan;
    this.fit = Fit.of(plan);
    this.isVolatile = fit.when() != Fit.When.NEVER && contents.isVolatile();
  }

  boolean readsTables() {
    return fit.readsTables();
  }

  /** The rows, or null if only the engine can give them. */
  @Nullable List<@Nullable Object[]> rows(Frame frame) {
    Connection connection = frame.connection();
    // A statement may be bound anew for each run, as dynamic SQL and SELECT INTO are.
    runs = runs == 0 ? Math.max(1, frame.runsOfStatement()) : runs + 1;
    boolean repeats = runs >= connection.fastPaths().runsBefore(RUNS_BEFORE_REPEATING, 0);
    if (fit.when() == Fit.When.NEVER
        || (fit.when() == Fit.When.ONCE_REPEATED && !repeats)
        || runs < pausedUntil
        || (!partitioned.isEmpty() && !(repeats && findsLeaves(connection)))) {
      return null;
    }
    if (isVolatile) {
      connection.outcome().usedVolatile();
    }
    MemoryQuery query =
        idle != null && idle.repeats() == repeats && !(idle.restsOnSizes() && isDoubled())
            ? idle
            : new MemoryQuery(plan, fit, repeats, frame);
    idle = null;
    try {
      List<@Nullable Object[]> rows = query.rows(frame);
      pause /= 2;
      return rows;
    } catch (MemoryQuery.TooLarge _) {
      pause = Math.min(2 * pause + 1, LONGEST_PAUSE);
      pausedUntil = runs + pause;
      return null;
    } catch (SqlException e) {
      if (e.isAboutValue() && query.mayErrNeedlessly()) {
        return null;
      }
      throw e;
    } finally {
      idle = runs < pausedUntil && query.restsOnSizes() ? null : query;
    }
  }

  /** Tables grow and shrink, so joins are ordered anew, ever more rarely. */
  private boolean isDoubled() {
    return Long.bitCount(runs) == 1;
  }

  /** Reads the present partitions in the place of their tables, and returns whether that fits. */
  private boolean findsLeaves(Connection connection) {
    if (leavesStamp != connection.stamp()) {
      leavesStamp = connection.stamp();
      List<List<Table>> present = partitioned.stream().map(connection.catalog()::leaves).toList();
      if (!present.equals(leaves)) {
        leaves = present;
        plan = PartitionScans.expand(written, connection.catalog());
        fit = Fit.of(plan);
        idle = null;
      }
    }
    return fit.when() != Fit.When.NEVER;
  }
}
