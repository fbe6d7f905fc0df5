package io.tarn.analysis.postgres.function;

import io.tarn.analysis.function.RandomSeries;
import io.tarn.analysis.postgres.PostgresTypes;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.hash.Randomness;
import io.tarn.ir.function.maths.Reals;
import io.tarn.ir.function.maths.Rounding;
import io.tarn.ir.function.numeric.FloatMaths;
import io.tarn.ir.function.numeric.Floats;
import io.tarn.ir.function.numeric.NumericMaths;
import io.tarn.ir.function.numeric.NumericPowers;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;

/** The mathematical functions and their operators. */
final class MathsFunctions {
  private static final String OF_DOUBLE = "(float8) float8";
  private static final String OF_NUMERIC = "(numeric) numeric";
  private static final String OF_NUMERICS = "(numeric, numeric) numeric";

  private MathsFunctions() {}

  static void define(Signatures all) {
    rounding(all);
    powers(all);
    angles(all);
    for (String type : List.of("int4", "int8")) {
      String signature = "(" + type + ", " + type + ") " + type;
      all.define("gcd" + signature + "; lcm" + signature, MathsFunctions::throughNumeric);
    }
    all.define("gcd" + OF_NUMERICS, Numerics.operator("gcd", NumericMaths::greatestDivisor));
    all.define("lcm" + OF_NUMERICS, Numerics.operator("lcm", NumericMaths::leastMultiple));
    all.define("div" + OF_NUMERICS, Numerics.operator("div", NumericMaths::wholeQuotient));
    all.java("factorial(int8) numeric", a -> NumericMaths.factorial((Long) a[0]));
    all.define(
        "width_bucket(numeric, numeric, numeric, int4) int4; width_bucket(float8, float8, float8, int4) int4",
        FloatMaths.BUCKET);
    all.define("pi() float8", _ -> new Expr.Constant(Math.PI, Type.Simple.DOUBLE));
    all.define("random() float8", call -> RandomSeries.next(call.rules().context()));
    all.define("setseed(float8) void", call -> RandomSeries.SEED.call(call.result(), call.get(0)));
    all.define("gen_random_uuid|uuid_generate_v4() uuid", Randomness.IDENTIFIER);
  }

  private static Expr throughNumeric(Applied call) {
    PostgresTypes rules = call.rules();
    return rules.cast(
        rules.call(call.name(), rules.cast(call.get(0), Type.Simple.NUMBER), call.get(1)),
        call.result());
  }

  private static void rounding(Signatures all) {
    for (String type : List.of("int2", "int4", "int8", "float8")) {
      String signature = "(" + type + ") " + type;
      all.define("abs" + signature + "; @" + signature, Rounding.ABSOLUTE);
    }
    all.java("abs(float4) float4; @(float4) float4", a -> Math.abs((Float) a[0]));
    all.define("abs" + OF_NUMERIC + "; @" + OF_NUMERIC, Numerics.ABSOLUTE);
    all.define("sign" + OF_DOUBLE, Rounding.SIGN);
    all.define("ceil|ceiling" + OF_DOUBLE, Rounding.CEILING);
    all.define("floor" + OF_DOUBLE, Rounding.FLOOR);
    all.define("round|dround" + OF_DOUBLE, FloatMaths.ROUND);
    all.define("trunc|dtrunc" + OF_DOUBLE, FloatMaths.TRUNCATE);
    numeric(all, "sign", number -> BigDecimal.valueOf(number.signum()));
    all.define("ceil|ceiling" + OF_NUMERIC, rounded(RoundingMode.CEILING));
    all.define("floor" + OF_NUMERIC, rounded(RoundingMode.FLOOR));
    all.define(
        "round" + OF_NUMERIC + "; round(numeric, int4) numeric", rounded(RoundingMode.HALF_UP));
    all.define("trunc" + OF_NUMERIC + "; trunc(numeric, int4) numeric", rounded(RoundingMode.DOWN));
    all.define("scale(numeric) int4", Numerics.SCALE);
    all.java(
        "min_scale(numeric) int4",
        a -> (long) Math.max(0, ((BigDecimal) a[0]).stripTrailingZeros().scale()));
    all.define("trim_scale" + OF_NUMERIC, Numerics.TRIM);
  }

