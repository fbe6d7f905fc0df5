package io.tarn.ir.session;

import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A value that a client gives beside its text.
 *
 * @param name without the dialect's sign; the digits of its place, from 1, if it has no other
 * @param value a String, Long, BigDecimal, Double or Boolean
 */
public record NamedValue(String name, @Nullable Object value) {
  /** The type that the value has whatever it is used for. */
  public Type type() {
    return switch (value) {
      case null -> Type.Simple.NULL;
      case Long number -> Type.Int.INT32.holds(number) ? Type.Int.INT32 : Type.Int.INT64;
      case BigDecimal number -> {
        int digits = Math.max(number.precision(), number.scale());
        yield digits > Type.Decimal.MAX_PRECISION
            ? Type.Simple.NUMBER
            : new Type.Decimal(digits, number.scale());
      }
      case Double _ -> Type.Simple.DOUBLE;
      case Boolean _ -> Type.Simple.BOOLEAN;
      default -> Type.STRING;
    };
  }
}
