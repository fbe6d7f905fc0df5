package io.tarn.ir.function.model;

import com.google.common.base.Strings;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.Recent;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.cast.Cast;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Numbers to text and back. Each entry takes the value, then as constants the {@link NumberSymbols}
 * and whether the code is PL/SQL's, and then perhaps a model.
 */
public final class NumberModels {
  /** Takes a number of any type. */
  public static final ScalarFunction WRITE =
      ScalarFunction.specialised("number_text", NumberModels::writer)
          .duckDb(NumberModels::writeSql);

  /** Gives a NUMBER or a DOUBLE. */
  public static final ScalarFunction READ =
      Cast.of("text_number", NumberModels::reader, NumberModels::readSql).failing();

  private static final int WIDTH_IN_SQL = 40;
  private static final int WIDTH_IN_PROCEDURES = 100;
  private static final int MODEL = 3;

  private NumberModels() {}

  private static NumberSymbols symbols(Expr.Call call) {
    return NumberSymbols.of((String) Objects.requireNonNull(Templates.constant(call, 1)));
  }

  private static boolean isProcedural(Expr.Call call) {
    return Boolean.TRUE.equals(Templates.constant(call, 2));
  }

  private static Function<String, NumberModel> models(Expr.Call call) {
    NumberSymbols symbols = symbols(call);
    return Recent.remembering(text -> NumberModel.of(text, symbols));
  }

  private static Body writer(Expr.Call call) {
    if (call.arguments().size() > MODEL) {
      Function<String, NumberModel> models = models(call);
      return a ->
          Strings.emptyToNull(
              new NumberModelWriter(models.apply((String) a[MODEL])).write((BigDecimal) a[0]));
    }
    char decimal = symbols(call).decimal();
    int width = isProcedural(call) ? WIDTH_IN_PROCEDURES : WIDTH_IN_SQL;
    return a ->
        switch (a[0]) {
          case Long whole -> whole.toString();
          case BigDecimal exact -> PlainNumbers.write(exact, width, decimal);
          default -> PlainNumbers.write((Number) a[0], decimal);
        };
  }

  /** Whether a call has no model, and a full stop for its decimal character. */
  public static boolean isPlain(Expr.Call call) {
    return call.arguments().size() <= MODEL && symbols(call).decimal() == '.';
  }

  private static @Nullable String writeSql(Expr.Call call) {
    Type type = Templates.argumentType(call, 0);
    if (!isPlain(call) || Numbers.isFloating(type)) {
      return null;
    }
    String text = "CAST({0} AS VARCHAR)";
    if (type != Type.Simple.NUMBER
        && Numbers.asDecimal(type).scale() == 0
        && !Numerics.isHeldAsText(type)) {
      return text;
    }
    String trimmed = "rtrim(rtrim(" + text + ", '0'), '.')";
    return ("CASE WHEN strlen(%1$s) > %3$d THEN {java} WHEN NOT contains(%1$s, '.') THEN %1$s"
            + " WHEN prefix(%1$s, '-') THEN '-' || ltrim(%2$s, '-0') WHEN ltrim(%2$s, '0') = '' THEN '0'"
            + " ELSE ltrim(%2$s, '0') END")
        .formatted(text, trimmed, WIDTH_IN_SQL);
  }

  private static Body reader(Expr.Call call) {
    char decimal = symbols(call).decimal();
    boolean procedural = isProcedural(call);
    boolean floating = call.type() == Type.Simple.DOUBLE;
    Function<String, NumberModel> models = models(call);
    return a -> {
      String text = (String) a[0];
      if (floating && special(text) instanceof Double special) {
        return special;
      }
      BigDecimal number =
          a.length > MODEL
              ? NumberModelReader.read(models.apply((String) a[MODEL]), text)
              : PlainNumbers.read(text, decimal);
      if (number == null && !text.isEmpty()) {
        throw procedural
            ? OracleError.VALUE_ERROR.error(": character to number conversion error")
            : OracleError.INVALID_NUMBER.error();
      }
      return floating && number != null ? (Object) number.doubleValue() : number;
    };
  }

  private static @Nullable Double special(String text) {
    return switch (text.strip().toUpperCase(Locale.ROOT)) {
      case "INF", "+INF" -> Double.POSITIVE_INFINITY;
      case "-INF" -> Double.NEGATIVE_INFINITY;
      case "NAN" -> Double.NaN;
      default -> null;
    };
  }

  /** Text in the form in which DuckDB holds a NUMBER needs no reading. */
  private static @Nullable String readSql(Expr.Call call) {
    return !isPlain(call) || call.type() != Type.Simple.NUMBER
        ? null
        : Templates.when(
            "regexp_full_match({0}, '(0|-?[1-9][0-9]{0,18})(\\.[0-9]{1,18})?')", "{0}");
  }
}
