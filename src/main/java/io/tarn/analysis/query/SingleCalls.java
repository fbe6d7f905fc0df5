package io.tarn.analysis.query;

import com.google.common.collect.Sets;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.type.Type;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a function with effects from running twice for one call. The meaning of CASE, NULLIF and
 * others is written out with several copies of an operand; the first to be reached keeps its value
 * for the rest.
 */
final class SingleCalls extends Rewriter {
  private final IdentityHashMap<Expr, Kept> repeated = new IdentityHashMap<>();

  private static final class Kept {
    boolean isKnown;
    @Nullable Object value;
  }

  private SingleCalls() {}

  static Expr in(Expr expr) {
    SingleCalls calls = new SingleCalls();
    Set<Expr> seen = Sets.newIdentityHashSet();
    Contents.of(expr)
        .exprs()
        .filter(part ->
            part instanceof Expr.RoutineCall call && call.routine().hasEffects() && !seen.add(call))
        .forEach(call -> calls.repeated.put(call, new Kept()));
    if (calls.repeated.isEmpty()) {
      return expr;
    }
    Expr forgetting =
        step(
            Type.Simple.BOOLEAN,
            _ -> {
              calls.repeated.values().forEach(kept -> kept.isKnown = false);
              return true;
            });
    return Expr.choose(forgetting, calls.expr(expr), Expr.nullOf(expr.type()));
  }

  @Override
  public Expr expr(Expr part) {
    Expr copy = super.expr(part);
    if (!(repeated.get(part) instanceof Kept kept)) {
      return copy;
    }
    Expr keeping =
        step(
            part.type(),
            arguments -> {
              kept.isKnown = true;
              kept.value = arguments[0];
              return kept.value;
            },
            copy);
    return Expr.choose(
        step(Type.Simple.BOOLEAN, _ -> kept.isKnown), step(part.type(), _ -> kept.value), keeping);
  }

  @Override
  public Plan plan(Plan subquery) {
    return subquery;
  }

  private static Expr step(
      Type type, Function<@Nullable Object[], @Nullable Object> body, Expr... arguments) {
    return new SessionFunction("single_call", true, false, (_, values) -> body.apply(values))
        .call(type, arguments);
  }
}
