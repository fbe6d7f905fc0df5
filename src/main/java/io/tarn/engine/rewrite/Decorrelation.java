package io.tarn.engine.rewrite;

import io.tarn.engine.sql.Windows;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.arithmetic.Arithmetic;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Computes a correlated query once for all the distinct values of the outer columns that it reads,
 * which are its domain. Those values become columns of each of its nodes, and it is then joined to
 * the outer rows on them. This follows Neumann and Kemper, "Unnesting Arbitrary Queries".
 */
public final class Decorrelation {
  /** The outer columns that the query reads. */
  private final List<Column> outer;

  /** Rows that hold at least all their values. */
  private final Plan source;

  private final Plan query;

  /**
   * A node's rows for every value of the domain.
   *
   * @param keys the columns that hold the value
   * @param order that of the rows of one value, over columns
   */
  private record Bound(Plan plan, List<Column> keys, List<SortKey> order) {
    Bound with(Plan above) {
      return new Bound(above, keys, order);
    }
  }

  private Decorrelation(List<Column> outer, Plan source, Plan query) {
    this.outer = outer;
    this.source = source;
    this.query = query;
  }

  /** Null if the outer rows could differ when they are computed again for the domain. */
  static @Nullable Decorrelation of(Plan rows, Plan query) {
    Set<Column> free = Contents.of(query).freeColumns();
    List<Column> outer = rows.columns().stream().filter(free::contains).distinct().toList();
    Plan source = Domains.stable(rows, outer);
    return source == null || Contents.of(query).plans().anyMatch(part -> cannotBind(part, outer))
        ? null
        : new Decorrelation(outer, source, query);
  }

  private static boolean cannotBind(Plan part, List<Column> outer) {
    boolean isHard =
        part instanceof Plan.Recursive
            || part instanceof Plan.TableCall
            || (part instanceof Plan.Aggregate groups && groups.groupingSets().contains(List.of()));
    return isHard && !Collections.disjoint(Contents.of(part).freeColumns(), outer);
  }

  /** An equal plan with no lateral join at its top; null if there is none. */
  static @Nullable Plan of(Plan.Join lateral) {
    boolean isInner = lateral.kind() == Plan.JoinKind.INNER;
    if ((isInner || lateral.condition().equals(Expr.TRUE))
        && grafted(lateral.left(), lateral.right(), isInner) instanceof Plan rows) {
      return Plan.select(
          lateral.condition().equals(Expr.TRUE) ? rows : new Plan.Filter(rows, lateral.condition()),
          lateral.columns());
    }
    Decorrelation joined = of(lateral.left(), lateral.right());
    if (joined == null) {
      return null;
    }
    Bound right = joined.bind(lateral.right());
    Expr condition = new Expr.And(List.of(same(joined.outer, right.keys()), lateral.condition()));
    return Plan.select(
        new Plan.Join(lateral.kind(), lateral.left(), right.plan(), condition, false),
        lateral.columns());
  }

  /** A query that reads no table is computed from each row itself. */
  private static @Nullable Plan grafted(Plan rows, Plan query, boolean mayDropRows) {
    return switch (query) {
      case Plan.Project(Plan input, var outputs)
          when grafted(rows, input, mayDropRows) instanceof Plan below ->
          Plan.extend(
              below,
              outputs.stream().filter(each -> !below.columns().contains(each.column())).toList());
      case Plan.Filter(Plan input, Expr condition)
          when mayDropRows && grafted(rows, input, true) instanceof Plan below ->
          new Plan.Filter(below, condition);
      case Plan.Expand(Plan input, var arrays, var ordinal)
          when mayDropRows && grafted(rows, input, true) instanceof Plan below ->
          new Plan.Expand(below, arrays, ordinal);
      default -> query.equals(Plan.ONE_ROW) ? rows : null;
    };
  }

  /**
   * Adds the value of a query of at most one row to the outer rows, and keeps their order.
   *
   * @param finish is applied to the side that is joined to them
   */
  Plan value(Plan rows, Column value, UnaryOperator<Plan> finish) {
    Bound bound = bind(query);
    List<Computed> outputs =
        new ArrayList<>(List.of(new Computed(value, query.columns().getFirst())));
    bound.keys().forEach(key -> outputs.add(Computed.fresh("", key)));
    Plan right = finish.apply(new Plan.Project(bound.plan(), outputs));
    Expr condition = same(outer, right.columns().subList(1, outputs.size()));
    if (!isSorted(rows)) {
      return new Plan.Join(Plan.JoinKind.LEFT, rows, right, condition, false);
    }
    Computed place = rowNumber(List.of(), List.of());
    return new Plan.Sort(
        new Plan.Join(
            Plan.JoinKind.LEFT, new Plan.Window(rows, List.of(place)), right, condition, false),
        List.of(new SortKey(place.column(), false, false)));
  }

