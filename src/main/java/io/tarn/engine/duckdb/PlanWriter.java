package io.tarn.engine.duckdb;

import io.tarn.engine.duckdb.Select.Clause;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a closed plan as SELECT blocks. */
final class PlanWriter {
  /** DuckDB refuses a greater LIMIT or OFFSET. */
  private static final long MOST_ROWS = (1L << 62) - 1;

  private final ExprWriter exprs;
  private final SourceWriter sources;
  private final Extents extents;
  private int aliases;

  PlanWriter(Callbacks.Lease callbacks, TextReading text, Extents extents) {
    this.extents = extents;
    exprs = new ExprWriter(this, callbacks);
    sources = new SourceWriter(this, exprs, callbacks, text);
  }

  /** A whole query, whose items are made from each column's position and SQL. */
  String query(Plan plan, BiFunction<Integer, String, String> item) {
    Select select = select(FixedPoint.of(Narrowing.of(Tallies.of(plan)), extents), Scope.NONE);
    List<Column> columns = plan.columns();
    if (new HashSet<>(columns).size() < columns.size()) {
      select = nest(select);
    }
    List<String> items = new ArrayList<>();
    for (String value : select.items(columns)) {
      items.add(item.apply(items.size(), value));
    }
    return select.sql(items);
  }

  String subquery(Plan plan, Scope outer) {
    Select select = select(plan, outer).unordered();
    return "(" + select.sql(select.items(plan.columns())) + ")";
  }

  String alias() {
    return "t_" + ++aliases;
  }

  /** Reads a source, and names its columns by position. */
  Select named(String source, List<Column> columns) {
    String alias = alias();
    String names = columns.isEmpty() ? "" : "(" + Sql.list(columns, Sql::name) + ")";
    return Select.from(source + " AS " + alias + names, alias, columns);
  }

  Select nest(Select select) {
    return select.nest(alias());
  }

