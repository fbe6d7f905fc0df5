package io.tarn.runtime.memory;

import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.function.array.Elements;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.plan.SortKey;
import io.tarn.tables.ResidentTable;
import io.tarn.tables.RowKey;
import io.tarn.tables.RowOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads conditions as ways to find a table's rows through its indexes. */
final class Searches {
  private static final Object WHOLE_TABLE = List.of();

  /** Visits at least the rows that meet a condition, in any order and perhaps twice. */
  @FunctionalInterface
  interface Search {
    /**
     * Returns false if the present values allow any row, or the visitor has had enough.
     *
     * @param group the value of the key that the wanted rows share
     */
    boolean visit(ResidentTable rows, Object group, ResidentTable.Visitor visitor);
  }

  private final MemoryQuery query;
  private final Registers registers;
  private final Plan.Scan scan;
  private final RowKey noKey;

  Searches(MemoryQuery query, Plan.Scan scan) {
    this.query = query;
    this.registers = query.registers;
    this.scan = scan;
    this.noKey = new RowKey(scan.values(), List.of());
  }

  /** Whether an index can be built on an expression: it depends on the row, and nothing else. */
  static boolean isIndexable(Expr expr, Plan.Scan scan) {
    if (expr instanceof Column column) {
      return scan.values().contains(column);
    }
    Contents contents = Contents.of(expr);
    return !contents.freeColumns().isEmpty()
        && scan.values().containsAll(contents.freeColumns())
        && contents.isRepeatable()
        && contents
            .exprs()
            .noneMatch(part -> part instanceof Expr.Variable || part instanceof Expr.SessionCall);
  }

  /** Whether a value is the same for all rows, and may be computed once more. */
  private boolean isGiven(Expr value) {
    return !Conditions.reads(value, scan.columns()) && !Contents.of(value).isVolatile();
  }

  /** The condition as a part of a hash index's key, if it is one. */
  Conditions.@Nullable Key key(Expr condition) {
    return Conditions.key(condition, scan.columns()) instanceof Conditions.Key key
            && isIndexable(key.own(), scan)
            && isGiven(key.given())
        ? key
        : null;
  }

  /**
   * The searches that conditions allow, the most promising first.
   *
   * @param group what the wanted rows share, within which a range is sought
   * @param ordered a value whose range needs no search
   */
  List<Search> all(List<Expr> conditions, RowKey group, Expr ordered) {
    List<Search> found = new ArrayList<>();
    for (Expr condition : conditions) {
      boolean isRange = Conditions.limits(condition).anyMatch(this::isUsable);
      if (!isRange
          && Conditions.reads(condition, scan.columns())
          && of(condition) instanceof Search search) {
        found.add(search);
      }
    }
    List<Conditions.Limit> limits =
        conditions.stream().flatMap(Conditions::limits).filter(this::isUsable).toList();
    limits.stream()
        .map(Conditions.Limit::own)
        .filter(own -> !own.equals(ordered))
        .max(
            Comparator.comparingLong(
                own -> limits.stream().filter(each -> each.own().equals(own)).count()))
        .ifPresent(own ->
            found.add(
                range(own, group, limit(own, conditions, true), limit(own, conditions, false))));
    return found;
  }

  private boolean isUsable(Conditions.Limit limit) {
    return isIndexable(limit.own(), scan) && isGiven(limit.given());
  }

  /** One end of a value's range; NULL if the conditions set none. */
  Evaluation limit(Expr own, List<Expr> conditions, boolean lower) {
    return conditions.stream()
        .flatMap(Conditions::limits)
        .filter(limit -> limit.isLower() == lower && limit.own().equals(own) && isUsable(limit))
        .findFirst()
        .map(limit -> query.compile(limit.given()))
        .orElse((_, _) -> null);
  }

  private @Nullable Search of(Expr condition) {
    if (!Conditions.reads(condition, scan.columns())) {
      return isGiven(condition) ? unless(query.compile(condition)) : null;
    }
    if (key(condition) instanceof Conditions.Key key) {
      return among(key.own(), List.of(key.given()), false);
    }
    return switch (condition) {
      case Expr.Or(var alternatives) -> union(alternatives);
      case Expr.And _ -> ofAll(Conditions.conjuncts(condition).toList());
      case Expr.InList(Expr own, var candidates) -> among(own, candidates, false);
      case Expr.IsNull(Expr own) -> among(own, List.of(Expr.nullOf(own.type())), true);
      case Expr.Compare(var operator, Expr left, Expr right)
          when operator == Comparison.NOT_DISTINCT ->
          isGiven(right) ? among(left, List.of(right), true) : among(right, List.of(left), true);
      case Expr.Compare(var operator, _, _) when operator == Comparison.EQUAL ->
          withDefault(condition);
      case Expr.AnyRow(var operator, Expr own, Plan rows)
          when operator == Comparison.EQUAL
              && isIndexable(own, scan)
              && Contents.of(rows).freeColumns().isEmpty() ->
          among(own, new Subqueries(query).allValues(rows), false);
      case Expr.Exists(Plan rows) -> matching(rows);
      case Expr.Call(var function, var arguments, _) when function.equals(Elements.IS_AMONG) ->
          inArray(arguments.getFirst(), arguments.getLast());
      case Expr.Call call -> withPrefix(call);
      default -> null;
    };
  }