  private static boolean isSorted(Plan rows) {
    return switch (rows) {
      case Plan.Sort _, Plan.TableCall _ -> true;
      case Plan.Project project -> isSorted(project.input());
      case Plan.Filter filter -> isSorted(filter.input());
      case Plan.Limit limit -> isSorted(limit.input());
      case Plan.Expand expand -> isSorted(expand.input());
      default -> false;
    };
  }

  private static Computed rowNumber(List<Column> partition, List<SortKey> order) {
    return Computed.fresh(
        "",
        new Expr.Window(
            Expr.Aggregate.of(AggregateFunction.ROW_NUMBER, Type.Int.INT64),
            List.copyOf(partition),
            order,
            null));
  }

  /** A limit on each partition of its input, as a condition on the rows' numbers. */
  public static Plan numbered(Plan.Limit limit, List<Column> partition, List<SortKey> order) {
    Computed number = rowNumber(partition, order);
    Expr skipped = limit.offset() == null ? Expr.bigint(0) : limit.offset();
    List<Expr> conditions =
        new ArrayList<>(List.of(new Expr.Compare(Comparison.GREATER, number.column(), skipped)));
    if (limit.count() != null) {
      Expr rank =
          limit.offset() == null
              ? number.column()
              : Arithmetic.SUBTRACT.call(Type.Int.INT64, number.column(), skipped);
      conditions.add(new Expr.Compare(Comparison.LESS_OR_EQUAL, rank, limit.count()));
    }
    return Plan.select(
        new Plan.Filter(new Plan.Window(limit.input(), List.of(number)), Expr.and(conditions)),
        limit.columns());
  }

  private static Expr same(List<Column> left, List<Column> right) {
    return Expr.and(
        IntStream.range(0, left.size())
            .<Expr>mapToObj(
                i -> new Expr.Compare(Comparison.NOT_DISTINCT, left.get(i), right.get(i)))
            .toList());
  }

  private Bound domain() {
    List<Computed> copies = outer.stream().map(column -> Computed.fresh("", column)).toList();
    List<Column> keys = Computed.columnsOf(copies);
    return new Bound(
        keys.isEmpty()
            ? Plan.ONE_ROW
            : new Plan.Aggregate(new Plan.Project(source, copies), keys, List.of(), List.of()),
        keys,
        List.of());
  }

  private Rewriter reading(Bound bound) {
    Map<Column, Column> keys = new HashMap<>();
    for (int i = 0; i < outer.size(); i++) {
      keys.put(outer.get(i), bound.keys().get(i));
    }
    return Rewriter.substituting(keys);
  }

  private boolean isCorrelated(Plan plan) {
    return !Collections.disjoint(Contents.of(plan).freeColumns(), outer);
  }

  private Bound bind(Plan plan) {
    if (!isCorrelated(plan) && !isSorted(plan)) {
      return crossed(plan);
    }
    return switch (plan) {
      case Plan.Filter(Plan input, Expr condition) -> {
        Bound rows = bind(input);
        yield rows.with(new Plan.Filter(rows.plan(), reading(rows).expr(condition)));
      }
      case Plan.Project(Plan input, var outputs) -> {
        Bound rows = bind(input);
        Set<Computed> all = new LinkedHashSet<>(reading(rows).computed(outputs));
        all.addAll(Computed.passing(rows.keys()));
        rows.order().forEach(key -> all.add(new Computed((Column) key.value(), key.value())));
        yield rows.with(new Plan.Project(rows.plan(), List.copyOf(all)));
      }
      case Plan.Sort sort -> sort(sort);
      case Plan.Limit limit -> {
        Bound rows = bind(limit.input());
        yield rows.with(
            numbered(
                new Plan.Limit(rows.plan(), limit.offset(), limit.count()),
                rows.keys(),
                rows.order()));
      }
      case Plan.Expand(Plan input, var arrays, var ordinal) -> {
        Bound rows = bind(input);
        Column place = ordinal == null ? Column.fresh("", Type.Int.INT64) : ordinal;
        yield new Bound(
            new Plan.Expand(rows.plan(), reading(rows).computed(arrays), place),
            rows.keys(),
            Stream.concat(rows.order().stream(), Stream.of(new SortKey(place, false, false)))
                .toList());
      }
      case Plan.Window window -> window(window);
      case Plan.Aggregate groups -> aggregate(groups);
      case Plan.Join join -> join(join);
      case Plan.UnionAll union -> union(union);
      default -> crossed(plan);
    };
  }

  private Bound crossed(Plan plan) {
    Bound domain = domain();
    return new Bound(
        plan.equals(Plan.ONE_ROW)
            ? domain.plan()
            : new Plan.Join(Plan.JoinKind.INNER, plan, domain.plan(), Expr.TRUE, false),
        domain.keys(),
        plan instanceof Plan.TableCall(_, var bounds, var columns)
                && bounds.size() == 3
                && bounds.get(2) instanceof Expr.Constant(Long step, _)
            ? List.of(new SortKey(columns.getFirst(), step < 0, false))
            : List.of());
  }

