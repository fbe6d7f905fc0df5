package io.tarn.engine.duckdb;

import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Spares a Java body's NUMBER arguments the way through text, if they are made of integers or
 * decimals.
 */
final class ExactArguments {
  private static final int DIGITS_OF_LONG = 18;

  private ExactArguments() {}

  static Expr.Call of(Expr.Call call) {
    List<Expr> arguments = call.arguments();
    int[] places =
        IntStream.range(0, arguments.size()).filter(i -> exact(arguments.get(i)) != null).toArray();
    if (places.length == 0) {
      return call;
    }
    ScalarFunction written = call.function();
    Body body = written.java().bodyFor(call);
    ScalarFunction function =
        ScalarFunction.of(
            written.name(),
            values -> {
              for (int place : places) {
                if (values[place] instanceof Long whole) {
                  values[place] = BigDecimal.valueOf(whole);
                }
              }
              return body.apply(values);
            });
    function = written.acceptsNulls() ? function.acceptingNulls() : function;
    return new Expr.Call(
        written.isVolatile() ? function.asVolatile() : function,
        arguments.stream()
            .map(argument -> Objects.requireNonNullElse(exact(argument), argument))
            .toList(),
        call.type());
  }

  private static @Nullable Expr exact(Expr argument) {
    if (!(argument instanceof Expr.Call call && call.function().equals(Numerics.OF_EXACT))) {
      return null;
    }
    Expr value = call.arguments().getFirst();
    return switch (value.type()) {
      case Type.Int _ -> value;
      case Type.Decimal(int precision, int scale) when !Numerics.isHeldAsText(value.type()) ->
          scale == 0 && precision <= DIGITS_OF_LONG
              ? Numerics.FIT.call(Type.Int.INT64, value)
              : value;
      default -> null;
    };
  }
}
