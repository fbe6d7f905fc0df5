package io.tarn.runtime;

import com.google.common.collect.MapMaker;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.result.Rows;
import io.tarn.ir.schema.Table;
import io.tarn.ir.type.Type;
import io.tarn.tables.StatementScope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A query that is ready to run: in the JVM if its rows are at hand, and otherwise on the engine.
 */
public final class Queries {
  private static final Map<Expr, Queries> SUBQUERIES = new MapMaker().weakKeys().makeMap();

  private final Plan plan;
  private final List<Column> columns;
  private final LocalQuery local;

  private final @Nullable CallChain chain;

  public Queries(Plan plan) {
    boolean acts = CallOrder.acts(plan);
    this.plan = acts ? CallOrder.of(plan) : plan;
    this.columns = this.plan.columns();
    this.local = new LocalQuery(this.plan);

    this.chain = acts ? CallChain.at(this.plan) : null;
  }

  public Plan plan() {
    return plan;
  }

  public List<Column> columns() {
    return columns;
  }

  /** The rows, if they can be had without the engine. */
  public @Nullable List<@Nullable Object[]> local(Frame frame) {
    frame.connection().transactions().triggerReads().note(frame.connection(), plan);
    List<@Nullable Object[]> rows = local.rows(frame);
    if (rows != null && local.readsTables()) {
      frame.connection().selection().noteAtHand(frame);
    }
    return rows == null && chain != null ? chain.rows(frame) : rows;
  }

  /** Starts the query. The caller holds a statement's scope for as long as it reads. */
  public Rows open(Frame frame) {
    List<@Nullable Object[]> rows = local(frame);
    if (rows != null) {
      return Rows.of(rows);
    }
    PlanCloser closer = new PlanCloser(frame);
    try {
      Plan closed = closer.plan(plan);
      // The engine works ahead on its own threads, so calls back into the connection must end
      // before it is used again.
      return frame
          .connection()
          .engine()
          .query(closer.callsBack() ? closer.hold(closed) : closed)
          .closing(closer::close);
    } catch (RuntimeException e) {
      closer.close();
      throw e;
    }
  }

  public List<@Nullable Object[]> list(Frame frame) {
    try (Rows rows = open(frame)) {
      return toList(rows, columns.size());
    }
  }

  public static List<@Nullable Object[]> toList(Rows rows, int width) {
    List<@Nullable Object[]> list = new ArrayList<>();
    while (rows.next()) {
      list.add(rows.row(width));
    }
    return list;
  }

  static long rowsIn(Frame frame, Table table) {
    Plan counting =
        new Plan.Aggregate(
            Plan.Scan.ofStored(table), List.of(), List.of(), List.of(Computed.rowCount()));
    return (Long)
        Objects.requireNonNull(scalar(frame, new Expr.Subquery(counting, Type.Int.INT64)));
  }

  /** The value of a subquery, or of a test of one, in procedural code. */
  static @Nullable Object scalar(Frame frame, Expr subquery) {
    List<@Nullable Object[]> rows;
    try (StatementScope _ = frame.connection().tables().beginStatement()) {
      rows = SUBQUERIES.computeIfAbsent(subquery, Queries::answering).list(frame);
    }
    return switch (subquery) {
      case Expr.Exists _ -> !rows.isEmpty();
      case Expr.AnyRow _ -> rows.isEmpty() ? Expr.FALSE.value() : rows.getFirst()[0];
      default -> {
        if (rows.size() > 1) {
          throw QueryError.MANY_ROWS.error();
        }
        yield rows.isEmpty() ? null : rows.getFirst()[0];
      }
    };
  }

  private static Queries answering(Expr subquery) {
    return new Queries(
        switch (subquery) {
          case Expr.Subquery(Plan query, _) -> new Plan.Limit(query, null, Expr.bigint(2));
          case Expr.Exists(Plan query) -> new Plan.Limit(query, null, Expr.bigint(1));
          case Expr.AnyRow(Comparison operator, Expr value, Plan query) ->
              bestMatch(
                  Computed.fresh("", new Expr.Compare(operator, value, query.columns().getFirst())),
                  query);
          default -> throw new IllegalArgumentException("not a subquery: " + subquery);
        });
  }

  /** Gives a row whose test is true if there is one, else one whose test is unknown, else none. */
  private static Plan bestMatch(Computed test, Plan query) {
    Plan tests =
        new Plan.Filter(
            new Plan.Project(query, List.of(test)),
            new Expr.Compare(Comparison.DISTINCT, test.column(), Expr.FALSE));
    return new Plan.Limit(
        new Plan.Sort(tests, List.of(new SortKey(test.column(), false, false))),
        null,
        Expr.bigint(1));
  }
}
