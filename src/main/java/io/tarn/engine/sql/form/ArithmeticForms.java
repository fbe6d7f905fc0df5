package io.tarn.engine.sql.form;

import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Arithmetic;
import io.tarn.ir.function.arithmetic.Bitwise;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.numeric.Floats;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic and bits. Engines check INTEGER, BIGINT and decimals for overflow themselves, and keep
 * the scale of a sum or a product of decimals.
 */
final class ArithmeticForms extends Subject {
  private static final int MOST_DIGITS = Type.Decimal.MAX_PRECISION;

  ArithmeticForms(Vocabulary words) {
    super(words);
  }

  @Override
  void addTo(Forms forms) {
    forms.add(Arithmetic.ADD, call -> sum(call, "+"));
    forms.add(Arithmetic.SUBTRACT, call -> sum(call, "-"));
    forms.add(Arithmetic.MULTIPLY, this::product);
    forms.add(Arithmetic.DIVIDE, call -> quotient(call, false));
    forms.add(Arithmetic.DIVIDE_ROUNDING, call -> quotient(call, true));
    forms.add(Arithmetic.REMAINDER, this::remainder);
    forms.add(
        Arithmetic.NEGATE,
        call ->
            Numerics.isHeldAsText(call.type())
                ? null
                : checked(negated("{0}", call.type()), call.type()));
    forms.add(Arithmetic.FINITE, choose(isFinite("{0}"), "{0}", ERROR));
    forms.add(
        Arithmetic.NULL_IF_ZERO,
        call -> Numerics.isHeldAsText(call.type()) ? null : "CASE WHEN NOT {0} = 0 THEN {0} END");
    forms.add(Bitwise.AND, call -> bits(call, Word.BIT_AND, "AND"));
    forms.add(Bitwise.OR, call -> bits(call, Word.BIT_OR, "OR"));
    forms.add(Bitwise.XOR, call -> bits(call, Word.BIT_XOR, "<>"));
    forms.add(
        Bitwise.NOT,
        call ->
            call.type() instanceof Type.Int type
                ? typed(call, (type == Type.Int.UINT8 ? "255" : "-1") + " - {0}")
                : "NOT {0}");
    forms.add(Floats.ADD, call -> floating(call, "+"));
    forms.add(Floats.SUBTRACT, call -> floating(call, "-"));
    forms.add(Floats.MULTIPLY, call -> floating(call, "*"));
    forms.add(Floats.DIVIDE, call -> floating(call, "/"));
  }

  private String bits(Expr.Call call, Word word, String logic) {
    return call.type() instanceof Type.Int
        ? typed(call, word(word, "{0}", "{1}"))
        : strict(2, "{0} " + logic + " {1}");
  }

  /** Small integers and money have a narrower range than the types that hold them. */
  private String checked(String sql, Type type) {
    boolean isNarrow =
        type instanceof Type.Money
            || (type instanceof Type.Int integer && Numbers.bytes(integer) < Integer.BYTES);
    return isNarrow
        ? failsIf(
            "%s NOT BETWEEN %s AND %s".formatted(sql, Numbers.minimum(type), Numbers.maximum(type)),
            cast(sql, type))
        : type instanceof Type.Decimal ? cast(sql, type) : sql;
  }

  private static boolean isNative(Type type) {
    return type instanceof Type.Int || Numbers.isFloating(type);
  }

  private static boolean areDecimals(Expr.Call call) {
    return Stream.concat(Stream.of(call), call.arguments().stream())
        .allMatch(each -> Numbers.isExact(each.type()) && !Numerics.isHeldAsText(each.type()));
  }

  private static Type.Decimal operand(Expr.Call call, int index) {
    return Numbers.asDecimal(Templates.argumentType(call, index));
  }

  /** Spark computes REALs as doubles in some operators. */
  private String plain(Expr.Call call, String sign) {
    String sql = "({0} " + sign + " {1})";
    return call.type() == Type.Simple.REAL ? typed(call, sql) : checked(sql, call.type());
  }

  private @Nullable String sum(Expr.Call call, String sign) {
    if (isNative(call.type())) {
      return plain(call, sign);
    } else if (!areDecimals(call)) {
      return null;
    }
    Type.Decimal both = Numbers.covering(operand(call, 0), operand(call, 1));
    if (both.precision() < MOST_DIGITS || both.scale() <= Numbers.asDecimal(call.type()).scale()) {
      return plain(call, sign);
    }
    // The result has less scale, so it may fit where the exact sum does not.
    String most = "0" + "9".repeat(Math.max(0, MOST_DIGITS - both.scale() - 1));
    return both.scale() == MOST_DIGITS
        ? null
        : Templates.unless(
            "{0} NOT BETWEEN 0 - %1$s AND %1$s OR {1} NOT BETWEEN 0 - %1$s AND %1$s"
                .formatted(cast("'" + most + "'", Vocabulary.WHOLE)),
            plain(call, sign));
  }

