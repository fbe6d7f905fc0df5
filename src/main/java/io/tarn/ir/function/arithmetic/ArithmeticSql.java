package io.tarn.ir.function.arithmetic;

import static io.tarn.ir.type.Type.Decimal.MAX_PRECISION;

import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic in DuckDB, where that is exact. DuckDB checks integers and decimals for overflow and
 * for a zero divisor itself, but divides decimals as doubles.
 */
final class ArithmeticSql {
  /** The most digits that DuckDB keeps in 64 bits. It does not widen a product beyond them. */
  private static final int NARROW_DIGITS = 18;

  private ArithmeticSql() {}

  static @Nullable String sum(Expr.Call call, String sign) {
    String sql = "({0} " + sign + " {1})";
    if (isNative(call.type())) {
      return sql;
    }
    return alignsExactly(call) ? fitted(sql, call.type()) : null;
  }

  static @Nullable String product(Expr.Call call) {
    if (isNative(call.type())) {
      return "({0} * {1})";
    }
    if (!isDecimal(call)) {
      return null;
    }
    Type.Decimal left = operand(call, 0);
    Type.Decimal right = operand(call, 1);
    int digits = left.precision() + right.precision();
    boolean rounds = left.scale() + right.scale() != Numbers.asDecimal(call.type()).scale();
    if (rounds && digits > MAX_PRECISION) {
      return null;
    }
    String first =
        mustWiden(left, right)
            ? Templates.cast("{0}", new Type.Decimal(NARROW_DIGITS + 1, left.scale()))
            : "{0}";
    return fitted("(" + first + " * {1})", call.type());
  }

  private static boolean mustWiden(Type.Decimal left, Type.Decimal right) {
    return left.precision() + right.precision() > NARROW_DIGITS
        && Math.max(left.precision(), right.precision()) <= NARROW_DIGITS;
  }

  /** DuckDB's type for a product that is widened, if the call's own type holds every value too. */
  static Type.@Nullable Decimal widenedProduct(Expr.Call call) {
    if (!(call.type() instanceof Type.Decimal(int precision, int scale))) {
      return null;
    }
    Type.Decimal left = operand(call, 0);
    Type.Decimal right = operand(call, 1);
    return mustWiden(left, right)
            && scale == left.scale() + right.scale()
            && precision >= left.precision() + right.precision()
        ? new Type.Decimal(NARROW_DIGITS + 1 + right.precision(), scale)
        : null;
  }

  static @Nullable String quotient(Expr.Call call) {
    if (call.type() instanceof Type.Int) {
      return "({0} // {1})";
    }
    if (!Numbers.isFloating(call.type())) {
      return null;
    }
    return Templates.constant(call, 1) instanceof Number divisor && divisor.doubleValue() != 0
        ? "({0} / {1})"
        : Templates.when("{1} <> 0", "{0} / {1}");
  }

  static @Nullable String remainder(Expr.Call call) {
    if (call.type() instanceof Type.Int) {
      // DuckDB takes the least integer modulo -1 for an overflow.
      return Templates.constant(call, 1) instanceof Long divisor && divisor > 0
          ? "({0} % {1})"
          : Templates.when("{1} > 0", "{0} % {1}");
    }
    return alignsExactly(call) ? Templates.cast("{0} % {1}", call.type()) : null;
  }

  private static boolean isNative(Type type) {
    return type instanceof Type.Int || Numbers.isFloating(type);
  }

  private static boolean isDecimal(Expr.Call call) {
    return Numbers.isExact(call.type());
  }

  private static boolean alignsExactly(Expr.Call call) {
    if (!isDecimal(call)) {
      return false;
    }
    Type.Decimal both = Numbers.covering(operand(call, 0), operand(call, 1));
    return both.precision() <= MAX_PRECISION
        && both.scale() == Numbers.asDecimal(call.type()).scale();
  }

  private static Type.Decimal operand(Expr.Call call, int index) {
    return Numbers.asDecimal(Templates.argumentType(call, index));
  }

  /** Money has a narrower range than the decimal that holds it. */
  private static String fitted(String sql, Type type) {
    String cast = Templates.cast(sql, type);
    return type instanceof Type.Money
        ? Templates.when("abs(" + sql + ") <= " + Numbers.maximum(type), cast)
        : cast;
  }
}
