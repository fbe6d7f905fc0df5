package io.tarn.analysis.type;

import static io.tarn.ir.function.arithmetic.Numbers.wholeDigits;
import static io.tarn.ir.type.Type.Decimal.MAX_PRECISION;

import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.TypeError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.cast.NumberCasts;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.List;

/** The precision and scale of exact results, which Impala took over from SQL Server. */
public final class Decimals {
  /** A result that is too long gives up its fraction, but no more than to this. */
  public static final int LEAST_SCALE = 6;

  private Decimals() {}

  public static Type.Decimal declared(int precision, int scale) {
    if (precision < 1) {
      throw TypeError.BAD_TYPE_LENGTH.error(precision);
    }
    if (precision > MAX_PRECISION) {
      throw TypeError.PRECISION_TOO_GREAT.error(precision, MAX_PRECISION);
    }
    if (scale < 0 || scale > precision) {
      throw TypeError.SCALE_ABOVE_PRECISION.error();
    }
    return new Type.Decimal(precision, scale);
  }

  public static Type.Decimal result(
      TypeRules.Operator operator, Type.Decimal left, Type.Decimal right) {
    int scale = Math.max(left.scale(), right.scale());
    return switch (operator) {
      case MULTIPLY ->
          limited(left.precision() + right.precision() + 1, left.scale() + right.scale());
      case DIVIDE -> {
        int fraction = Math.max(LEAST_SCALE, left.scale() + right.precision() + 1);
        yield limited(wholeDigits(left) + right.scale() + fraction, fraction);
      }
      case REMAINDER -> limited(Math.min(wholeDigits(left), wholeDigits(right)) + scale, scale);
      default -> limited(Numbers.covering(left, right).precision() + 1, scale);
    };
  }

  /** Brings a type within the greatest precision, at the cost of its fraction alone. */
  public static Type.Decimal keepingWholeDigits(Type.Decimal type) {
    return type.precision() <= MAX_PRECISION
        ? type
        : new Type.Decimal(MAX_PRECISION, MAX_PRECISION - wholeDigits(type));
  }

  /** An exact operand of decimal arithmetic. It keeps its scale. */
  public static Expr operand(Expr value, Type.Decimal type) {
    return value.type() instanceof Type.Decimal || value.type() instanceof Type.Money
        ? value
        : Constants.fold(NumberCasts.ROUND.call(false, type, value));
  }

  /**
   * Brings exact numbers to one type in which they compare exactly. Constants take the type of the
   * other values if they can, so that an engine may still skip files by a column's bounds.
   */
  public static List<Expr> comparable(List<Expr> values) {
    Type type =
        values.stream()
            .filter(value -> !(value instanceof Expr.Constant))
            .map(Expr::type)
            .reduce(Decimals::holding)
            .orElse(values.getFirst().type());
    for (Expr value : values) {
      if (!Constants.fits(value, limit(type))) {
        type = holding(type, value.type());
      }
    }
    Type common = limit(type);
    ScalarFunction conversion =
        common.equals(type) ? NumberCasts.ROUND.failing() : NumberCasts.SATURATE;
    return values.stream()
        .map(value ->
            value.type().equals(common) ? value : Constants.fold(conversion.call(common, value)))
        .toList();
  }

  private static Type limit(Type type) {
    return type instanceof Type.Decimal(int precision, int scale) && precision > MAX_PRECISION
        ? new Type.Decimal(MAX_PRECISION, scale)
        : type;
  }

  private static Type holding(Type left, Type right) {
    if (left.equals(right)) {
      return left;
    }
    if (isWhole(left) && isWhole(right)) {
      return Numbers.spans(left, right)
          ? left
          : Numbers.spans(right, left) ? right : Type.Int.INT16;
    }
    return Numbers.covering(Numbers.asDecimal(left), Numbers.asDecimal(right));
  }

  private static boolean isWhole(Type type) {
    return type instanceof Type.Int || Numbers.isTruthValue(type);
  }

  private static Type.Decimal limited(int precision, int scale) {
    return precision <= MAX_PRECISION
        ? new Type.Decimal(precision, scale)
        : new Type.Decimal(
            MAX_PRECISION,
            Math.min(scale, Math.max(LEAST_SCALE, MAX_PRECISION - precision + scale)));
  }
}