  private static Signatures.Rule rounded(RoundingMode mode) {
    return call ->
        Numerics.ROUND.call(
            call.result(),
            call.get(0),
            call.count() > 1 ? call.get(1) : Expr.integer(0),
            Templates.option(mode));
  }

  private static void powers(Signatures all) {
    all.define("sqrt|dsqrt" + OF_DOUBLE + "; |/" + OF_DOUBLE, FloatMaths.SQUARE_ROOT);
    all.java("cbrt|dcbrt" + OF_DOUBLE + "; ||/" + OF_DOUBLE, a -> Math.cbrt((Double) a[0]));
    all.define("exp|dexp" + OF_DOUBLE, FloatMaths.EXPONENTIAL);
    all.define("ln" + OF_DOUBLE, FloatMaths.LOGARITHM);
    all.define("log|log10" + OF_DOUBLE, FloatMaths.DECIMAL_LOGARITHM);
    all.define("power|pow(float8, float8) float8; ^(float8, float8) float8", FloatMaths.POWER);
    numeric(all, "sqrt", NumericMaths::squareRoot);
    numeric(all, "exp", NumericPowers::exponential);
    numeric(all, "ln", NumericPowers::logarithm);
    numeric(all, "log|log10", number -> NumericPowers.logarithm(BigDecimal.TEN, number));
    all.define("log" + OF_NUMERICS, Numerics.operator("log", NumericPowers::logarithm));
    all.define(
        "power|pow" + OF_NUMERICS + "; ^" + OF_NUMERICS,
        Numerics.operator("power", NumericPowers::power));
  }

  private static void angles(Signatures all) {
    for (String name : List.of("sin", "cos", "tan", "cot", "asin", "acos")) {
      double bound = name.startsWith("a") ? 1 : Double.MAX_VALUE;
      ScalarFunction entry = Objects.requireNonNull(Reals.TRIGONOMETRY.get(name));
      all.define(
          name + OF_DOUBLE,
          call ->
              entry.call(
                  call.result(),
                  call.to(FloatMaths.WITHIN, new Expr.Constant(bound, call.result()))));
    }
    all.define("atan" + OF_DOUBLE, Objects.requireNonNull(Reals.TRIGONOMETRY.get("atan")));
    all.define("atan2(float8, float8) float8", Reals.ANGLE);
    all.define("radians" + OF_DOUBLE, Reals.RADIANS);
    all.define(
        "degrees" + OF_DOUBLE,
        call -> call.to(Floats.DIVIDE, new Expr.Constant(Math.PI / 180, call.result())));
    all.define("sinh" + OF_DOUBLE, Reals.HYPERBOLIC_SINE);
    all.define("cosh" + OF_DOUBLE, Reals.HYPERBOLIC_COSINE);
    all.define("tanh" + OF_DOUBLE, Reals.HYPERBOLIC_TANGENT);
    real(all, "asinh", FloatMaths::inverseHyperbolicSine);
    real(all, "acosh", FloatMaths::inverseHyperbolicCosine);
    real(all, "atanh", x -> (Math.log1p(FloatMaths.within(x, -1, 1)) - Math.log1p(-x)) / 2);
    real(all, "sind", FloatMaths::sineOfDegrees);
    real(all, "cosd", FloatMaths::cosineOfDegrees);
    real(all, "tand", x -> FloatMaths.sineOfDegrees(x) / FloatMaths.cosineOfDegrees(x) + 0.0);
    real(all, "cotd", x -> FloatMaths.cosineOfDegrees(x) / FloatMaths.sineOfDegrees(x) + 0.0);
    real(all, "asind", x -> FloatMaths.inDegrees(Math.asin(FloatMaths.within(x, -1, 1))));
    real(all, "acosd", x -> FloatMaths.inDegrees(Math.acos(FloatMaths.within(x, -1, 1))));
    real(all, "atand", x -> FloatMaths.inDegrees(Math.atan(x)));
    all.java(
        "atan2d(float8, float8) float8",
        a -> FloatMaths.inDegrees(Math.atan2((Double) a[0], (Double) a[1])));
  }

  private static void numeric(Signatures all, String names, UnaryOperator<BigDecimal> function) {
    all.java(names + OF_NUMERIC, a -> function.apply((BigDecimal) a[0]));
  }

  private static void real(Signatures all, String name, DoubleUnaryOperator function) {
    all.java(name + OF_DOUBLE, a -> function.applyAsDouble((Double) a[0]));
  }
}
