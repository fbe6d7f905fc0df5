package io.tarn.runtime.memory;

import io.tarn.ir.error.QueryError;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.array.Elements;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Puts a call that runs it in the place of each subquery. One that reads no outer column runs once.
 */
final class Subqueries extends Rewriter {
  private final MemoryQuery query;

  Subqueries(MemoryQuery query) {
    this.query = query;
  }

  @Override
  public Expr expr(Expr expr) {
    return switch (expr) {
      case Expr.Subquery(Plan rows, Type type) -> {
        Supplier<List<?>> values = values(rows, 2);
        yield ScalarFunction.of("subquery", _ -> only(values.get())).call(type);
      }
      case Expr.Exists(Plan rows) -> {
        Supplier<List<?>> values = values(Plan.select(rows, List.of()), 1);
        yield ScalarFunction.of("exists", _ -> !values.get().isEmpty()).call(expr.type());
      }
      case Expr.AnyRow(Comparison operator, Expr value, Plan rows) ->
          anyRow(operator, expr(value), rows);
      case Expr.SessionCall call
          when Contents.of(call).freeColumns().isEmpty() && Contents.of(call).isRepeatable() ->
          once(call);
      default -> super.expr(expr);
    };
  }

  /** A condition in which what rows are compared with is computed once, not for each row. */
  Expr hoisting(Expr condition) {
    return condition instanceof Expr.Compare(var operator, Expr left, Expr right)
            && operator != Comparison.EQUAL
            && !query.fit.mayWrite()
        ? new Expr.Compare(operator, hoisted(left), hoisted(right))
        : condition;
  }

  private Expr hoisted(Expr value) {
    Contents contents = Contents.of(value);
    return value instanceof Expr.Call && contents.freeColumns().isEmpty() && contents.isRepeatable()
        ? once(value)
        : value;
  }

  /** Such a call has one value throughout the statement. */
  private Expr once(Expr call) {
    Evaluation evaluation = query.registers.compile(call);
    Supplier<Optional<Object>> value =
        query.remembered(() -> Optional.ofNullable(query.registers.value(evaluation)));
    return ScalarFunction.of("once", _ -> value.get().orElse(null)).call(call.type());
  }

  private static @Nullable Object only(List<?> values) {
    if (values.size() > 1) {
      throw QueryError.MANY_ROWS.error();
    }
    return values.isEmpty() ? null : values.getFirst();
  }

  private Expr anyRow(Comparison operator, Expr value, Plan rows) {
    Supplier<List<?>> values = allValues(rows);
    if (operator == Comparison.EQUAL && Contents.of(rows).freeColumns().isEmpty()) {
      Supplier<Set<?>> members =
          query.remembered(() ->
              values.get().stream()
                  .map(Values::hashKey)
                  .collect(Collectors.toCollection(HashSet::new)));
      return ScalarFunction.of("in", a -> isMember(a[0], members.get()))
          .acceptingNulls()
          .call(Type.Simple.BOOLEAN, value);
    }
    Expr array = ScalarFunction.of("rows", _ -> values.get()).call(new Type.Array(value.type()));
    return Elements.IS_AMONG.call(
        Type.Simple.BOOLEAN,
        Expr.TRUE,
        Expr.Each.of(
            List.of(array, value),
            both -> new Expr.Compare(operator, both.getLast(), both.getFirst())));
  }

  private static @Nullable Boolean isMember(@Nullable Object value, Set<?> members) {
    if (value != null && members.contains(Values.hashKey(value))) {
      return true;
    }
    return (!members.isEmpty() && (value == null || members.contains(null))) ? null : false;
  }

  Supplier<List<?>> allValues(Plan rows) {
    return Contents.of(rows).freeColumns().isEmpty()
        ? query.valuesOf(rows, () -> values(rows, Integer.MAX_VALUE))
        : values(rows, Integer.MAX_VALUE);
  }

  /** The values of a query's first column, in at most so many rows. */
  private Supplier<List<?>> values(Plan rows, int most) {
    Evaluation column =
        query.compile(rows.columns().isEmpty() ? Expr.TRUE : rows.columns().getFirst());
    boolean isCorrelated = !Contents.of(rows).freeColumns().isEmpty();
    if (!isCorrelated) {
      query.willRunOnce(rows);
    }
    List<@Nullable Object> found = new ArrayList<>();
    Step all =
        query.feed(
            rows, List.of(), () -> found.add(query.registers.value(column)) && found.size() < most);
    Supplier<List<?>> run =
        () -> {
          found.clear();
          all.run();
          return found;
        };
    return isCorrelated ? run : query.remembered(run);
  }
}
