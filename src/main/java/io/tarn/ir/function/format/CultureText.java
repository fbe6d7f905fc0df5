package io.tarn.ir.function.format;

import com.google.common.base.CharMatcher;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.Recent;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.temporal.Moments;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Values written and read as the .NET Framework does it. */
public final class CultureText {
  /** (value, pattern, culture). A bad pattern gives NULL, and a NULL one the general form. */
  public static final ScalarFunction FORMAT =
      ScalarFunction.specialised("format", CultureText::formatter)
          .acceptingNulls()
          .duckDb(CultureText::formatSql);

  /** (text, culture): a value of the call's type; NULL if the text is none. */
  public static final ScalarFunction PARSE =
      ScalarFunction.specialised(
          "parse", call -> a -> parse((String) a[0], Culture.named(a[1]), call.type()));

  private static final Map<String, String> ENGINE_FIELDS =
      Map.ofEntries(
          Map.entry("yyyy", "%Y"),
          Map.entry("yy", "%y"),
          Map.entry("MMMM", "%B"),
          Map.entry("MMM", "%b"),
          Map.entry("MM", "%m"),
          Map.entry("dddd", "%A"),
          Map.entry("ddd", "%a"),
          Map.entry("dd", "%d"),
          Map.entry("HH", "%H"),
          Map.entry("hh", "%I"),
          Map.entry("mm", "%M"),
          Map.entry("ss", "%S"),
          Map.entry("fff", "%g"),
          Map.entry("tt", "%p"));

  private CultureText() {}

  private static Body formatter(Expr.Call call) {
    Type type = Templates.argumentType(call, 0);
    Function<String, List<DatePatterns.Token>> tokens = Recent.remembering(DatePatterns::tokens);
    Function<String, NumberPicture.Sections> pictures = Recent.remembering(NumberPicture::read);
    return a -> {
      Culture culture = Culture.named(a[2]);
      String pattern = Objects.toString(a[1], "");
      return switch (a[0]) {
        case null -> null;
        case Number number -> new NumberPatterns(number, type, culture, pictures).format(pattern);
        case LocalTime time -> DatePatterns.span(time, pattern);
        default -> new DatePatterns(a[0], culture, tokens).format(pattern);
      };
    };
  }

  private static @Nullable String formatSql(Expr.Call call) {
    return strftimePattern(call) instanceof String fields
        ? Templates.when("year({0}) >= 1000", "strftime(CAST({0} AS TIMESTAMP), '" + fields + "')")
        : null;
  }

  /**
   * The constant pattern of a call on a date as one of C's strftime; null if there is none like it.
   */
  public static @Nullable String strftimePattern(Expr.Call call) {
    Type type = Templates.argumentType(call, 0);
    if (!(type == Type.Simple.DATE || type instanceof Type.Timestamp || Moments.countsDays(type))
        || !(Templates.constant(call, 1) instanceof String pattern && pattern.length() > 1)
        || !"en-US".equals(Templates.constant(call, 2))) {
      return null;
    }
    StringBuilder fields = new StringBuilder();
    for (DatePatterns.Token token : DatePatterns.tokens(pattern)) {
      String field =
          CharMatcher.anyOf(" -/:.,_T").matchesAllOf(token.text())
              ? token.text()
              : token.literal() ? null : ENGINE_FIELDS.get(token.text());
      if (field == null) {
        return null;
      }
      fields.append(field);
    }
    return fields.isEmpty() ? null : fields.toString();
  }

  private static @Nullable Object parse(String text, Culture culture, Type type) {
    if (Moments.isTemporal(type)) {
      OffsetDateTime moment = LooseDates.read(text, culture);
      return moment == null
          ? null
          : Moments.fit(
              type instanceof Type.TimestampWithOffset
                  ? moment
                  : moment.withOffsetSameInstant(ZoneOffset.UTC),
              type);
    }
    BigDecimal number = LooseNumbers.read(text, culture, type);
    if (number == null || (type instanceof Type.Int && number.stripTrailingZeros().scale() > 0)) {
      return null;
    }
    if (Numbers.isFloating(type)) {
      Number value =
          type == Type.Simple.REAL ? (Number) number.floatValue() : (Number) number.doubleValue();
      return Double.isFinite(value.doubleValue()) ? value : null;
    }
    try {
      return Numbers.fitting(type, RoundingMode.HALF_UP, _ -> Numbers.overflow(type)).apply(number);
    } catch (SqlException _) {
      return null;
    }
  }
}
