package io.tarn.ir.function.cast;

import com.google.common.base.CharMatcher;
import io.tarn.ir.error.DataError;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.TypeLabel;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Conversions of text to numbers. */
public final class NumberReading {
  /** Blank text is zero, except as a decimal; only floating types take an exponent. */
  public static final Cast READ = Cast.of("read_number", NumberReading::reader, NumberReading::sql);

  /** Any white space may surround the number, which cannot be left out. Decimals take exponents. */
  public static final Cast READ_PLAIN =
      Cast.of("read_plain_number", NumberReading::plainReader, NumberReading::sql);

  private static final CharMatcher BLANK = CharMatcher.is(' ');
  private static final String DIGITS = "(?:\\d+\\.?\\d*|\\.\\d+)";
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d+");
  private static final Pattern DECIMAL = Pattern.compile("[+-]?(?>" + DIGITS + ")");
  private static final Pattern SCIENTIFIC =
      Pattern.compile("[+-]?(?>" + DIGITS + ")(?:[eE][+-]?\\d{1,4})?");
  private static final Pattern MONEY =
      Pattern.compile(" *+([+-]?) *+\\p{Sc}? *+([+-]?) *+([\\d,]*+)(?:\\.([\\d,]*+))? *");

  /** Longer text is no number of any type, and would take quadratic time to read. */
  private static final int LONGEST = 8000;

  private NumberReading() {}

  private static Body reader(Expr.Call call) {
    String source = TypeLabel.ofValue(Templates.argumentType(call, 0));
    Type target = call.type();
    Function<String, Object> read =
        switch (target) {
          case Type.Int type -> text -> integer(text, source, type);
          case Type.Money type -> money(type);
          case Type.Simple.BIT, Type.Simple.BOOLEAN -> text -> bit(text, source);
          case Type.Simple.REAL, Type.Simple.DOUBLE -> text -> floating(text, source, target);
          default -> decimal(source, target);
        };
    return arguments -> {
      String text = (String) arguments[0];
      if (text.length() > LONGEST) {
        throw DataError.TRUNCATION.error();
      }
      return read.apply(text);
    };
  }

  /** Blanks may also stand between the sign and the digits. */
  private static String withoutBlanks(String text) {
    String trimmed = BLANK.trimFrom(text);
    return trimmed.startsWith("- ") || trimmed.startsWith("+ ")
        ? trimmed.charAt(0) + BLANK.trimLeadingFrom(trimmed.substring(1))
        : trimmed;
  }

  private static boolean isOnlySign(String digits) {
    return digits.isEmpty() || digits.equals("+") || digits.equals("-");
  }

  private static long integer(String text, String source, Type.Int type) {
    String digits = withoutBlanks(text);
    if (isOnlySign(digits)) {
      return 0;
    }
    if (!INTEGER.matcher(digits).matches()) {
      throw type == Type.Int.INT64
          ? DataError.CONVERSION_FAILED.error(source, "bigint")
          : DataError.BAD_VALUE_TEXT.error(source, text, TypeLabel.of(type));
    }
    Long value = within(digits, type);
    if (value != null) {
      return value;
    }
    throw switch (type) {
      case INT64 -> Numbers.overflow(type);
      case INT32 -> DataError.TEXT_OVERFLOWS_INT.error(source, text);
      default ->
          DataError.TEXT_OVERFLOWS_SMALL_INT.error(source, text, "INT" + Numbers.bytes(type));
    };
  }

  private static @Nullable Long within(String digits, Type.Int type) {
    try {
      long value = Long.parseLong(digits);
      return type.holds(value) ? value : null;
    } catch (NumberFormatException _) {
      return null;
    }
  }

  private static boolean bit(String text, String source) {
    String word = withoutBlanks(text);
    if (word.equalsIgnoreCase("true")) {
      return true;
    }
    if (word.equalsIgnoreCase("false") || isOnlySign(word)) {
      return false;
    }
    if (!INTEGER.matcher(word).matches()) {
      throw DataError.BAD_VALUE_TEXT.error(source, text, "bit");
    }
    return CharMatcher.inRange('1', '9').matchesAnyOf(word);
  }