  Select select(Plan plan, Scope outer) {
    return switch (plan) {
      case Plan.Values values -> sources.values(values, outer);
      case Plan.TableCall call -> sources.call(call, outer);
      case Plan.Held held -> sources.held(held);
      case Plan.DataFiles files -> sources.dataFiles(files);
      case Plan.ParquetFiles files -> ParquetFiles.read(files, alias());
      case Plan.TextFiles files -> sources.textFiles(files);

      case Plan.Filter filter -> filter(filter, outer);
      case Plan.Project project -> project(project, outer);
      case Plan.Join join -> join(join, outer);
      case Plan.Aggregate aggregate -> aggregate(aggregate, outer);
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

  /** Returns a block that has no clause after the given one, and can give these their inputs. */
  private Select open(Select select, Clause latest, List<Expr> readers) {
    boolean fits =
        !select.isPast(latest)
            && (select.computed.isEmpty()
                || readers.stream()
                    .flatMap(reader -> Contents.of(reader).exprs())
                    .noneMatch(expr -> expr instanceof Column c && select.computed.contains(c)));
    return fits ? select : nest(select);
  }

  private Select filter(Plan.Filter filter, Scope outer) {
    Select select = open(select(filter.input(), outer), Clause.WHERE, List.of(filter.condition()));
    String condition = exprs.write(Joins.keptRows(filter.condition()), outer.with(select.columns));
    // DuckDB can fail where it pushes a part of a condition through correlated grouping sets.
    boolean staysWhole =
        filter.input() instanceof Plan.Aggregate groups && !groups.groupingSets().isEmpty();
    select.conditions.add(staysWhole ? "COALESCE(" + condition + ", FALSE)" : condition);
    select.last = Clause.WHERE;
    return select;
  }

  private Select project(Plan.Project project, Scope outer) {
    List<Expr> readers = new ArrayList<>();
    for (Computed output : project.outputs()) {
      if (!output.column().equals(output.value())) {
        readers.add(output.value());
      }
    }
    Select input = select(project.input(), outer);
    // What is computed beside a LIMIT is computed for the rows that it drops too; and a block with
    // no GROUP BY clause needs its aggregates to stay one row.
    boolean merges =
        input.last != Clause.GROUP && (readers.isEmpty() || input.last != Clause.LIMIT);
    Select select = open(input, merges ? Clause.LIMIT : Clause.WHERE, readers);
    Scope scope = outer.with(select.columns);
    Set<Column> wasComputed = select.computed;
    select.columns = new LinkedHashMap<>();
    select.computed = new HashSet<>();
    for (Computed output : project.outputs()) {
      select.columns.put(output.column(), exprs.write(output.value(), scope));
      if (!(output.value() instanceof Column source
          && scope.columns().containsKey(source)
          && !wasComputed.contains(source))) {
        select.computed.add(output.column());
      }
    }
    return select;
  }

  private Select join(Plan.Join join, Scope outer) {
    if (Joins.restated(join) instanceof Plan equal) {
      return select(equal, outer);
    }
    Select left = select(join.left(), outer).unordered();
    left = left.isBare() ? left : nest(left);
    Select right = select(join.right(), join.lateral() ? outer.with(left.columns) : outer);
    if (!right.unordered().isBare() || right.isJoin || join.lateral()) {
      right = nest(right);
    }
    String condition = exprs.write(join.condition(), outer.with(left.columns).with(right.columns));
    left.from +=
        " "
            + join.kind()
            + (join.lateral() ? " JOIN LATERAL " : " JOIN ")
            + right.from
            + " ON "
            + condition;
    left.isJoin = true;
    left.order = List.of();
    if (join.kind() != Plan.JoinKind.SEMI && join.kind() != Plan.JoinKind.ANTI) {
      left.columns.putAll(right.columns);
    }
    return left;
  }

  private Select aggregate(Plan.Aggregate aggregate, Scope outer) {
    if (aggregate.keys().isEmpty() && aggregate.aggregates().isEmpty()) {
      return sources.oneRow(Math.max(1, aggregate.groupingSets().size()));
    }
    if (Groupings.restated(aggregate) instanceof Plan equal) {
      return select(equal, outer);
    }
    List<Expr> readers = new ArrayList<>(aggregate.keys());
    aggregate.aggregates().forEach(call -> readers.add(call.value()));
    Select input = select(aggregate.input(), outer);
    boolean keepsOrder =
        aggregate.aggregates().stream()
            .anyMatch(call -> AggregateWriter.followsInput((Expr.Aggregate) call.value()));
    Select select = open(keepsOrder ? input : input.unordered(), Clause.WHERE, readers);
    if (!aggregate.groupingSets().isEmpty()) {
      // Two keys may be names for one input, and a set may hold only one of them.
      select = nest(select);
    }
    Map<Column, String> borrowed = outerInputs(readers, select, outer);
    if (!borrowed.isEmpty()) {
      borrowed.forEach(select::compute);
      select = nest(select);
    }
    Scope scope = outer.with(select.columns);
    select.grouping = grouping(aggregate, scope);
    select.columns = new LinkedHashMap<>();
    select.computed = new HashSet<>();
    for (Column key : aggregate.keys()) {
      select.columns.put(key, scope.sqlOf(key));
    }
    for (Computed call : aggregate.aggregates()) {
      select.compute(
          call.column(), exprs.aggregate((Expr.Aggregate) call.value(), select.order, scope));
    }
    select.order = List.of();
    select.last = Clause.GROUP;
    return select;
  }

  /** DuckDB would take an aggregate of an outer query's columns to be that query's own. */
  private static Map<Column, String> outerInputs(List<Expr> readers, Select select, Scope outer) {
    Map<Column, String> borrowed = new LinkedHashMap<>();
    if (outer.outer() != null) {
      for (Expr reader : readers) {
        for (Column column : Contents.of(reader).freeColumns()) {
          if (!select.columns.containsKey(column)) {
            borrowed.put(column, outer.sqlOf(column));
          }
        }
      }
    }
    return borrowed;
  }

  private static String grouping(Plan.Aggregate aggregate, Scope scope) {
    if (!aggregate.groupingSets().isEmpty()) {
      return " GROUP BY GROUPING SETS ("
          + Sql.list(aggregate.groupingSets(), set -> "(" + Sql.list(set, scope::sqlOf) + ")")
          + ")";
    }
    return aggregate.keys().isEmpty()
        ? ""
        : " GROUP BY " + Sql.list(aggregate.keys(), scope::sqlOf);
  }

  private Select window(Plan.Window window, Scope outer) {
    List<Expr> readers = window.functions().stream().map(Computed::value).toList();
    boolean keepsOrder =
        readers.stream().allMatch(function -> ((Expr.Window) function).order().isEmpty());
    Select input = select(window.input(), outer);
    Select select = open(keepsOrder ? input : input.unordered(), Clause.WHERE, readers);
    Scope scope = outer.with(select.columns);
    for (Computed function : window.functions()) {
      select.compute(
          function.column(),
          new AggregateWriter(exprs, select.order).window((Expr.Window) function.value(), scope));
    }
    select.order = keepsOrder ? select.order : List.of();
    select.last = Clause.WINDOW;
    return select;
  }

  private Select sort(Plan.Sort sort, Scope outer) {
    List<Expr> readers = sort.keys().stream().map(SortKey::value).toList();
    Select input = select(sort.input(), outer).unordered();
    Select select = open(input, input.last == Clause.GROUP ? Clause.WHERE : Clause.WINDOW, readers);
    select.order = exprs.keys(sort.keys(), outer.with(select.columns));
    return select;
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

  private String bound(String keyword, @Nullable Expr bound, Scope outer) {
    return switch (bound) {
      case null -> "";
      case Expr.Constant(Long rows, _) -> keyword + Math.min(rows, MOST_ROWS);
      default -> keyword + "least(" + exprs.write(bound, outer) + ", " + MOST_ROWS + ")";
    };
  }

  /** DuckDB's LIMIT cannot refer to an outer query, but a condition on the row's number can. */
  private Select numberedLimit(Plan.Limit limit, Select input, Scope outer) {
    Column number = Column.fresh("", Type.Int.INT64);
    input.compute(number, "row_number() OVER (" + ExprWriter.orderBy(input.order) + ")");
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

  private String union(List<Plan> inputs, Scope outer) {
    return ExprWriter.balanced(
        inputs.stream().map(input -> subquery(input, outer)).toList(), " UNION ALL ");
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
            + Sql.list(recursive.columns(), Sql::name)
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
            Sql.list(recursive.keys(), Sql::name), rows, Sql.list(recursive.columns(), Sql::name));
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
