package io.tarn.engine.sql.form;

import io.tarn.engine.rewrite.Extent;
import io.tarn.engine.sql.Template;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.numeric.Centesimals;
import io.tarn.ir.function.numeric.LongSums;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entries of NUMBER that {@link FixedPoint} leaves, over the plain text in which it is held.
 */
final class NumericForms extends Subject {
  private static final int MOST_DIGITS = Type.Decimal.MAX_PRECISION;

  /** Holds a NUMBER of unknown digits that is added. */
  private static final Type.Decimal TERM = new Type.Decimal(37, 20);

  private static final Type.Decimal DIVISOR = new Type.Decimal(22, 4);

  private static final int ENDING_SCALE = 10;

  /** The scales at which PostgreSQL's quotients are computed; each serves those below it. */
  private static final List<Integer> QUOTIENT_SCALES = List.of(17, 21, 25);

  /** Operands that have fewer digits have no quotient that rounding twice would change. */
  private static final int SAFE_DIGITS = 15;

  private final NumberCastForms casts;

  NumericForms(Vocabulary words) {
    super(words);
    casts = new NumberCastForms(words);
  }

  @Override
  void addTo(Forms forms) {
    forms.add(Numerics.OF_EXACT, text("{0}"));
    forms.add(Extent.AS_DECIMAL, call -> typed(call, "{0}"));
    forms.add(Extent.WHOLE_DIGITS, call -> typed(call, "length(" + whole("{0}") + ")"));
    forms.add(Numerics.SCALE, call -> typed(call, scale("{0}")));
    forms.add(Numerics.WITH_SCALE, call -> shown("{0}", operand(call, 0).scale(), "{1}"));
    forms.add(Numerics.TRIM, this::trimmed);
    forms.add(Numerics.ABSOLUTE, size(text("{0}")));
    forms.add(
        Numerics.NEGATE,
        choose(finds(text("{0}"), "\\A[0.]*[1-9]"), "'-' || " + text("{0}"), size(text("{0}"))));
    forms.add(Numerics.ORDER_KEY, orderKey(text("{0}")));
    forms.add(
        Numerics.COMPARE,
        call ->
            typed(
                call,
                "CASE WHEN %1$s < %2$s THEN -1 WHEN %1$s > %2$s THEN 1 WHEN %1$s = %2$s THEN 0 END"
                    .formatted(orderKey("{0}"), orderKey("{1}"))));
    forms.add(Numerics.FIT, this::fit);
    forms.add(Numerics.FIT_QUOTIENT, this::fitQuotient);
    forms.add(Numerics.ROUND, this::round);
    forms.add(Numerics.ADD, sum("+"));
    forms.add(Numerics.SUBTRACT, sum("-"));
    forms.add(Numerics.REMAINDER, failsIf(isZero("{1}"), sum("%")));
    forms.add(Numerics.MULTIPLY, product());
    forms.add(
        Numerics.DIVIDE, call -> failsIf(isZero("{1}"), Templates.orJava(quotientOrNull(call))));
    centesimals(forms);
    forms.add(LongSums.GROUP, this::group);
    forms.add(LongSums.REST, "CASE WHEN NOT " + fitsGroups() + " THEN {0} END");
  }

  /** Oracle's arithmetic, which within a decimal's digits differs only in showing no scale. */
  private void centesimals(Forms forms) {
    forms.add(Centesimals.ADD, sum("+"));
    forms.add(Centesimals.SUBTRACT, sum("-"));
    forms.add(Centesimals.MULTIPLY, product());
    forms.add(Centesimals.DIVIDE, this::endingQuotient);
    forms.add(Centesimals.FIT_QUOTIENT, this::roundedQuotient);
    forms.add(Centesimals.NEAREST, Templates.when("length({0}) < 40", "{0}"));
    forms.add(
        Centesimals.COUNT,
        Templates.orJava(words.tryCast("split_part(" + text("{0}") + ", '.', 1)", Type.Int.INT32)));
  }

