package io.tarn.engine.sql.form;

import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.cast.Cast;
import io.tarn.ir.function.cast.NumberCasts;
import io.tarn.ir.function.cast.NumberReading;
import io.tarn.ir.function.cast.NumberWriting;
import io.tarn.ir.function.cast.ObjectIds;
import io.tarn.ir.function.cast.SmallCasts;
import io.tarn.ir.function.cast.TextCasts;
import io.tarn.ir.function.numeric.Floats;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Conversions among numbers, and between numbers and text. */
final class NumberCastForms extends Subject {
  /** A double holds every number of this many digits. */
  private static final int DOUBLE_DIGITS = 15;

  /**
   * Up to this scale, the power of ten has no more than half of a double's bits beside its zeros.
   */
  private static final int MOST_SPLIT_SCALE = 11;

  private static final String DIGITS = "(?:[0-9]{1,38}(?:[.][0-9]{1,38})?|[.][0-9]{1,38})";

  NumberCastForms(Vocabulary words) {
    super(words);
  }

  @Override
  void addTo(Forms forms) {
    forms.add(NumberCasts.ROUND, call -> convert(call, false));
    forms.add(NumberCasts.CUT, call -> convert(call, true));
    forms.add(NumberCasts.WRAP, this::wrap);
    forms.add(NumberCasts.SATURATE, call -> Templates.orJava(words.tryCast("{0}", call.type())));
    forms.add(Floats.OF_NUMBER, this::toFloat);
    forms.add(
        Floats.TO_INTEGER,
        call ->
            choose(
                "abs({0}) < 9e18",
                exact(
                    cast(word(Word.ROUND_TO_EVEN, cast("{0}", DOUBLE)), BIGINT),
                    BIGINT,
                    call.type()),
                RARE));
    forms.add(
        ObjectIds.OF_INTEGER, Templates.when("{0} BETWEEN 0 AND 2147483647", cast("{0}", BIGINT)));
    forms.add(NumberReading.READ, call -> read(call, false));
    forms.add(NumberReading.READ_PLAIN, call -> read(call, true));
    forms.add(NumberWriting.WRITE, this::write);
    forms.add(NumberWriting.WRITE_PLAIN, call -> plainText(Templates.argumentType(call, 0)));
    forms.add(SmallCasts.TRUTH_WORD, cast("{0}", Type.STRING));
    forms.add(Cast.ofFailing(TextCasts.READ), this::input);
  }

  private @Nullable String convert(Expr.Call call, boolean cuts) {
    Type source = Templates.argumentType(call, 0);
    Type target = call.type();
    if (Numerics.isHeldAsText(source) || Numerics.isHeldAsText(target)) {
      return Numbers.isExact(source)
              && !Numbers.isTruthValue(source)
              && target == Type.Simple.NUMBER
          ? cast("{0}", Type.STRING)
          : null;
    } else if (Numbers.isTruthValue(target)) {
      return Numbers.isTruthValue(source) ? "{0}" : "NOT {0} = 0";
    } else if (Numbers.isTruthValue(source)) {
      return Numbers.isFloating(target)
          ? cast(cast("{0}", Type.Int.INT32), target)
          : exact(cast("{0}", Type.Int.INT32), Type.Int.INT32, target);
    } else if (target == DOUBLE) {
      return toDouble(source);
    } else if (target == Type.Simple.REAL) {
      return source == DOUBLE
          ? Templates.unless("abs({0}) > 3.4e38", cast("{0}", target))
          : cast(toDouble(source), target);
    } else if (Numbers.isFloating(source)) {
      return ofFloating(target, cuts);
    }
    return exact(
        cuts && Numbers.asDecimal(source).scale() > 0 ? "({0} - {0} % 1)" : "{0}", source, target);
  }

  /** Trino divides the digits of a short decimal as a double, which may round twice. */
  private String toDouble(Type source) {
    boolean isLong =
        Numbers.isExact(source)
            && !(source instanceof Type.Int)
            && Numbers.asDecimal(source).precision() > DOUBLE_DIGITS;
    return cast(
        isLong
            ? cast(
                "{0}",
                new Type.Decimal(Type.Decimal.MAX_PRECISION, Numbers.asDecimal(source).scale()))
            : "{0}",
        DOUBLE);
  }

