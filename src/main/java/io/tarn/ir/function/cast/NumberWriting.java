package io.tarn.ir.function.cast;

import com.google.common.base.Strings;
import io.tarn.ir.error.DataError;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.TypeLabel;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Conversions of numbers to text. */
public final class NumberWriting {
  /**
   * Takes a number and a style, which matters for money and floating types. A result that is longer
   * than the call's type is an error, or an asterisk for a small integer in narrow text.
   */
  public static final Cast WRITE =
      Cast.of("write_number", NumberWriting::writer, NumberWriting::styledSql);

  /** Gives text of any length, with the digits that tell a floating value from its neighbours. */
  public static final ScalarFunction WRITE_PLAIN =
      ScalarFunction.of("write_plain_number", arguments -> plain(arguments[0]))
          .duckDb(call -> plainSql(Templates.argumentType(call, 0)));

  /** Java's text for a truth value or a floating one: {@code true}, {@code 1.0}, {@code 1.0E10}. */
  public static final ScalarFunction WRITE_AS_JAVA =
      ScalarFunction.of("write_as_java", arguments -> arguments[0].toString());

  private NumberWriting() {}

  private static Body writer(Expr.Call call) {
    Type source = Templates.argumentType(call, 0);
    Type.Text target = (Type.Text) call.type();
    return arguments -> {
      String text = styled(arguments[0], source, (Long) arguments[1]);
      return target.length() == Type.UNLIMITED || text.length() <= target.length()
          ? text
          : tooLong(arguments[0], source, target);
    };
  }

  private static String styled(Object value, Type source, long style) {
    if (source instanceof Type.Money) {
      return money((BigDecimal) value, style);
    }
    return Numbers.isFloating(source) ? floating((Number) value, style) : plain(value);
  }

  private static String tooLong(Object value, Type source, Type.Text target) {
    String name = TypeLabel.ofValue(target);
    if (source instanceof Type.Int && source != Type.Int.INT64 && !target.national()) {
      return "*";
    }
    if (target.national() || source instanceof Type.Int) {
      throw Numbers.overflow("expression", name);
    }
    if (source instanceof Type.Money) {
      throw DataError.MONEY_TEXT_OVERFLOW.error(name);
    }
    throw Numbers.isFloating(source)
        ? DataError.FLOAT_OVERFLOW.error(
            name, Numbers.exact(value).setScale(6, RoundingMode.HALF_UP))
        : Numbers.overflow("numeric", name);
  }

  private static String money(BigDecimal value, long style) {
    if (style == 2 || style == 126) {
      return value.toPlainString();
    }
    BigDecimal cents = value.setScale(2, RoundingMode.HALF_UP);
    return style == 0 ? cents.toPlainString() : String.format(Locale.US, "%,.2f", cents);
  }

  private static String floating(Number number, long style) {
    if (!Double.isFinite(number.doubleValue())) {
      throw Numbers.overflow(Type.Simple.DOUBLE);
    }
    BigDecimal value = Numbers.exact(number);
    return switch ((int) style) {
      case 1 -> scientific(value, 8);
      case 2 -> scientific(value, 16);
      case 3 -> scientific(value, 17);
      case 126 -> scientific(value, number instanceof Float ? 8 : 16);
      default -> general(value.round(new MathContext(6)), 6, 3);
    };
  }

  private static String scientific(BigDecimal value, int digits) {
    BigDecimal rounded = value.round(new MathContext(digits));
    int exponent = exponentOf(rounded);
    return rounded
            .movePointLeft(exponent)
            .setScale(digits - 1, RoundingMode.UNNECESSARY)
            .toPlainString()
        + exponentText(exponent, 3);
  }

  /** C's {@code %g}, for a value that is already rounded. */
  private static String general(BigDecimal value, int digits, int exponentDigits) {
    int exponent = exponentOf(value);
    return exponent >= -4 && exponent < digits
        ? value.stripTrailingZeros().toPlainString()
        : value.movePointLeft(exponent).stripTrailingZeros().toPlainString()
            + exponentText(exponent, exponentDigits);
  }

  private static int exponentOf(BigDecimal value) {
    return value.signum() == 0 ? 0 : value.precision() - value.scale() - 1;
  }

  private static String exponentText(int exponent, int digits) {
    return (exponent < 0 ? "e-" : "e+")
        + Strings.padStart(Integer.toString(Math.abs(exponent)), digits, '0');
  }

  private static String plain(Object value) {
    return switch (value) {
      case Long integer -> integer.toString();
      case BigDecimal decimal -> decimal.toPlainString();
      case Boolean bit -> bit ? "1" : "0";
      default -> {
        double number = ((Number) value).doubleValue();
        if (Double.isFinite(number)) {
          yield general(new BigDecimal(value.toString()), value instanceof Float ? 8 : 16, 2);
        }
        yield Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
      }
    };
  }

  private static @Nullable String plainSql(Type source) {
    // DuckDB leaves out the zero before the point in a decimal that has no whole digits.
    return source instanceof Type.Int
            || (source instanceof Type.Decimal decimal && Numbers.wholeDigits(decimal) > 0)
        ? "CAST({0} AS VARCHAR)"
        : null;
  }

  private static @Nullable String styledSql(Expr.Call call) {
    Type source = Templates.argumentType(call, 0);
    String text = plainSql(source);
    if (text == null || Templates.constant(call, 1) == null) {
      return null;
    }
    int length = ((Type.Text) call.type()).length();
    return length == Type.UNLIMITED
            || length >= Numbers.minimum(source).toPlainString().length() + 2
        ? text
        : Templates.when("strlen(" + text + ") <= " + length, text);
  }
}