  private static Object floating(String text, String source, Type target) {
    String digits = BLANK.trimFrom(text).replace('d', 'e').replace('D', 'e');
    if (!digits.isEmpty() && !SCIENTIFIC.matcher(digits).matches()) {
      throw DataError.CONVERSION_FAILED.error(source, TypeLabel.of(target));
    }
    Number value = floatingOf(digits.isEmpty() ? 0 : Double.parseDouble(digits), target);
    if (Double.isInfinite(value.doubleValue())) {
      throw Numbers.overflow(target);
    }
    return value;
  }

  private static Number floatingOf(double value, Type target) {
    if (target == Type.Simple.REAL) {
      return (float) value;
    }
    return value;
  }

  private static Function<BigDecimal, Object> fitting(String source, Type target) {
    return Numbers.fitting(
        target, RoundingMode.HALF_UP, _ -> Numbers.overflow(source, TypeLabel.of(target)));
  }

  private static Function<String, Object> decimal(String source, Type target) {
    Function<BigDecimal, Object> fit = fitting(source, target);
    return text -> {
      String digits = withoutBlanks(text);
      if (!DECIMAL.matcher(digits).matches()) {
        throw DataError.CONVERSION_FAILED.error(source, "numeric");
      }
      return fit.apply(new BigDecimal(digits));
    };
  }

  private static Function<String, Object> money(Type.Money type) {
    Function<BigDecimal, Object> fit = fitting("expression", type);
    return text -> {
      Matcher parts = MONEY.matcher(text);
      if (!parts.matches() || (parts.group(1) + parts.group(2)).length() > 1) {
        throw (type == Type.Money.MONEY ? DataError.BAD_MONEY_TEXT : DataError.BAD_SMALL_MONEY_TEXT)
            .error();
      }
      String fraction = Objects.requireNonNullElse(parts.group(4), "");
      String digits = parts.group(1) + parts.group(2) + "0" + parts.group(3) + "." + fraction;
      return fit.apply(new BigDecimal(digits.replace(",", "")));
    };
  }

  private static Body plainReader(Expr.Call call) {
    Type target = call.type();
    Function<String, @Nullable Object> read;
    if (target instanceof Type.Int type) {
      read = digits -> INTEGER.matcher(digits).matches() ? within(digits, type) : null;
    } else if (Numbers.isFloating(target)) {
      read = digits -> plainFloating(digits, target);
    } else {
      Function<BigDecimal, Object> fit = fitting("varchar", target);
      read =
          digits -> SCIENTIFIC.matcher(digits).matches() ? fit.apply(new BigDecimal(digits)) : null;
    }
    return arguments -> {
      String text = (String) arguments[0];
      Object value = text.length() > LONGEST ? null : read.apply(text.trim());
      if (value == null) {
        throw DataError.BAD_VALUE_TEXT.error("varchar", text, TypeLabel.of(target));
      }
      return value;
    };
  }

  private static @Nullable Number plainFloating(String digits, Type target) {
    return switch (digits.toLowerCase(Locale.ROOT)) {
      case "inf", "+inf", "infinity", "+infinity" -> floatingOf(Double.POSITIVE_INFINITY, target);
      case "-inf", "-infinity" -> floatingOf(Double.NEGATIVE_INFINITY, target);
      case "nan" -> floatingOf(Double.NaN, target);
      default ->
          SCIENTIFIC.matcher(digits).matches()
              ? floatingOf(Double.parseDouble(digits), target)
              : null;
    };
  }

  /** DuckDB reads more spellings than these, so it is trusted only with plain digits. */
  private static @Nullable String sql(Expr.Call call) {
    Type type = call.type();
    if (type == Type.Simple.BIT) {
      return Templates.when("{0} IN ('0', '1')", "{0} = '1'");
    } else if (!(type instanceof Type.Int
        || type instanceof Type.Decimal
        || type == Type.Simple.DOUBLE)) {
      return null;
    }
    String read = Templates.tryCast("{0}", type);
    String written = "CAST(" + read + " AS VARCHAR) = {0}";
    String plain = "strlen({0}) <= 38 AND regexp_full_match({0}, '-?[0-9]+([.][0-9]+)?')";
    return switch (type) {
      case Type.Int _ -> Templates.when(written, read);
      case Type.Decimal _ ->
          Templates.orJava(
              "CASE WHEN "
                  + written
                  + " THEN "
                  + read
                  + " WHEN "
                  + plain
                  + " THEN "
                  + read
                  + " END");
      default -> Templates.when(plain, read);
    };
  }
}
