package io.tarn.engine.sql.form;

import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.maths.Extremes;
import io.tarn.ir.function.maths.Reals;
import io.tarn.ir.function.maths.Rounding;
import io.tarn.ir.function.numeric.FloatMaths;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Signs, rounding, extremes and the functions of doubles. */
final class MathsForms extends Subject {
  private static final String POSITIVE = "{0} > 0 AND " + isFinite("{0}");

  private final NumberCastForms casts;

  MathsForms(Vocabulary words) {
    super(words);
    casts = new NumberCastForms(words);
  }

  @Override
  void addTo(Forms forms) {
    forms.add(Rounding.ABSOLUTE, this::absolute);
    forms.add(
        Rounding.SIGN,
        call ->
            isText(call)
                ? null
                : strict(
                    1,
                    typed(
                        call,
                        "CASE WHEN {0} < 0 THEN -1 WHEN {0} > 0 AND NOT %s THEN 1 ELSE 0 END"
                            .formatted(
                                call.type() == DOUBLE ? word(Word.IS_NAN, "{0}") : "FALSE"))));
    forms.add(Rounding.FLOOR, call -> whole(call, "floor", word(Word.FLOOR, "{0}")));
    forms.add(Rounding.CEILING, call -> whole(call, "ceil", "- " + word(Word.FLOOR, "(- {0})")));
    forms.add(Rounding.ROUND, this::round);
    forms.add(
        Rounding.ROUND_BY_SCALING,
        call ->
            Templates.constant(call, 1) instanceof Long digits && digits >= 0 && digits <= 15
                ? cut("({0} * 1e%1$d + sign({0}) * 5e-1)".formatted(digits)) + " / 1e" + digits
                : null);
    forms.add(Extremes.GREATEST, call -> extreme(call, ">="));
    forms.add(Extremes.LEAST, call -> extreme(call, "<="));
    forms.add(FloatMaths.ROUND, word(Word.ROUND_TO_EVEN, "{0}"));
    forms.add(FloatMaths.TRUNCATE, cut("{0}"));
    forms.add(FloatMaths.WITHIN, Templates.when("abs({0}) <= {1}", "{0}"));
    forms.add(FloatMaths.SQUARE_ROOT, failsIf("{0} < 0", "sqrt({0})"));
    forms.add(FloatMaths.LOGARITHM, failsIf("{0} <= 0", "ln({0})"));
    forms.add(
        FloatMaths.POWER,
        Templates.when(
            "({0} = 0 AND {1} > 0 AND {1} <= 20) OR (abs({0}) BETWEEN 1e-15 AND 1e15 AND abs({1}) <= 20 AND ({0} > 0 OR {1} = floor({1})))",
            "power({0}, {1})"));
    reals(forms);
  }

  private void reals(Forms forms) {
    forms.add(Reals.SQUARE_ROOT, "sqrt({0})");
    forms.add(Reals.EXPONENTIAL, "exp({0})");
    forms.add(Reals.LOGARITHM, Templates.when(POSITIVE, "ln({0})"));
    forms.add(Reals.DECIMAL_LOGARITHM, Templates.when(POSITIVE, "log10({0})"));
    forms.add(
        Reals.LOGARITHM_TO_BASE, Templates.when(POSITIVE + " AND {1} > 1", "ln({0}) / ln({1})"));
    forms.add(Reals.POWER, "power({0}, {1})");
    forms.add(Reals.ANGLE, Templates.unless("{0} = 0 OR {1} = 0", "atan2({0}, {1})"));
    Reals.TRIGONOMETRY.forEach((name, entry) ->
        forms.add(
            entry,
            name.equals("cot") ? Templates.unless("{0} = 0", "1 / tan({0})") : name + "({0})"));
    forms.add(Reals.HYPERBOLIC_SINE, "sinh({0})");
    forms.add(Reals.HYPERBOLIC_COSINE, "cosh({0})");
    forms.add(Reals.HYPERBOLIC_TANGENT, "tanh({0})");
    forms.add(Reals.DEGREES, "{0} * " + words.literal(180 / Math.PI, DOUBLE));
    forms.add(Reals.RADIANS, "{0} * " + words.literal(Math.PI / 180, DOUBLE));
    forms.add(Reals.IS_NAN, word(Word.IS_NAN, "{0}"));
    forms.add(Reals.IS_INFINITE, "abs({0}) = " + words.literal(Double.POSITIVE_INFINITY, DOUBLE));
    forms.add(Reals.CHECKED, choose(isFinite("{0}"), "{0}", ERROR));
  }