  /** A test of variables, as in {@code @id IS NULL OR id = @id}, allows all rows or none. */
  private Search unless(Evaluation test) {
    return (_, _, _) -> !test.holds(registers.bindings(), registers.row());
  }

  private @Nullable Search ofAll(List<Expr> parts) {
    List<Search> gates =
        parts.stream().filter(this::isGiven).map(query::compile).map(this::unless).toList();
    List<Search> own = all(parts, noKey, Expr.TRUE);
    return own.isEmpty() && gates.isEmpty()
        ? null
        : (rows, _, visitor) ->
            Stream.concat(gates.stream(), own.stream())
                .anyMatch(search -> search.visit(rows, WHOLE_TABLE, visitor));
  }

  private @Nullable Search union(List<Expr> alternatives) {
    List<Search> parts = new ArrayList<>();
    for (Expr alternative : alternatives) {
      Search part = ofAll(Conditions.conjuncts(alternative).toList());
      if (part == null) {
        return null;
      }
      parts.add(isGiven(alternative) ? 0 : parts.size(), part);
    }
    return (rows, group, visitor) ->
        parts.stream().allMatch(part -> part.visit(rows, group, visitor));
  }

  /** {@code id = COALESCE(@id, id)} is a key whenever the variable has a value. */
  private @Nullable Search withDefault(Expr condition) {
    for (Expr part : Contents.of(condition).exprs().toList()) {
      if (part instanceof Expr.Coalesce(var operands, _)
          && Contents.of(condition).isRepeatable()
          && Contents.of(operands.getFirst()).freeColumns().isEmpty()) {
        Expr chosen =
            new Rewriter() {
              @Override
              public Expr expr(Expr each) {
                return each.equals(part) ? operands.getFirst() : super.expr(each);
              }
            }.expr(condition);
        if (key(chosen) != null) {
          return union(List.of(new Expr.IsNull(operands.getFirst()), chosen));
        }
      }
    }
    return null;
  }

  private @Nullable Search among(Expr own, List<Expr> candidates, boolean findsNull) {
    if (!isIndexable(own, scan) || !candidates.stream().allMatch(this::isGiven)) {
      return null;
    }
    Evaluation[] given = query.compile(candidates);
    return among(own, () -> Arrays.asList(registers.values(given)), findsNull);
  }

  private @Nullable Search inArray(Expr own, Expr array) {
    if (!isIndexable(own, scan) || !isGiven(array)) {
      return null;
    }
    Evaluation given = query.compile(array);
    return among(own, () -> registers.value(given) instanceof List<?> all ? all : List.of(), false);
  }

  private Search among(Expr own, Supplier<List<?>> candidates, boolean findsNull) {
    RowKey key = new RowKey(scan.values(), List.of(own));
    return (rows, _, visitor) -> {
      List<?> values = candidates.get();
      if (values.size() > TableSource.MOST_LISTED_ROWS) {
        return false;
      }
      for (Object value : values) {
        query.spend();
        if ((value != null || findsNull) && !rows.find(key, RowKey.hashKey(value), visitor)) {
          return false;
        }
      }
      return true;
    };
  }

  /** EXISTS in a few rows is IN, if an equality ties them to the table's. */
  private @Nullable Search matching(Plan rows) {
    if (rows instanceof Plan.Project project) {
      return matching(project.input());
    }
    if (!(rows instanceof Plan.Filter(Plan source, Expr condition))
        || !Contents.of(source).freeColumns().isEmpty()
        || !Fit.isStable(rows)) {
      return null;
    }
    List<Expr> parts = Conditions.conjuncts(condition).toList();
    List<Expr> kept =
        parts.stream().filter(part -> Conditions.readsOnly(part, source.columns())).toList();
    for (Expr part : parts) {
      if (key(part) instanceof Conditions.Key(Expr own, Expr theirs)
          && Conditions.readsOnly(theirs, source.columns())
          && Sizes.of(query, source, kept)
              < Math.min(TableSource.MOST_LISTED_ROWS, query.estimateRows(scan.table()))) {
        Plan values =
            new Plan.Project(
                new Plan.Filter(source, Expr.and(kept)), List.of(Computed.fresh("", theirs)));
        return among(own, new Subqueries(query).allValues(values), false);
      }
    }
    return null;
  }

  private @Nullable Search withPrefix(Expr.Call like) {
    Prefix prefix = Prefix.of(like);
    if (prefix == null || !isIndexable(prefix.key(), scan) || !isGiven(prefix.start())) {
      return null;
    }
    Evaluation low = query.compile(prefix.start());
    Search range = range(prefix.key(), noKey, low, query.compile(prefix.end()));
    return (rows, _, visitor) ->
        registers.value(low) != null && range.visit(rows, WHOLE_TABLE, visitor);
  }

  private Search range(Expr own, RowKey key, Evaluation low, Evaluation high) {
    RowOrder order = new RowOrder(scan.values(), key, List.of(new SortKey(own, false, true)));
    return (rows, group, visitor) ->
        rows.ordered(order, group, registers.value(low), registers.value(high), visitor);
  }
}