  /** The decimal as which an operand of a division is read. */
  private static Type.Decimal divided(Expr.Call call, int index) {
    return !Numerics.isHeldAsText(Templates.argumentType(call, index))
        ? operand(call, index)
        : index == 0 ? TERM : DIVISOR;
  }

  /** NULL where an operand or the quotient is too long. */
  private @Nullable String cutQuotient(Expr.Call call, int scale) {
    String cut =
        ArithmeticForms.cutQuotient(
            words, cast("{0}", divided(call, 0)), divided(call, 0), "{1}", divided(call, 1), scale);
    for (int i = 0; i < 2 && cut != null; i++) {
      if (Numerics.isHeldAsText(Templates.argumentType(call, i))) {
        cut = "CASE WHEN %s THEN %s END".formatted(fits("{" + i + "}", divided(call, i)), cut);
      }
    }
    return cut == null ? null : words.tryCast(cut, new Type.Decimal(MOST_DIGITS - 1, scale));
  }

  /** Only a quotient that soon ends is short of a decimal's digits. */
  private @Nullable String endingQuotient(Expr.Call call) {
    String cut = cutQuotient(call, ENDING_SCALE);
    return cut == null
        ? null
        : failsIf(
            isZero("{1}"),
            Templates.when(
                word(Word.PRODUCT_OR_NULL, cut, words.tryCast("{1}", divided(call, 1)))
                    + " = "
                    + words.tryCast("{0}", divided(call, 0)),
                "trim(TRAILING '.' FROM trim(TRAILING '0' FROM " + text(cut) + "))"));
  }

  private @Nullable String roundedQuotient(Expr.Call call) {
    int scale =
        Numerics.isHeldAsText(call.type())
            ? MOST_DIGITS
            : Numbers.asDecimal(call.type()).scale() + 1;
    String cut = cutQuotient(call, scale);
    return cut == null
        ? null
        : failsIf(
            isZero("{1}"),
            choose(
                cut + " IS NULL",
                RARE,
                casts.exact(cut, new Type.Decimal(MOST_DIGITS - 1, scale), call.type())));
  }

  private static Type.Decimal operand(Expr.Call call, int index) {
    return Numbers.asDecimal(Templates.argumentType(call, index));
  }

  private String text(String number) {
    return cast(number, Type.STRING);
  }

  private String trimmed(Expr.Call call) {
    boolean isWhole =
        call.arguments().getFirst() instanceof Expr.Call exact
            && exact.function().equals(Numerics.OF_EXACT)
            && operand(exact, 0).scale() == 0;
    return isWhole
        ? "{0}"
        : choose(
            word(Word.POSITION, "{0}", "'.'") + " > 0",
            "trim(TRAILING '.' FROM trim(TRAILING '0' FROM {0}))",
            "{0}");
  }

  private String isZero(String number) {
    return "NOT " + finds(text(number), "[1-9]");
  }

  private static String size(String text) {
    return "trim(LEADING '-' FROM " + text + ")";
  }

  private static String whole(String text) {
    return "split_part(" + size(text) + ", '.', 1)";
  }

  private static String fraction(String text) {
    return "split_part(" + text + " || '.', '.', 2)";
  }

  private static String scale(String text) {
    return "length(" + fraction(text) + ")";
  }

  /** The text of a decimal with only so many digits after its point. */
  private String shown(String decimal, int scale, String digits) {
    return scale == 0
        ? text(decimal)
        : "substr(%1$s, 1, length(%1$s) - %2$d + %3$s)"
            .formatted(text(decimal), scale, choose(digits + " = 0", "-1", digits));
  }

  private String fits(String text, Type.Decimal type) {
    return matches(
        text,
        "-?[0-9]{1,%d}(?:[.][0-9]{0,%d})?".formatted(Numbers.wholeDigits(type), type.scale()));
  }

  /** How far the first digit that is not zero stands before the point. */
  private static String exponent(String text) {
    return "(length(%s) - %s)".formatted(significant(text), scale(text));
  }

