package io.tarn.ir.function.arithmetic;

import io.tarn.ir.error.DataError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.TypeLabel;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.Function;

/** The ranges of the numeric types. */
public final class Numbers {
  private Numbers() {}

  public static boolean isFloating(Type type) {
    return type == Type.Simple.DOUBLE || type == Type.Simple.REAL;
  }

  public static boolean isTruthValue(Type type) {
    return type == Type.Simple.BIT || type == Type.Simple.BOOLEAN;
  }

  /** Whether {@link #asDecimal} applies. */
  public static boolean isExact(Type type) {
    return type instanceof Type.Int
        || type instanceof Type.Decimal
        || type instanceof Type.Money
        || isTruthValue(type);
  }

  public static boolean isNumber(Type type) {
    return isExact(type) || isFloating(type) || type == Type.Simple.NUMBER;
  }

  /** The narrowest decimal that holds every value of an exact type. */
  public static Type.Decimal asDecimal(Type type) {
    return switch (type) {
      case Type.Decimal decimal -> decimal;
      case Type.Money money -> money.asDecimal();
      case Type.Int integer -> new Type.Decimal(Long.toString(integer.maximum()).length(), 0);
      case Type.Simple.BIT, Type.Simple.BOOLEAN -> new Type.Decimal(1, 0);
      default -> throw new IllegalArgumentException("not exact: " + type);
    };
  }

  /** The narrowest decimal that holds this value at its scale. */
  public static Type.Decimal typeOf(BigDecimal value) {
    return new Type.Decimal(Math.max(value.precision(), value.scale()), value.scale());
  }

  /** The digits before the point. */
  public static int wholeDigits(Type.Decimal type) {
    return type.precision() - type.scale();
  }

  /** The decimal that holds the values of both; its precision may pass the limit. */
  public static Type.Decimal covering(Type.Decimal left, Type.Decimal right) {
    int scale = Math.max(left.scale(), right.scale());
    return new Type.Decimal(Math.max(wholeDigits(left), wholeDigits(right)) + scale, scale);
  }

  public static BigDecimal maximum(Type exact) {
    return switch (exact) {
      case Type.Int integer -> BigDecimal.valueOf(integer.maximum());
      case Type.Money money -> BigDecimal.valueOf(units(money).maximum(), 4);
      default -> {
        Type.Decimal decimal = asDecimal(exact);
        yield new BigDecimal(
            BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE), decimal.scale());
      }
    };
  }

  public static BigDecimal minimum(Type exact) {
    return switch (exact) {
      case Type.Int integer -> BigDecimal.valueOf(integer.minimum());
      case Type.Money money -> BigDecimal.valueOf(units(money).minimum(), 4);
      default -> isTruthValue(exact) ? BigDecimal.ZERO : maximum(exact).negate();
    };
  }

  /** The integer type in which money counts its ten-thousandths. */
  public static Type.Int units(Type.Money money) {
    return money == Type.Money.MONEY ? Type.Int.INT64 : Type.Int.INT32;
  }

  /** Whether the target's range includes the source's. Both are exact. */
  public static boolean spans(Type target, Type source) {
    return maximum(target).compareTo(maximum(source)) >= 0
        && minimum(target).compareTo(minimum(source)) <= 0;
  }

  /** The exact value of any finite number. */
  public static BigDecimal exact(Object number) {
    return switch (number) {
      case BigDecimal decimal -> decimal;
      case Long integer -> BigDecimal.valueOf(integer);
      case Boolean bit -> bit ? BigDecimal.ONE : BigDecimal.ZERO;
      default -> new BigDecimal(((Number) number).doubleValue());
    };
  }

  /** Brings a number to the scale of an exact type or NUMBER, and to that type's Java class. */
  public static Function<BigDecimal, Object> fitting(
      Type type, RoundingMode rounding, Function<BigDecimal, SqlException> overflow) {
    if (type == Type.Simple.NUMBER) {
      return value -> value;
    }
    int scale = asDecimal(type).scale();
    BigDecimal minimum = minimum(type);
    BigDecimal maximum = maximum(type);
    boolean whole = type instanceof Type.Int;
    return value -> {
      BigDecimal scaled = value.setScale(scale, rounding);
      if (scaled.compareTo(maximum) > 0 || scaled.compareTo(minimum) < 0) {
        throw overflow.apply(value);
      }
      return whole ? (Object) scaled.longValue() : scaled;
    };
  }

  /** Keeps the low bits that the type has. */
  public static long wrap(long value, Type.Int type) {
    return switch (type) {
      case UINT8 -> value & 0xFF;
      case INT8 -> (byte) value;
      case INT16 -> (short) value;
      case INT32 -> (int) value;
      case INT64 -> value;
    };
  }

  public static int bytes(Type.Int type) {
    return switch (type) {
      case UINT8, INT8 -> 1;
      case INT16 -> 2;
      case INT32 -> 4;
      case INT64 -> 8;
    };
  }

  /** The error for a result that its type cannot hold. */
  public static SqlException overflow(Type type) {
    return overflow("expression", TypeLabel.of(type));
  }

  /** The same for a value from some source, with the target's name in T-SQL. */
  public static SqlException overflow(String source, String target) {
    return DataError.OVERFLOW.error(source, target, target.equals("int") ? "integer" : target);
  }
}