  /** Rounds an exact number to an exact type. */
  String exact(String value, Type source, Type target) {
    int scale = Numbers.asDecimal(target).scale();
    if (Numbers.spans(target, source)) {
      return cast(
          target instanceof Type.Int && !(source instanceof Type.Int)
              ? cast(value, Vocabulary.WHOLE)
              : value,
          target);
    }
    if (target instanceof Type.Decimal) {
      return orError(words.tryCast(value, target));
    }
    // Spark cuts the fraction where it casts to an integer.
    String rounded =
        source instanceof Type.Int
            ? value
            : words.tryCast(value, new Type.Decimal(Type.Decimal.MAX_PRECISION, scale));
    Function<BigDecimal, String> bound = limit -> words.literal(limit, Numbers.asDecimal(target));
    String range =
        source instanceof Type.Int && target instanceof Type.Int integer
            ? words.literal(integer.minimum(), BIGINT)
                + " AND "
                + words.literal(integer.maximum(), BIGINT)
            : bound.apply(Numbers.minimum(target)) + " AND " + bound.apply(Numbers.maximum(target));
    return choose(rounded + " BETWEEN " + range, cast(rounded, target), ERROR);
  }

  private @Nullable String ofFloating(Type target, boolean cuts) {
    String number = cast("{0}", DOUBLE);
    int scale = Numbers.asDecimal(target).scale();
    if (cuts) {
      return choose("abs({0}) < 9e18", exact(cast(cut(number), BIGINT), BIGINT, target), RARE);
    } else if (scale > MOST_SPLIT_SCALE) {
      return null;
    }
    Type.Decimal whole = new Type.Decimal(DOUBLE_DIGITS + 1, 0);
    String unit =
        words.literal(
            BigDecimal.ONE.movePointLeft(scale), new Type.Decimal(Math.max(1, scale), scale));
    String value =
        "(" + cast(cast(roundedUnits(number, scale), BIGINT), whole) + " * " + unit + ")";
    return choose(
        isSplittable(number, scale),
        exact(value, new Type.Decimal(whole.precision(), scale), target),
        RARE);
  }

  static String isSplittable(String number, int scale) {
    return "abs(" + number + ") < 1e" + (DOUBLE_DIGITS - scale);
  }

  static boolean splitsAt(long scale) {
    return scale >= 0 && scale <= MOST_SPLIT_SCALE;
  }

  /**
   * A double times a power of ten, rounded half away from zero by its exact value, where engines go
   * by its shortest text. Veltkamp's split into two halves makes each product exact.
   */
  String roundedUnits(String number, long scale) {
    String size = "abs(" + number + ")";
    String high = "(%1$s * 134217729e0 - (%1$s * 134217729e0 - %1$s))".formatted(size);
    String down = cast("floor(" + size + " * 1e" + scale + ")", DOUBLE);
    String excess =
        "(%2$s * 1e%3$d - (%4$s + 5e-1)) + (%1$s - %2$s) * 1e%3$d"
            .formatted(size, high, scale, down);
    return "(sign(%s) * (%s + %s) + 0e0)"
        .formatted(number, down, choose(excess + " >= 0", "1", "0"));
  }

  private String wrap(Expr.Call call) {
    Type.Int type = (Type.Int) call.type();
    if (type == BIGINT || Numbers.spans(type, Templates.argumentType(call, 0))) {
      return typed(call, "{0}");
    }
    long span = type.maximum() - type.minimum() + 1;
    return typed(
        call,
        modulo("(%s %% %d + %d)".formatted(cast("{0}", BIGINT), span, -type.minimum()), span)
            + " - "
            + -type.minimum());
  }

  private @Nullable String toFloat(Expr.Call call) {
    Type source = Templates.argumentType(call, 0);
    if (Numerics.isHeldAsText(source)) {
      return Templates.when("length({0}) < 38", typed(call, "{0}"));
    } else if (source == DOUBLE) {
      return Templates.when("abs({0}) BETWEEN 1e-37 AND 1e38 OR {0} = 0", typed(call, "{0}"));
    }
    return call.type() == DOUBLE
        ? toDouble(source)
        : typed(call, source instanceof Type.Decimal ? cast("{0}", Type.STRING) : "{0}");
  }

