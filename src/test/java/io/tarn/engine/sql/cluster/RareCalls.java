package io.tarn.engine.sql.cluster;

import io.tarn.engine.rewrite.Extent;
import io.tarn.engine.sql.form.ArrayForms;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.collation.CollationKeys;
import io.tarn.ir.function.collation.OrderKeys;
import io.tarn.ir.function.collation.ValueKeys;
import io.tarn.ir.function.maths.Rounding;
import io.tarn.ir.function.numeric.Centesimals;
import io.tarn.ir.function.numeric.IntervalSums;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.function.temporal.TemporalReading;
import io.tarn.ir.function.temporal.TemporalWriting;
import io.tarn.ir.function.text.Markup;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Collation;
import io.tarn.ir.type.Type;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/**
 * Calls of entries that no dialect's rule makes for generated arguments, and that DuckDB has no SQL
 * for.
 */
final class RareCalls {
  private static final Type NUMBER = Type.Simple.NUMBER;

  private RareCalls() {}

  static List<Expr> all() {
    List<Expr> calls = new ArrayList<>();
    Expr number = column(NUMBER);
    for (Type dividend : List.of(NUMBER, Type.Int.INT64, new Type.Decimal(38, 2))) {
      for (Type divisor : List.of(NUMBER, Type.Int.INT32, new Type.Decimal(9, 3))) {
        calls.add(Numerics.DIVIDE.call(NUMBER, column(dividend), column(divisor)));
        calls.add(
            Centesimals.FIT_QUOTIENT.call(
                new Type.Decimal(20, 2), column(dividend), column(divisor)));
        calls.add(
            Numerics.FIT_QUOTIENT.call(new Type.Decimal(20, 2), column(dividend), column(divisor)));
      }
    }
    for (RoundingMode mode :
        List.of(
            RoundingMode.HALF_UP, RoundingMode.DOWN, RoundingMode.FLOOR, RoundingMode.CEILING)) {
      for (long digits : List.of(-2L, 0L, 2L)) {
        calls.add(Numerics.ROUND.call(NUMBER, number, Expr.bigint(digits), Templates.option(mode)));
        if (mode == RoundingMode.HALF_UP || mode == RoundingMode.DOWN) {
          for (Type type : List.of(Type.Int.INT32, new Type.Decimal(12, 4), Type.Simple.DOUBLE)) {
            calls.add(
                Rounding.ROUND.call(
                    type, column(type), Expr.bigint(digits), Templates.option(mode)));
          }
        }
      }
    }
    IntervalSums.PARTS.forEach(
        part -> calls.add(part.call(Type.Int.INT64, column(Type.Simple.INTERVAL))));
    Type sum = new Type.Decimal(11, 0);
    calls.add(IntervalSums.TOTAL.call(Type.Simple.INTERVAL, column(sum), column(sum), column(sum)));
    Type labels = new Type.Enumeration(new Type.Named(1, "mood"), List.of("sad", "it's ok"));
    calls.add(OrderKeys.OF_LABEL.call(Type.Int.INT32, column(labels)));
    calls.add(Extent.WHOLE_DIGITS.call(Type.Int.INT32, number));
    calls.add(Extent.AS_DECIMAL.call(new Type.Decimal(38, 8), number));
    calls.add(Numerics.ORDER_KEY.call(Type.STRING, number));
    calls.add(
        ArrayForms.PARTS.call(new Type.Array(Type.STRING), column(Type.STRING), Expr.string(",")));
    calls.add(ValueKeys.UUID_ORDER.call(Type.STRING, column(Type.Simple.UUID)));
    calls.add(Markup.XML_ATTRIBUTE.call(Type.STRING, column(Type.STRING)));
    for (String name :
        List.of(
            "SQL_Latin1_General_CP1_CI_AS",
            "French_CS_AS",
            "Finnish_Swedish_CI_AS",
            "Polish_CS_AI",
            "Greek_CI_AS",
            "Cyrillic_General_CI_AS",
            "Chinese_PRC_CI_AS")) {
      Collation collation =
          new Collation(name, name.contains("_CI"), name.contains("_AI"), true, true, false);
      calls.add(CollationKeys.orderKey(column(Type.STRING), collation, false));
    }
    for (long style : List.of(0L, 9L, 13L, 22L, 101L, 107L, 112L, 121L, 126L)) {
      for (Type type : List.of(Type.Simple.DATETIME, new Type.Timestamp(7))) {
        calls.add(
            TemporalWriting.STYLED.call(false, Type.STRING, column(type), Expr.bigint(style)));
        calls.add(
            TemporalReading.STYLED.call(
                true, type, column(Type.STRING), Expr.bigint(style), Expr.string("mdy")));
      }
    }
    return calls;
  }

  private static Expr column(Type type) {
    return Column.fresh("", type);
  }
}