  private Bound sort(Plan.Sort sort) {
    Bound rows = bind(sort.input());
    List<Computed> values = new ArrayList<>();
    List<SortKey> order = new ArrayList<>();
    for (SortKey key : reading(rows).keys(sort.keys())) {
      values.add(Computed.fresh("", key.value()));
      order.add(new SortKey(values.getLast().column(), key.descending(), key.nullsFirst()));
    }
    return new Bound(Plan.extend(rows.plan(), values), rows.keys(), order);
  }

  private Bound window(Plan.Window window) {
    Bound rows = bind(window.input());
    List<Computed> calls = new ArrayList<>();
    for (Computed each : reading(rows).computed(window.functions())) {
      Expr.Window call = (Expr.Window) each.value();
      Expr.Window following = rows.order().isEmpty() ? null : Windows.inOrderOfArrival(call);
      calls.add(
          new Computed(
              each.column(),
              new Expr.Window(
                  call.call(),
                  Stream.<Expr>concat(rows.keys().stream(), call.partition().stream()).toList(),
                  following == null ? call.order() : rows.order(),
                  following == null ? call.frame() : following.frame())));
    }
    return rows.with(new Plan.Window(rows.plan(), calls));
  }

  private Bound aggregate(Plan.Aggregate groups) {
    Bound rows = bind(groups.input());
    UnaryOperator<List<Column>> keyed =
        keys -> Stream.concat(rows.keys().stream(), keys.stream()).toList();
    boolean isTotal = groups.keys().isEmpty();
    List<Computed> calls = new ArrayList<>();
    List<Computed> totals = new ArrayList<>();
    for (Computed each : reading(rows).computed(groups.aggregates())) {
      Expr.Aggregate call = (Expr.Aggregate) each.value();
      Column column = isTotal ? each.column().copy() : each.column();
      calls.add(
          new Computed(
              column,
              Windows.followsInput(call)
                  ? new Expr.Aggregate(
                      call.function(),
                      call.arguments(),
                      false,
                      rows.order(),
                      call.filter(),
                      call.type())
                  : call));
      boolean counts =
          call.function() == AggregateFunction.COUNT
              || call.function() == AggregateFunction.COUNT_ROWS;
      Expr zero =
          new Expr.Constant(
              call.type() instanceof Type.Int ? (Object) 0L : BigDecimal.ZERO, call.type());
      totals.add(
          new Computed(
              each.column(),
              counts ? new Expr.Coalesce(List.of(column, zero), call.type()) : column));
    }
    Plan grouped =
        new Plan.Aggregate(
            rows.plan(),
            keyed.apply(groups.keys()),
            groups.groupingSets().stream().map(keyed).toList(),
            calls);
    if (!isTotal) {
      return new Bound(grouped, rows.keys(), List.of());
    }
    // A value with no rows still has its total.
    Bound domain = domain();
    return domain.with(
        Plan.extend(
            new Plan.Join(
                Plan.JoinKind.LEFT,
                domain.plan(),
                grouped,
                same(domain.keys(), rows.keys()),
                false),
            totals));
  }

  private Bound join(Plan.Join join) {
    Plan.JoinKind kind = join.kind();
    boolean keepsRight = kind == Plan.JoinKind.RIGHT || kind == Plan.JoinKind.FULL;
    Bound left = bind(join.left());
    if (!keepsRight && (join.lateral() || !isCorrelated(join.right()))) {
      Rewriter reading = reading(left);
      return new Bound(
          new Plan.Join(
              kind,
              left.plan(),
              reading.plan(join.right()),
              reading.expr(join.condition()),
              join.lateral()),
          left.keys(),
          List.of());
    }
    Bound right = bind(join.right());
    Expr condition =
        new Expr.And(
            List.of(same(left.keys(), right.keys()), reading(left).expr(join.condition())));
    Plan both = new Plan.Join(kind, left.plan(), right.plan(), condition, false);
    if (!keepsRight) {
      return new Bound(both, left.keys(), List.of());
    }
    List<Computed> keys =
        IntStream.range(0, outer.size())
            .mapToObj(i ->
                Computed.fresh(
                    "",
                    new Expr.Coalesce(
                        List.of(left.keys().get(i), right.keys().get(i)), outer.get(i).type())))
            .toList();
    return new Bound(Plan.extend(both, keys), Computed.columnsOf(keys), List.of());
  }

  private Bound union(Plan.UnionAll union) {
    List<Column> keys = outer.stream().map(Column::copy).toList();
    List<Plan> inputs = new ArrayList<>();
    for (Plan input : union.inputs()) {
      Bound rows = bind(input);
      inputs.add(
          Plan.select(
              rows.plan(), Stream.concat(input.columns().stream(), rows.keys().stream()).toList()));
    }
    return new Bound(
        new Plan.UnionAll(Stream.concat(union.columns().stream(), keys.stream()).toList(), inputs),
        keys,
        List.of());
  }
}