  /** Engines read more spellings than these, so they are trusted only with plain digits. */
  private @Nullable String read(Expr.Call call, boolean isPlain) {
    Type type = call.type();
    if (Numbers.isTruthValue(type)) {
      String word = "lower({0})";
      return isPlain
          ? null
          : choose(
              word + " IN ('0', '1', 'true', 'false')",
              word + " IN ('1', 'true')",
              choose(finds("{0}", "(?i)[^-+ 0-9truefals]"), ERROR, RARE));
    } else if (Numerics.isHeldAsText(type)) {
      return null;
    }
    // Text with a character that no spelling has is surely an error.
    String foreign =
        type instanceof Type.Int
            ? "[!-*,./:-~]"
            : Numbers.isFloating(type)
                ? "[!-*,/:-@BCGHJ-MO-SU-XZ-`bcghj-mo-su-xz-~]"
                : "[!#%-*/:-DF-df-~]";
    String rest =
        choose(
            finds("{0}", foreign)
                + (isPlain || type instanceof Type.Decimal ? " OR " + matches("{0}", " *") : ""),
            ERROR,
            RARE);
    if (!isPlain && !(type instanceof Type.Decimal)) {
      rest = choose(matches("{0}", " {0,100}"), cast("0", type), rest);
    }
    if (!isPlain && Numbers.isFloating(type)) {
      rest = choose(finds("{0}", "(?i)[afinty]"), ERROR, rest);
    }
    return digits(type, rest);
  }

  private String digits(Type type, String otherwise) {
    String trimmed = "trim(BOTH ' ' FROM {0})";
    String number =
        type instanceof Type.Int
            ? "[0-9]{1,38}"
            : Numbers.isFloating(type) ? DIGITS + "(?:[eE][+-]?[0-9]{1,2})?" : DIGITS;
    String value;
    if (Numbers.isFloating(type)) {
      value =
          type == DOUBLE
              ? cast(trimmed, type)
              : Templates.unless(
                  "abs(%s) > 3.4e38".formatted(cast(trimmed, DOUBLE)),
                  cast(cast(trimmed, DOUBLE), type));
    } else {
      Type wide =
          type instanceof Type.Int
              ? BIGINT
              : type instanceof Type.Money ? new Type.Decimal(Type.Decimal.MAX_PRECISION, 4) : type;
      value =
          wide.equals(type)
              ? orError(words.tryCast(trimmed, type))
              : exact(words.tryCast(trimmed, wide), wide, type);
    }
    return choose(matches("{0}", " {0,100}[+-]?" + number + " {0,100}"), value, otherwise);
  }

  private @Nullable String input(Expr.Call call) {
    Type type = call.type();
    if (type instanceof Type.Int) {
      return digits(type, choose(finds("{0}", "[!-*,./:-~]") + " OR {0} = ''", ERROR, RARE));
    } else if (type == DOUBLE || (type instanceof Type.Decimal && !Numerics.isHeldAsText(type))) {
      return digits(type, RARE);
    } else if (type == Type.Simple.NUMBER) {
      return Templates.when(
          matches("{0}", "(?!-0[.0]*\\z)-?(?:0|[1-9][0-9]{0,999})(?:[.][0-9]{1,999})?"), "{0}");
    } else if (type == Type.Simple.BOOLEAN) {
      return Templates.when(
          "{0} IN ('t', 'true', '1', 'f', 'false', '0')", "{0} IN ('t', 'true', '1')");
    }
    return type == Type.Simple.UUID
        ? Templates.when(matches("{0}", TextForms.UUID_TEXT), "lower({0})")
        : null;
  }

  private @Nullable String plainText(Type source) {
    if (Numbers.isTruthValue(source)) {
      return cast(cast("{0}", Type.Int.INT32), Type.STRING);
    }
    return Numbers.isFloating(source) ? null : cast("{0}", Type.STRING);
  }

  private @Nullable String write(Expr.Call call) {
    Type source = Templates.argumentType(call, 0);
    if (!(Templates.constant(call, 1) instanceof Long style)) {
      return null;
    }
    String text = plainText(source);
    if (source instanceof Type.Money && style != 2 && style != 126) {
      String cents = cast(cast("{0}", new Type.Decimal(18, 2)), Type.STRING);
      text = style == 0 ? cents : replacing(cents, "([0-9])(?=(?:[0-9]{3})+[.])", "$1,");
    }
    Type.Text target = (Type.Text) call.type();
    if (text == null
        || target.length() == Type.UNLIMITED
        || (source instanceof Type.Int
            && target.length() > Numbers.asDecimal(source).precision())) {
      return text;
    }
    boolean stars = source instanceof Type.Int && source != BIGINT && !target.national();
    return choose("length(" + text + ") > " + target.length(), stars ? "'*'" : ERROR, text);
  }
}
