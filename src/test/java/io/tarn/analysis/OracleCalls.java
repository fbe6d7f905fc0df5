package io.tarn.analysis;

import io.tarn.analysis.plsql.type.OracleTypes;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.calendar.DatePeriods;
import io.tarn.ir.function.numeric.Centesimals;
import io.tarn.ir.function.regex.PerlRegexes;
import io.tarn.ir.function.text.FilledTexts;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Calls of Oracle's entries that need constants which chance seldom gives. */
final class OracleCalls {
  private static final List<String> DATE_MODELS =
      List.of(
          "YYYY-MM-DD",
          "yyyymmdd",
          "YYYY-MM-DD HH24:MI:SS",
          "DD-MON-RR",
          "Dy Mon DDD IW hh",
          "SS.FF3 FF6",
          "DY_YY");
  private static final List<String> PATTERNS =
      List.of(
          "a",
          "[^,]+",
          "^(\\d+)-(\\d*)",
          "(.*?)(,|$)",
          "[[:alpha:]]\\W",
          "\\s+$",
          "[\\']",
          "a|ab",
          "é.");

  private OracleCalls() {}

  static List<Expr> all(OracleTypes rules) {
    List<Expr> calls = new ArrayList<>();
    for (String model : DATE_MODELS) {
      calls.add(
          rules.convert(
              column(OracleTypes.TIMESTAMP),
              Type.VARCHAR,
              TypeRules.Conversion.CAST,
              Expr.string(model)));
      calls.add(
          rules.convert(
              column(Type.VARCHAR),
              OracleTypes.TIMESTAMP,
              TypeRules.Conversion.CAST,
              Expr.string(model)));
    }
    for (String period : List.of("YEAR", "Q", "MM", "IW", "DD", "HH", "MI")) {
      calls.add(
          DatePeriods.TRUNCATE.call(
              Type.DATE_WITH_TIME, column(Type.DATE_WITH_TIME), Expr.string(period)));
    }
    for (String unit : List.of("month", "day", "second")) {
      calls.add(rules.addInterval(column(Type.DATE_WITH_TIME), rules.number("13"), unit));
    }
    for (String pattern : PATTERNS) {
      calls.add(search(PerlRegexes.FINDS, Type.Simple.BOOLEAN, pattern));
      calls.add(search(PerlRegexes.COUNT, Type.Int.INT32, pattern, Expr.integer(1)));
      calls.add(
          search(
              PerlRegexes.PART,
              Type.VARCHAR,
              pattern,
              Expr.integer(1),
              Expr.integer(1),
              Expr.integer(0)));
      calls.add(
          search(
              PerlRegexes.PART,
              Type.VARCHAR,
              pattern,
              Expr.integer(1),
              Expr.integer(2),
              Expr.integer(0)));
      calls.add(
          search(
              PerlRegexes.REPLACE,
              Type.VARCHAR,
              pattern,
              Expr.integer(1),
              Expr.integer(0),
              Expr.string("<\\2\\1\\>")));
    }
    calls.add(
        Centesimals.DIVIDE.call(Type.Simple.NUMBER, column(Type.Int.INT64), rules.number("12")));
    calls.add(
        Centesimals.FIT_QUOTIENT.call(
            new Type.Decimal(20, 2), column(new Type.Decimal(12, 2)), column(Type.Int.INT16)));
    for (RoundingMode mode : List.of(RoundingMode.DOWN, RoundingMode.FLOOR, RoundingMode.CEILING)) {
      calls.add(
          Centesimals.CUT_QUOTIENT.call(
              new Type.Decimal(20, 1),
              column(new Type.Decimal(12, 2)),
              column(new Type.Decimal(4, 1)),
              Templates.option(mode)));
    }
    calls.add(Centesimals.NEAREST.call(Type.Simple.NUMBER, column(Type.Simple.NUMBER)));
    calls.add(FilledTexts.BYTE_PREFIX.call(Type.VARCHAR, column(Type.VARCHAR), Expr.integer(3)));
    calls.add(
        FilledTexts.FIT.call(
            new Type.Text(6, true, false, null).countingBytes(), column(Type.VARCHAR)));
    return calls;
  }

  private static Expr search(ScalarFunction entry, Type type, String pattern, Expr... more) {
    return new Expr.Call(
        entry,
        Stream.concat(
                Stream.of(column(Type.VARCHAR), Expr.string(pattern), Expr.string("i")),
                Stream.of(more))
            .toList(),
        type);
  }

  private static Expr column(Type type) {
    return Column.fresh("", type);
  }
}
