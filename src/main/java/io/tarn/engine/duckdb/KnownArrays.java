package io.tarn.engine.duckdb;

import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.ShapedArray;
import java.util.List;

/**
 * Keeps a call's constant arrays and rows in Java, where DuckDB cannot hold them or would only hand
 * them back for each row.
 */
final class KnownArrays {
  private KnownArrays() {}

  /** The call itself, or one that takes only its other arguments. */
  static Expr.Call heldBy(Expr.Call call) {
    List<Expr> arguments = call.arguments();
    ScalarFunction function = call.function();
    if (arguments.stream().noneMatch(KnownArrays::isKnown)
        || (arguments.stream()
                .noneMatch(argument -> argument instanceof Expr.Constant(ShapedArray _, _))
            && function.duckDbForm().templateFor(call) != null)) {
      return call;
    }
    ScalarFunction holding =
        ScalarFunction.of(function.name(), completing(function.java().bodyFor(call), arguments));
    holding = function.acceptsNulls() ? holding.acceptingNulls() : holding;
    return new Expr.Call(
        function.isVolatile() ? holding.asVolatile() : holding,
        arguments.stream().filter(argument -> !isKnown(argument)).toList(),
        call.type());
  }

  private static boolean isKnown(Expr argument) {
    return argument instanceof Expr.Constant(List<?> _, _);
  }

  private static Body completing(Body body, List<Expr> arguments) {
    Object[] known =
        arguments.stream()
            .map(each -> each instanceof Expr.Constant(List<?> parts, _) ? parts : null)
            .toArray();
    return given -> {
      Object[] all = known.clone();
      for (int i = 0, next = 0; i < all.length; i++) {
        all[i] = all[i] == null ? given[next++] : all[i];
      }
      return body.apply(all);
    };
  }
}
