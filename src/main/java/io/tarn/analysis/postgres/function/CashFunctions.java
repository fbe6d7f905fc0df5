package io.tarn.analysis.postgres.function;

import io.tarn.ir.error.DataError;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.numeric.NumericMaths;
import io.tarn.ir.text.SpelledText;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.util.List;

/** The arithmetic of money, which counts whole cents. */
final class CashFunctions {
  private static final int CENT_DIGITS = 2;

  private CashFunctions() {}

  static void define(Signatures all) {
    all.java(
        "+(money, money) money",
        a -> SpelledText.cash(SpelledText.amount(a[0]).add(SpelledText.amount(a[1]))));
    all.java(
        "-(money, money) money",
        a -> SpelledText.cash(SpelledText.amount(a[0]).subtract(SpelledText.amount(a[1]))));
    all.java(
        "/(money, money) float8",
        a -> cents(a[0]).doubleValue() / nonZero(cents(a[1])).doubleValue());
    for (String type : List.of("int2", "int4", "int8", "float4", "float8")) {
      all.java("*(money, " + type + ") money", a -> product(cents(a[0]), (Number) a[1]));
      all.java("*(" + type + ", money) money", a -> product(cents(a[1]), (Number) a[0]));
      all.java("/(money, " + type + ") money", a -> quotient(cents(a[0]), nonZero((Number) a[1])));
    }
    all.aggregate(
        "sum(money) money",
        call ->
            call.rules()
                .cast(
                    AggregateFunctions.sum(
                        call,
                        call.rules().cast(call.get(0), Type.Simple.NUMBER),
                        Type.Simple.NUMBER),
                    call.result()));
  }

  private static BigDecimal cents(Object cash) {
    return SpelledText.amount(cash).movePointRight(CENT_DIGITS);
  }

  private static String product(BigDecimal cents, Number factor) {
    return factor instanceof Long whole
        ? cash(cents.multiply(BigDecimal.valueOf(whole)))
        : cash(cents.doubleValue() * factor.doubleValue());
  }

  /** An integer cuts the cents, and a float rounds them. */
  private static String quotient(BigDecimal cents, Number divisor) {
    return divisor instanceof Long whole
        ? cash(NumericMaths.wholeQuotient(cents, BigDecimal.valueOf(whole)))
        : cash(cents.doubleValue() / divisor.doubleValue());
  }

  private static String cash(double cents) {
    if (!Double.isFinite(cents)) {
      throw ValueError.TYPE_RANGE.error("money");
    }
    return cash(new BigDecimal(Math.rint(cents)));
  }

  private static String cash(BigDecimal cents) {
    return SpelledText.cash(cents.movePointLeft(CENT_DIGITS));
  }

  private static Number nonZero(Number divisor) {
    if (divisor.doubleValue() == 0) {
      throw DataError.DIVIDE_BY_ZERO.error();
    }
    return divisor;
  }
}
