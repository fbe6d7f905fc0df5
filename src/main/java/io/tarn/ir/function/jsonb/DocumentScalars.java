package io.tarn.ir.function.jsonb;

import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads an ANY value as a number or a truth value, whether it is written as one or as a string.
 * Neither entry raises an error, so both can be computed for every record while a file is read.
 */
public record DocumentScalars(Type type, RoundingMode toInteger) {
  /**
   * (value, a NULL of the wanted type, how a fraction becomes an integer): NULL if it does not fit.
   */
  public static final ScalarFunction FITTING =
      ScalarFunction.specialised(
              "document_scalar",
              call -> {
                DocumentScalars reader = of(call);
                return a -> a[0] == null ? null : reader.read((String) a[0]);
              })
          .acceptingNulls();

  /**
   * With the same arguments: the value as an error shows it if it does not fit, and otherwise NULL.
   */
  public static final ScalarFunction UNFIT =
      ScalarFunction.specialised(
              "document_unfit",
              call -> {
                DocumentScalars reader = of(call);
                return a ->
                    a[0] == null || reader.read((String) a[0]) != null
                        ? null
                        : DocumentParts.shown((String) a[0]);
              })
          .acceptingNulls();

  /** Bounds the work on a number such as 1e999999999. */
  private static final int MOST_DIGITS = 2000;

  public static DocumentScalars of(Expr.Call call) {
    return new DocumentScalars(
        Templates.argumentType(call, 1), Templates.option(call, 2, RoundingMode.class));
  }

  public static boolean reads(Type type) {
    return switch (type) {
      case Type.Int _, Type.Decimal _ -> true;
      case Type.Simple.NUMBER, Type.Simple.REAL, Type.Simple.DOUBLE -> true;
      default -> isTruth(type);
    };
  }

  private static boolean isTruth(Type type) {
    return type == Type.Simple.BOOLEAN || type == Type.Simple.BIT;
  }

  /** The value in this type, or what {@code failure} makes of its text. */
  public Expr orElse(Expr value, UnaryOperator<Expr> failure) {
    Expr unfit = call(UNFIT, Type.STRING, value);
    return Expr.choose(new Expr.IsNull(unfit), orNull(value), failure.apply(unfit));
  }

  public Expr orNull(Expr value) {
    return call(FITTING, type, value);
  }

  private Expr call(ScalarFunction function, Type result, Expr value) {
    return function.call(result, value, Expr.nullOf(type), Templates.option(toInteger));
  }

  public @Nullable Object read(String json) {
    String text = DocumentParts.text(json).strip();
    if (isTruth(type) && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
      return Boolean.valueOf(text);
    }
    try {
      BigDecimal number = text.length() > MOST_DIGITS ? null : new BigDecimal(text);
      return number == null || Math.abs((long) number.scale()) > MOST_DIGITS ? null : fit(number);
    } catch (NumberFormatException _) {
      return null;
    }
  }

  /** Null if the type cannot hold the number. */
  public @Nullable Object fit(BigDecimal number) {
    if (type instanceof Type.Int integer) {
      try {
        long whole = number.setScale(0, toInteger).longValueExact();
        return integer.holds(whole) ? whole : null;
      } catch (ArithmeticException _) {
        return null;
      }
    } else if (type instanceof Type.Decimal(int precision, int scale)) {
      BigDecimal rounded = number.setScale(scale, RoundingMode.HALF_UP);
      return rounded.precision() <= precision ? rounded : null;
    } else if (type == Type.Simple.DOUBLE) {
      double near = number.doubleValue();
      return Double.isFinite(near) ? near : null;
    } else if (type == Type.Simple.REAL) {
      float near = number.floatValue();
      return Float.isFinite(near) ? near : null;
    } else if (type == Type.Simple.NUMBER) {
      return number.scale() < 0 ? number.setScale(0) : number;
    }
    boolean isZeroOrOne = number.signum() == 0 || number.compareTo(BigDecimal.ONE) == 0;
    return isZeroOrOne ? number.signum() != 0 : null;
  }
}