  private static boolean isText(Expr.Call call) {
    return Numerics.isHeldAsText(call.type())
        || Numerics.isHeldAsText(Templates.argumentType(call, 0));
  }

  private @Nullable String absolute(Expr.Call call) {
    Type type = call.type();
    if (isText(call)) {
      return null;
    }
    String number = typed(call, "{0}");
    String sql =
        type instanceof Type.Decimal
            ? typed(call, choose("{0} < 0", negated(number, type), number))
            : "abs(" + number + ")";
    boolean isLopsided =
        (type instanceof Type.Int && type != Type.Int.UINT8) || type instanceof Type.Money;
    return isLopsided
        ? failsIf("{0} = " + cast("'" + Numbers.minimum(type) + "'", type), sql)
        : sql;
  }

  private @Nullable String whole(Expr.Call call, String function, String ofDouble) {
    Type source = Templates.argumentType(call, 0);
    if (isText(call) || Numbers.isFloating(source) != (call.type() == DOUBLE)) {
      return null;
    }
    return call.type() == DOUBLE
        ? ofDouble
        : casts.exact(
            source instanceof Type.Int ? "{0}" : function + "({0})",
            source instanceof Type.Int ? source : Vocabulary.WHOLE,
            call.type());
  }

  private @Nullable String round(Expr.Call call) {
    RoundingMode mode = Templates.option(call, 2, RoundingMode.class);
    Type source = Templates.argumentType(call, 0);
    if (isText(call)
        || !(Templates.constant(call, 1) instanceof Long digits)
        || Numbers.isFloating(source) != (call.type() == DOUBLE)) {
      return null;
    }
    if (call.type() == DOUBLE) {
      return mode == RoundingMode.HALF_UP && NumberCastForms.splitsAt(digits)
          ? Templates.when(
              NumberCastForms.isSplittable("{0}", digits.intValue()),
              casts.roundedUnits("{0}", digits) + " / 1e" + digits)
          : null;
    }
    Type.Decimal type = Numbers.asDecimal(source);
    if (digits >= type.scale()) {
      return casts.exact("{0}", source, call.type());
    } else if (mode == RoundingMode.HALF_UP && digits >= 0) {
      Type.Decimal rounded =
          new Type.Decimal(
              Math.min(type.precision() + 1, Type.Decimal.MAX_PRECISION), digits.intValue());
      return casts.exact(cast("{0}", rounded), rounded, call.type());
    } else if (digits < -18
        || (mode != RoundingMode.DOWN && (mode != RoundingMode.HALF_UP || type.precision() > 36))
        || type.scale() > 18) {
      return null;
    }
    BigDecimal unit = BigDecimal.ONE.movePointLeft(digits.intValue());
    String size = words.literal(unit, Numbers.typeOf(unit));
    String number = cast("{0}", type);
    String cut = "%1$s - %1$s %% %2$s".formatted(number, size);
    String sql =
        mode == RoundingMode.DOWN
            ? cut
            : "%s + %s"
                .formatted(
                    cut,
                    choose(
                        "abs(%s %% %s) * 2 >= %2$s".formatted(number, size),
                        "sign(" + number + ") * " + size,
                        "0"));
    return Numbers.covering(type, Numbers.typeOf(unit)).precision() > Type.Decimal.MAX_PRECISION
        ? null
        : casts.exact(
            "(" + sql + ")",
            new Type.Decimal(Type.Decimal.MAX_PRECISION, type.scale()),
            call.type());
  }

  /** Trino's greatest and least give NULL if any argument is. */
  private @Nullable String extreme(Expr.Call call, String beats) {
    int count = call.arguments().size() / 2;
    Type key = Templates.argumentType(call, count);
    if (key instanceof Type.Array
        || key instanceof Type.Row
        || key == Type.Simple.INTERVAL
        || count > 16) {
      return null;
    }
    StringBuilder sql = new StringBuilder("CASE");
    for (int i = 0; i < count; i++) {
      sql.append(" WHEN {").append(i).append("} IS NOT NULL");
      for (int j = i + 1; j < count; j++) {
        String greater = "{" + (count + (beats.equals(">=") ? i : j)) + "}";
        String isNaN = Numbers.isFloating(key) ? " OR " + word(Word.IS_NAN, greater) : "";
        sql.append(
            " AND ({%d} IS NULL OR {%d} %s {%d}%s)"
                .formatted(j, count + i, beats, count + j, isNaN));
      }
      sql.append(" THEN {").append(i).append('}');
    }
    return sql + " END";
  }
}