  private @Nullable String product(Expr.Call call) {
    if (isNative(call.type())) {
      return plain(call, "*");
    } else if (!areDecimals(call)
        || operand(call, 0).scale() + operand(call, 1).scale() > MOST_DIGITS) {
      return null;
    }
    boolean rounds =
        operand(call, 0).scale() + operand(call, 1).scale()
            > Numbers.asDecimal(call.type()).scale();
    return rounds && operand(call, 0).precision() + operand(call, 1).precision() > MOST_DIGITS
        ? Templates.orJava(checked(word(Word.PRODUCT_OR_NULL, "{0}", "{1}"), call.type()))
        : plain(call, "*");
  }

  private @Nullable String quotient(Expr.Call call, boolean rounds) {
    boolean isSafe =
        Templates.constant(call, 1) instanceof Number divisor && divisor.doubleValue() > 0;
    if (call.type() instanceof Type.Int type) {
      String sql = checked(typed(call, word(Word.QUOTIENT, "{0}", "{1}")), type);
      return isSafe
          ? typed(call, word(Word.QUOTIENT, "{0}", "{1}"))
          : failsIf(
              "{1} = 0 OR ({1} = -1 AND {0} = %s)".formatted(words.literal(type.minimum(), type)),
              sql);
    }
    if (Numbers.isFloating(call.type())) {
      String byZero =
          rounds
              ? typed(
                  call,
                  "{0} * "
                      + words.literal(Double.POSITIVE_INFINITY, DOUBLE)
                      + " * "
                      + choose("substr(" + cast("{1}", Type.STRING) + ", 1, 1) = '-'", "-1", "1"))
              : ERROR;
      return isSafe ? plain(call, "/") : choose("{1} = 0", byZero, plain(call, "/"));
    }
    if (!areDecimals(call)) {
      return null;
    }
    int scale = Numbers.asDecimal(call.type()).scale();
    String cut =
        cutQuotient(
            words, "{0}", operand(call, 0), "{1}", operand(call, 1), rounds ? scale + 1 : scale);
    if (cut == null) {
      return null;
    }
    String sql =
        Templates.orJava(
            call.type() instanceof Type.Money
                ? checked(cut, call.type())
                : words.tryCast(cut, call.type()));
    return isSafe ? sql : failsIf("{1} = 0", sql);
  }

  /**
   * A quotient that is cut at a scale. Engines round theirs, so what would be cut off is first
   * taken from the dividend. The SQL gives NULL where the engine's decimals are too short.
   */
  static @Nullable String cutQuotient(
      Vocabulary words,
      String dividend,
      Type.Decimal left,
      String divisor,
      Type.Decimal right,
      int scale) {
    int aligned = Math.max(left.scale(), scale + right.scale());
    if (aligned >= MOST_DIGITS) {
      return null;
    }
    Type.Decimal wide = new Type.Decimal(MOST_DIGITS, aligned);
    String whole = words.tryCast(dividend, wide);
    String unit =
        words.literal(
            BigDecimal.ONE.movePointLeft(scale), new Type.Decimal(Math.max(1, scale), scale));
    String step = words.tryCast(words.cast(divisor, right) + " * " + unit, wide);
    return words.exactQuotient(
        words.cast("%1$s - %1$s %% %2$s".formatted(whole, step), wide),
        aligned,
        words.cast(divisor, right),
        right.scale(),
        scale);
  }

  private @Nullable String remainder(Expr.Call call) {
    if (!isNative(call.type())
        && !(areDecimals(call)
            && Numbers.covering(operand(call, 0), operand(call, 1)).precision() <= MOST_DIGITS)) {
      return null;
    }
    String sql = typed(call, "{0} % {1}");
    return Templates.constant(call, 1) instanceof Number divisor && divisor.doubleValue() != 0
        ? sql
        : failsIf("{1} = 0", sql);
  }

  /** PostgreSQL's floats neither overflow nor vanish unnoticed. */
  private String floating(Expr.Call call, String sign) {
    String sql = typed(call, "{0} " + sign + " {1}");
    String infinite = "abs(%s) = " + words.literal(Double.POSITIVE_INFINITY, DOUBLE);
    String lost = infinite.formatted(sql);
    if (sign.equals("*") || sign.equals("/")) {
      lost = "(%s OR (%s = 0 AND {0} <> 0 AND {1} <> 0))".formatted(lost, sql);
    }
    String checked =
        failsIf(
            "%s AND NOT %s AND NOT %s"
                .formatted(lost, infinite.formatted("{0}"), infinite.formatted("{1}")),
            sql);
    return sign.equals("/")
        ? choose("{1} = 0", choose(word(Word.IS_NAN, "{0}"), "{0}", ERROR), checked)
        : checked;
  }
}