  private static String significant(String text) {
    return "trim(LEADING '0' FROM replace(" + size(text) + ", '.', ''))";
  }

  private String orderKey(String text) {
    String digits = "trim(TRAILING '0' FROM " + significant(text) + ")";
    return "CASE WHEN %s = '' THEN '1' WHEN %s THEN '0' || %s || translate(%1$s, '0123456789', '9876543210') || '~' ELSE '2' || %s || %1$s END"
        .formatted(
            digits,
            word(Word.STARTS_WITH, text, "'-'"),
            text("500000 - " + exponent(text)),
            text("500000 + " + exponent(text)));
  }

  /** The text with no more digits after its point than rounding to a scale looks at. */
  private String shortened(String text, long scale) {
    return "regexp_extract(%s, '-?[0-9]+(?:[.][0-9]{1,%d})?', 0)".formatted(text, scale + 1);
  }

  private @Nullable String fit(Expr.Call call) {
    Type source = Templates.argumentType(call, 0);
    Type target = call.type();
    if (Numerics.isHeldAsText(target)) {
      return null;
    } else if (!Numerics.isHeldAsText(source)) {
      return casts.exact("{0}", source, target);
    }
    Type.Decimal read = target instanceof Type.Decimal decimal ? decimal : Vocabulary.WHOLE;
    return orError(casts.exact(words.tryCast(shortened("{0}", read.scale()), read), read, target));
  }

  private @Nullable String round(Expr.Call call) {
    RoundingMode mode = Templates.option(call, 2, RoundingMode.class);
    if (!(Templates.constant(call, 1) instanceof Long digits)
        || digits < 0
        || digits > TERM.scale()) {
      return null;
    }
    Type.Decimal type = new Type.Decimal(MOST_DIGITS - 1, digits.intValue());
    String number = text("{0}");
    if (mode == RoundingMode.HALF_UP) {
      return Templates.orJava(text(words.tryCast(shortened(number, digits), type)));
    }
    String cut =
        words.tryCast(
            digits == 0 ? "split_part(" + number + ", '.', 1)" : shortened(number, digits - 1),
            type);
    if (mode == RoundingMode.DOWN) {
      return Templates.orJava(text(cut));
    } else if (digits > 0 || (mode != RoundingMode.FLOOR && mode != RoundingMode.CEILING)) {
      return null;
    }
    String moves =
        finds(number, (mode == RoundingMode.FLOOR ? "\\A-" : "\\A") + "[0-9]+[.]0*[1-9]");
    return Templates.orJava(
        text(cut + " + " + choose(moves, mode == RoundingMode.FLOOR ? "-1" : "1", "0")));
  }

  private String sum(String sign) {
    return Templates.when(
        fits(text("{0}"), TERM) + " AND " + fits(text("{1}"), TERM),
        shown(
            cast("{0}", TERM) + " " + sign + " " + cast("{1}", TERM),
            TERM.scale(),
            "greatest(%s, %s)".formatted(scale(text("{0}")), scale(text("{1}")))));
  }

  /** Tries the ways to share a decimal's digits out between the factors. */
  private String product() {
    String sql = RARE;
    Type.Decimal fine = new Type.Decimal(28, 20);
    Type.Decimal coarse = new Type.Decimal(9, 4);
    Type.Decimal even = new Type.Decimal(18, 6);
    for (List<Type.Decimal> types :
        List.of(List.of(fine, coarse), List.of(coarse, fine), List.of(even, even))) {
      Type.Decimal left = types.getFirst();
      Type.Decimal right = types.getLast();
      sql =
          choose(
              fits(text("{0}"), left) + " AND " + fits(text("{1}"), right),
              shown(
                  cast("{0}", left) + " * " + cast("{1}", right),
                  left.scale() + right.scale(),
                  "(%s + %s)".formatted(scale(text("{0}")), scale(text("{1}")))),
              sql);
    }
    return sql;
  }

