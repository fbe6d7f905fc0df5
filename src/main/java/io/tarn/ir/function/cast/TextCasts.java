package io.tarn.ir.function.cast;

import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.calendar.DateInput;
import io.tarn.ir.function.calendar.TimeZones;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.text.Modifiers;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.type.Type;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's conversions through the text of a value. */
public final class TextCasts {
  /** (value, the constant name of a time zone): the text that the value's type writes. */
  public static final ScalarFunction WRITE =
      ScalarFunction.specialised("output_text", TextCasts::writer).duckDb(TextCasts::writeSql);

  /**
   * (text, the order of a date's parts, the name of a time zone): the value that the call's type
   * reads.
   */
  public static final ScalarFunction READ =
      Cast.of("input_text", TextCasts::reader, TextCasts::readSql).failing();

  /** (text, a constant that says whether more than blanks may be cut). */
  public static final ScalarFunction FIT =
      ScalarFunction.specialised(
              "fit_modifier",
              call -> a -> Modifiers.fit((String) a[0], (Type.Text) call.type(), (Boolean) a[1]))
          .duckDb(TextCasts::fitSql);

  private static final String IN_COMMON_YEARS =
      "{0} BETWEEN DATE '1000-01-01' AND DATE '9999-12-31'";

  private TextCasts() {}

  private static Body writer(Expr.Call call) {
    Type type = Templates.argumentType(call, 0);
    ZoneId zone = TimeZones.ofCall(call);
    return a -> PostgresText.write(a[0], type, zone);
  }

  private static Body reader(Expr.Call call) {
    DateInput dates = DateInput.ofCall(call);
    return a -> PostgresText.read((String) a[0], call.type(), dates);
  }

  private static @Nullable String writeSql(Expr.Call call) {
    String plain = "CAST({0} AS VARCHAR)";
    return switch (Templates.argumentType(call, 0)) {
      case Type.Int _, Type.Text _, Type.Enumeration _ -> plain;
      case Type.Simple.UUID, Type.Simple.NUMBER, Type.Simple.JSON, Type.Simple.JSONB -> plain;
      // DuckDB leaves out the zero before the point of a type with no whole digits.
      case Type.Decimal(int precision, int scale) when precision > scale -> plain;
      case Type.Simple.DATE -> Templates.when(IN_COMMON_YEARS, plain);
      case Type.Timestamp _ -> Templates.when(IN_COMMON_YEARS, plain);
      default -> null;
    };
  }

  /**
   * DuckDB reads more than PostgreSQL does, so it is trusted only with text that it also writes.
   */
  private static @Nullable String readSql(Expr.Call call) {
    Type type = call.type();
    if (!(type instanceof Type.Int)) {
      return null;
    }
    String value = Templates.tryCast("{0}", type);
    return Templates.when("CAST(" + value + " AS VARCHAR) = {0}", value);
  }

  private static String fitSql(Expr.Call call) {
    Type.Text type = (Type.Text) call.type();
    String padded = "rpad({0}, " + type.length() + ", ' ')";
    if (!type.hasOwnName() && Boolean.TRUE.equals(Templates.constant(call, 1))) {
      return type.padded() ? padded : "left({0}, " + type.length() + ")";
    }
    return Templates.when("strlen({0}) <= " + type.length(), type.padded() ? padded : "{0}");
  }
}
