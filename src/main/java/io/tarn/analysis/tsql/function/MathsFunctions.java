package io.tarn.analysis.tsql.function;

import io.tarn.analysis.function.Operands;
import io.tarn.analysis.function.Subject;
import io.tarn.analysis.rules.Arguments;
import io.tarn.ir.error.FunctionError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.hash.Randomness;
import io.tarn.ir.function.maths.Reals;
import io.tarn.ir.function.maths.Rounding;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The mathematical functions. */
final class MathsFunctions {
  private static final Type FLOAT = Type.Simple.DOUBLE;

  private MathsFunctions() {}

  static void define(Subject library) {
    library.define("abs", 1, call -> Rounding.ABSOLUTE.call(number(call).type(), number(call)));
    library.define("sign", 1, MathsFunctions::sign);
    library.define("ceiling", 1, call -> whole(call, Rounding.CEILING));
    library.define("floor", 1, call -> whole(call, Rounding.FLOOR));
    library.define("round", 2, 3, MathsFunctions::round);
    library.define("power", 2, MathsFunctions::power);
    library.define(
        "square",
        1,
        call ->
            checked(
                Reals.POWER.call(FLOAT, Operands.floating(call, 0), new Expr.Constant(2.0, FLOAT)),
                true));
    library.define("sqrt", 1, call -> real(call, Reals.SQUARE_ROOT, false));
    library.define("exp", 1, call -> real(call, Reals.EXPONENTIAL, true));
    library.define(
        "log",
        1,
        2,
        call -> real(call, call.count() == 1 ? Reals.LOGARITHM : Reals.LOGARITHM_TO_BASE, false));
    library.define("log10", 1, call -> real(call, Reals.DECIMAL_LOGARITHM, false));
    library.define("atn2", 2, MathsFunctions::direction);
    Reals.TRIGONOMETRY.forEach(
        (name, function) -> library.define(name, 1, call -> real(call, function, false)));
    library.define("degrees", 1, call -> angle(call, Reals.DEGREES));
    library.define("radians", 1, call -> angle(call, Reals.RADIANS));
    library.define("pi", 0, _ -> new Expr.Constant(Math.PI, FLOAT));
    library.define("rand", 0, 1, MathsFunctions::random);
  }

  /** The first argument, in the type that these functions widen it to. */
  private static Expr number(Arguments call) {
    Type type = call.get(0).type();
    return Operands.as(
        call,
        0,
        switch (type) {
          case Type.Int.INT64 -> type;
          case Type.Decimal _ -> type;
          case Type.Int _ -> Type.Int.INT32;
          case Type.Money _ -> Type.Money.MONEY;
          default -> type == Type.Simple.NULL ? Type.Int.INT32 : FLOAT;
        });
  }

  private static Expr sign(Arguments call) {
    Expr number = number(call);
    Type type =
        number.type() instanceof Type.Decimal(int precision, int scale) && precision == scale
            ? new Type.Decimal(
                Math.min(precision + 1, Type.Decimal.MAX_PRECISION),
                Math.min(scale, Type.Decimal.MAX_PRECISION - 1))
            : number.type();
    return Rounding.SIGN.call(type, number);
  }

  private static Expr whole(Arguments call, ScalarFunction function) {
    Expr number = number(call);
    return switch (number.type()) {
      case Type.Int _ -> number;
      case Type.Decimal decimal -> function.call(new Type.Decimal(decimal.precision(), 0), number);
      default -> function.call(number.type(), number);
    };
  }

  private static Expr round(Arguments call) {
    if (!Operands.isNumber(call.get(1).type()) && !Operands.isBareNull(call.get(1))) {
      throw Operands.invalid(call, 1);
    }
    Expr number = number(call);
    Function<RoundingMode, Expr> rounded =
        mode ->
            Rounding.ROUND.call(
                number.type(), number, Operands.bigint(call, 1), Templates.option(mode));
    Expr cuts = Operands.bigint(call, 2, 0);
    return Operands.known(cuts) instanceof Long known
        ? rounded.apply(known == 0 ? RoundingMode.HALF_UP : RoundingMode.DOWN)
        : Expr.choose(
            new Expr.Compare(Comparison.NOT_EQUAL, cuts, Expr.bigint(0)),
            rounded.apply(RoundingMode.DOWN),
            rounded.apply(RoundingMode.HALF_UP));
  }

  /** It is computed in floating point, and converted back to the base's type. */
  private static Expr power(Arguments call) {
    Type base = number(call).type();
    Type type =
        base instanceof Type.Decimal decimal
            ? new Type.Decimal(Type.Decimal.MAX_PRECISION, decimal.scale())
            : base;
    return Operands.cast(call, real(call, Reals.POWER, true), type);
  }

  private static Expr angle(Arguments call, ScalarFunction function) {
    Type given = number(call).type();
    return Operands.cast(
        call,
        real(call, function, true),
        given instanceof Type.Decimal ? new Type.Decimal(Type.Decimal.MAX_PRECISION, 18) : given);
  }

  private static Expr real(Arguments call, ScalarFunction function, boolean overflows) {
    return checked(Operands.onDoubles(call, function), overflows);
  }

  /** The origin lies in no direction. */
  private static Expr direction(Arguments call) {
    List<Expr> zeros =
        IntStream.range(0, 2)
            .<Expr>mapToObj(i ->
                new Expr.Compare(
                    Comparison.EQUAL, Operands.floating(call, i), new Expr.Constant(0.0, FLOAT)))
            .toList();
    return Expr.choose(
        Expr.and(zeros),
        new Expr.Fail(FunctionError.INVALID_FLOAT_OPERATION, List.of(), FLOAT),
        real(call, Reals.ANGLE, false));
  }

  private static Expr checked(Expr result, boolean overflows) {
    return Reals.CHECKED.call(FLOAT, result, overflows ? Expr.TRUE : Expr.FALSE);
  }

  /** A statement draws one number for each call, unless the seed varies by row. */
  private static Expr random(Arguments call) {
    if (call.count() == 0) {
      return Randomness.draw().call(FLOAT);
    }
    Expr seed = Operands.as(call, 0, Type.Int.INT32);
    Contents contents = Contents.of(seed);
    return contents.isVolatile() || !contents.freeColumns().isEmpty()
        ? Randomness.SEEDED.call(FLOAT, seed)
        : Randomness.draw().call(FLOAT, seed);
  }
}