  private @Nullable String fitQuotient(Expr.Call call) {
    if (Stream.concat(Stream.of(call), call.arguments().stream())
        .anyMatch(each -> Numerics.isHeldAsText(each.type()))) {
      String text = quotientOrNull(call);
      String fitted = fit(Numerics.FIT.call(call.type(), Column.fresh("", Type.Simple.NUMBER)));
      return fitted == null
          ? null
          : failsIf(
              isZero("{1}"),
              words.let(
                  "quotient",
                  text,
                  choose(
                      "quotient IS NULL", RARE, new Template(fitted).fill(List.of("quotient")))));
    }
    Type.Decimal left = operand(call, 0);
    Type.Decimal right = operand(call, 1);
    int scale = Numbers.asDecimal(call.type()).scale();
    int divisorShift = Math.max(right.scale(), left.scale() - scale);
    String cut = ArithmeticForms.cutQuotient(words, "{0}", left, "{1}", right, scale + 1);
    if (cut == null || divisorShift + scale >= SAFE_DIGITS) {
      return null;
    }
    Type.Decimal type = new Type.Decimal(MOST_DIGITS, scale + 1);
    return failsIf(
        "{1} = 0",
        Templates.when(
            "{0} BETWEEN -%1$s AND %1$s AND {1} BETWEEN -%2$s AND %2$s"
                .formatted(
                    "9".repeat(SAFE_DIGITS - divisorShift - scale),
                    "9".repeat(SAFE_DIGITS - divisorShift)),
            casts.exact(cast(cut, type), type, call.type())));
  }

  /** PostgreSQL gives a quotient at least 16 digits, counted in groups of four. */
  private String quotientOrNull(Expr.Call call) {
    String sql = cast("NULL", Type.STRING);
    for (int scale : QUOTIENT_SCALES.reversed()) {
      String cut = cutQuotient(call, scale);
      if (cut != null) {
        Type.Decimal type = new Type.Decimal(MOST_DIGITS - 1, scale);
        String half =
            cast(
                "'0.' || lpad('5', %s + 1, '0')".formatted(cast("digits", Type.Int.INT32)),
                new Type.Decimal(scale, scale));
        String rounded =
            words.let(
                "cut",
                cut,
                shown("cut + " + choose("cut < 0", negated(half, type), half), scale, "digits"));
        sql = choose("digits < " + scale, rounded, sql);
      }
    }
    String wanted =
        "16 - 4 * (%s - %s - %s)"
            .formatted(
                weight(text("{0}")),
                weight(text("{1}")),
                choose(firstGroup(text("{0}")) + " <= " + firstGroup(text("{1}")), "1", "0"));
    String digits =
        "greatest(%s, %s, %s)".formatted(wanted, scale(text("{0}")), scale(text("{1}")));
    return words.let("digits", digits, sql);
  }

  private String weight(String text) {
    return choose(
        significant(text) + " = ''",
        "0",
        cast("floor((" + exponent(text) + " - 1) / 4e0)", BIGINT));
  }

  private String firstGroup(String text) {
    return cast(
        "rpad('0' || %s, %s, '0')"
            .formatted(
                significant(text),
                cast(modulo("(" + exponent(text) + " - 1)", 4) + " + 2", Type.Int.INT32)),
        BIGINT);
  }

  private String fitsGroups() {
    return matches("{0}", "-?[0-9]{1,18}(?:[.][0-9]{0,54})?");
  }

  private @Nullable String group(Expr.Call call) {
    if (!(Templates.constant(call, 1) instanceof Long place)) {
      return null;
    }
    String digits =
        place == 0
            ? whole("{0}")
            : "rpad('0' || substr(%s, %d), 19, '0')"
                .formatted(fraction("{0}"), (place - 1) * 18 + 1);
    return strict(
        1,
        choose(
            fitsGroups(),
            cast(digits, BIGINT) + " * " + choose(word(Word.STARTS_WITH, "{0}", "'-'"), "-1", "1"),
            "0"));
  }
}
