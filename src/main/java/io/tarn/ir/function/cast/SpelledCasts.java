package io.tarn.ir.function.cast;

import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.text.Address;
import io.tarn.ir.text.Span;
import io.tarn.ir.text.SpelledText;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** The conversions and the order of bit strings, network addresses, ranges and money. */
public final class SpelledCasts {
  /**
   * (value, whether the cast is explicit). At least one of the two types is {@link Type.Spelled}.
   */
  public static final ScalarFunction CONVERT =
      ScalarFunction.specialised("cast_spelled", SpelledCasts::converter);

  /** Text that is equal, and sorts, as the values do. Bits need none. */
  public static final ScalarFunction KEY =
      ScalarFunction.specialised(
          "spelled_key", call -> key((Type.Spelled) Templates.argumentType(call, 0)));

  private SpelledCasts() {}

  private static Body converter(Expr.Call call) {
    return switch (call.type()) {
      case Type.Bits bits ->
          a ->
              a[0] instanceof Long number
                  ? bits(number, bits.length())
                  : SpelledText.fit((String) a[0], bits, (Boolean) a[1]);
      case Type.Int integer -> a -> integer((String) a[0], integer);
      case Type.Network network ->
          a ->
              (network == Type.Network.BLOCK ? Address.held(a[0]).network() : Address.held(a[0]))
                  .write(network);
      case Type.Text _ -> a -> Address.held(a[0]).write(Type.Network.BLOCK);
      case Type.Cash _ -> a -> SpelledText.cash(Numbers.exact(a[0]));
      default -> a -> SpelledText.amount(a[0]);
    };
  }

  /** The lowest bits, with the sign filling any more. */
  private static String bits(long number, int declared) {
    StringBuilder bits = new StringBuilder();
    for (int place = Math.max(declared, 1) - 1; place >= 0; place--) {
      bits.append(number >> Math.min(place, Long.SIZE - 1) & 1);
    }
    return bits.toString();
  }

  private static long integer(String bits, Type.Int type) {
    if (bits.length() > Numbers.bytes(type) * Byte.SIZE) {
      throw ValueError.TYPE_RANGE.error(TypeIdentity.name(type));
    }
    return Numbers.wrap(Long.parseUnsignedLong("0" + bits, 2), type);
  }

  private static Body key(Type.Spelled type) {
    return switch (type) {
      case Type.Bits _ -> a -> a[0];
      case Type.Lexemes _ -> a -> a[0];
      case Type.Network _ -> a -> Address.held(a[0]).orderKey();
      case Type.Cash _ -> a -> Numerics.orderKey(SpelledText.amount(a[0]));
      case Type.Range range ->
          a -> {
            Span span = Span.held(a[0], range);
            return span.isEmpty() ? "" : key(span.start()) + key(span.end());
          };
    };
  }

  /** A blank ends the value's key, since it sorts before any digit. */
  private static String key(Span.Edge edge) {
    BigDecimal place =
        switch (edge.value()) {
          case null -> null;
          case LocalDate day -> BigDecimal.valueOf(day.toEpochDay());
          case LocalDateTime reading -> seconds(reading.toInstant(ZoneOffset.UTC));
          case Instant instant -> seconds(instant);
          case Object number -> Numbers.exact(number);
        };
    return place == null
        ? (edge.side() < 0 ? "a" : "c")
        : "b" + Numerics.orderKey(place) + (edge.side() < 0 ? " <" : " >");
  }

  private static BigDecimal seconds(Instant instant) {
    return BigDecimal.valueOf(instant.getEpochSecond())
        .add(BigDecimal.valueOf(instant.getNano(), 9));
  }
}
