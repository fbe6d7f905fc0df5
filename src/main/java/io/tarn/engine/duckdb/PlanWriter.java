package io.tarn.engine.duckdb;

import io.tarn.engine.rewrite.FixedPoint;
import io.tarn.engine.rewrite.Narrowing;
import io.tarn.engine.rewrite.Tallies;
import io.tarn.engine.sql.BlockWriter;
import io.tarn.engine.sql.Scope;
import io.tarn.engine.sql.Select;
import io.tarn.engine.sql.Select.Clause;
import io.tarn.engine.sql.SqlText;
import io.tarn.engine.sql.TermWriter;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a closed plan in DuckDB's SQL. */
final class PlanWriter extends BlockWriter {
  /** DuckDB refuses a greater LIMIT or OFFSET. */
  private static final long MOST_ROWS = (1L << 62) - 1;

  private final ExprWriter exprs;
  private final SourceWriter sources;
  private final Extents extents;
  private final TableFiles tables;

  PlanWriter(Callbacks.Lease callbacks, TextReading text, Extents extents, TableFiles tables) {
    this.tables = tables;
    this.extents = extents;
    exprs = new ExprWriter(this, callbacks);
    sources = new SourceWriter(this, exprs, callbacks, text);
  }

  /** A whole query, whose items are made from each column's position and SQL. */
  String query(Plan plan, BiFunction<Integer, String, String> item) {
    Plan lean = FixedPoint.of(Narrowing.of(Tallies.of(plan)), extents::of);
    return query(select(lean, Scope.NONE), plan.columns(), item);
  }

  @Override
  protected TermWriter terms() {
    return exprs;
  }

  @Override
  public Select select(Plan plan, Scope outer) {
    return switch (plan) {
      case Plan.Values values -> sources.values(values, outer);
      case Plan.TableCall call -> sources.call(call, outer);
      case Plan.Held held -> sources.held(held);
      case Plan.DataFiles files -> tables.read(files, this);
      case Plan.ParquetFiles files -> ParquetFiles.read(files, alias());
      case Plan.TextFiles files -> sources.textFiles(files);

      case Plan.Filter filter -> filter(filter, outer);
      case Plan.Project project -> project(project, outer);
      case Plan.Join join ->
          Joins.restated(join) instanceof Plan equal
              ? select(equal, outer)
              : join(join, join.kind().name(), outer);
      case Plan.Aggregate aggregate -> groups(aggregate, outer);
      case Plan.Window window -> window(window, outer);
      case Plan.Expand expand -> new ExpandWriter(this, exprs).write(expand, outer);
      case Plan.Sort sort -> sort(sort, outer);
      case Plan.Limit limit -> limit(limit, outer);
      case Plan.UnionAll(var columns, var inputs) -> named(union(inputs, outer), columns);
      case Plan.Recursive recursive -> recursive(recursive, outer);
      case Plan.PreviousRows(long id, var columns) -> named("r_" + id, columns);
      case Plan.Open _ -> throw new IllegalArgumentException("not closed: " + plan.getClass());
    };
  }

  private Select filter(Plan.Filter filter, Scope outer) {
    // DuckDB can fail where it pushes a part of a condition through correlated grouping sets.
    boolean staysWhole =
        filter.input() instanceof Plan.Aggregate groups && !groups.groupingSets().isEmpty();
    return filter(
        filter.input(),
        filter.condition(),
        scope -> {
          String condition = exprs.write(Joins.keptRows(filter.condition()), scope);
          return staysWhole ? "COALESCE(" + condition + ", FALSE)" : condition;
        },
        outer);
  }

  private Select groups(Plan.Aggregate aggregate, Scope outer) {
    if (aggregate.keys().isEmpty() && aggregate.aggregates().isEmpty()) {
      return sources.oneRow(Math.max(1, aggregate.groupingSets().size()));
    }
    return Groupings.restated(aggregate) instanceof Plan equal
        ? select(equal, outer)
        : aggregate(aggregate, outer);
  }

  private Select limit(Plan.Limit limit, Scope outer) {
    Select input = select(limit.input(), outer);
    if (limit.count() == null && limit.offset() == null) {
      return input;
    }
    if (isCorrelated(limit.count()) || isCorrelated(limit.offset())) {
      return numberedLimit(limit, nest(input), outer);
    }
    Select select = open(input, Clause.WINDOW, List.of());
    select.limit =
        bound(" LIMIT ", limit.count(), outer) + bound(" OFFSET ", limit.offset(), outer);
    select.last = Clause.LIMIT;
    return select;
  }

  private static boolean isCorrelated(@Nullable Expr bound) {
    return bound != null && !Contents.of(bound).freeColumns().isEmpty();
  }

  /** DuckDB's LIMIT cannot refer to an outer query, but a condition on the row's number can. */
  private Select numberedLimit(Plan.Limit limit, Select input, Scope outer) {
    Column number = Column.fresh("", Type.Int.INT64);
    input.compute(number, exprs.window(ROW_NUMBER, input.order, outer));
    Select select = nest(input);
    String skipped = limit.offset() == null ? "0" : exprs.write(limit.offset(), outer);
    String rank = select.columns.remove(number) + " - " + skipped;
    select.conditions.add(rank + " > 0");
    if (limit.count() != null) {
      select.conditions.add(rank + " <= " + exprs.write(limit.count(), outer));
    }
    select.last = Clause.WHERE;
    return select;
  }

  private String bound(String keyword, @Nullable Expr bound, Scope outer) {
    return switch (bound) {
      case null -> "";
      case Expr.Constant(Long rows, _) -> keyword + Math.min(rows, MOST_ROWS);
      default -> keyword + "least(" + exprs.write(bound, outer) + ", " + MOST_ROWS + ")";
    };
  }

  private Select recursive(Plan.Recursive recursive, Scope outer) {
    String name = "r_" + recursive.id();
    String anchor = subquery(recursive.anchor(), outer);
    String step = subquery(recursive.step(), outer);
    boolean byKeys = !recursive.uncompared().isEmpty();
    if (byKeys) {
      anchor = onePerKey(recursive, anchor);
      step = onePerKey(recursive, step) + unseen(recursive, name);
    }
    return named(
        "(WITH RECURSIVE "
            + name
            + "("
            + SqlText.list(recursive.columns(), Sql::name)
            + ") AS ("
            + anchor
            + (recursive.distinct() && !byKeys ? " UNION " : " UNION ALL ")
            + step
            + ") SELECT * FROM "
            + name
            + ")",
        recursive.columns());
  }

  private static String onePerKey(Plan.Recursive recursive, String rows) {
    return "SELECT DISTINCT ON (%s) * FROM (%s) AS turn(%s)"
        .formatted(
            SqlText.list(recursive.keys(), Sql::name),
            rows,
            SqlText.list(recursive.columns(), Sql::name));
  }

  /** USING KEY would do the same, but gives no row until the last, so LIMIT could not end it. */
  private static String unseen(Plan.Recursive recursive, String name) {
    return " ANTI JOIN recurring."
        + name
        + " AS seen ON "
        + recursive.keys().stream()
            .map(key -> "turn." + Sql.name(key) + " IS NOT DISTINCT FROM seen." + Sql.name(key))
            .collect(Collectors.joining(" AND "));
  }
}
