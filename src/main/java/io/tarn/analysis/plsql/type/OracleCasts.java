package io.tarn.analysis.plsql.type;

import io.tarn.analysis.postgres.PostgresTypes;
import io.tarn.analysis.rules.TypeRules.Conversion;
import io.tarn.analysis.type.Constants;
import io.tarn.analysis.type.ExactNumbers;
import io.tarn.analysis.type.RowConversions;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.calendar.Datetimes;
import io.tarn.ir.function.calendar.MomentArithmetic;
import io.tarn.ir.function.calendar.Spans;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.cast.NumberCasts;
import io.tarn.ir.function.cast.SmallCasts;
import io.tarn.ir.function.model.IntervalModels;
import io.tarn.ir.function.numeric.Centesimals;
import io.tarn.ir.function.numeric.Floats;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.function.text.Codes;
import io.tarn.ir.function.text.Compositions;
import io.tarn.ir.function.text.FilledTexts;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;

/** Writes out the conversion of a value to another type. */
final class OracleCasts {
  private static final int MOST_BYTES_PER_CHARACTER = 4;

  private final OracleTypes rules;

  OracleCasts(OracleTypes rules) {
    this.rules = rules;
  }

  /** A value of another dialect's type as one of the nearest of Oracle's. */
  Expr own(Expr value) {
    Type nearest = nearest(value.type());
    if (nearest.equals(value.type())) {
      return value;
    }
    return switch (value.type()) {
      case Type.Simple.DATE -> datetime(value, nearest);
      case Type.Simple.DATETIME, Type.Simple.SMALL_DATETIME -> Lengths.relabel(value, nearest);
      case Type.Money _, Type.Decimal _ -> Lengths.relabel(value, nearest);
      case Type.Simple.BIT -> NumberCasts.ROUND.call(false, nearest, value);
      default -> Lengths.relabel(foreignRules().output(value), nearest);
    };
  }

  private static Type nearest(Type type) {
    return switch (type) {
      case Type.Simple.DATE, Type.Simple.SMALL_DATETIME -> Type.DATE_WITH_TIME;
      case Type.Simple.DATETIME -> new Type.Timestamp(3);
      case Type.Money money -> money.asDecimal();
      case Type.Simple.BIT -> Type.Int.INT32;
      case Type.Decimal _ when Numerics.isHeldAsText(type) -> Type.Simple.NUMBER;
      case Type.Array _, Type.Row _, Type.Document _, Type.Pseudo _ -> type;
      case Type.Simple.VOID, Type.Simple.DYNAMIC -> type;
      default -> Family.of(type) == Family.OTHER ? Type.VARCHAR : type;
    };
  }

  private static PostgresTypes foreignRules() {
    return new PostgresTypes(Setting::initial);
  }

  /**
   * @param column how an error names the column that the value goes into, if any
   */
  Expr convert(Expr given, Type target, Conversion conversion, String column) {
    if (given.type().equals(target)) {
      return given;
    } else if (Family.isAbsent(given)) {
      return conversion == Conversion.ASSIGN
              && given.type() != Type.Simple.NULL
              && target instanceof Type.Text text
              && text.padded()
              && text.length() != Type.UNLIMITED
          ? new Expr.Constant(" ".repeat(text.length()), target)
          : Expr.nullOf(target);
    } else if (!nearest(target).equals(target)) {
      return foreignRules()
          .convert(convert(given, nearest(target), conversion, column), target, Conversion.CAST);
    }
    Expr value =
        given.type() == Type.Simple.UNKNOWN
            ? FilledTexts.NULL_IF_EMPTY.call(Type.VARCHAR, Lengths.relabel(given, Type.VARCHAR))
            : own(given);
    return Constants.fold(
        switch (Family.of(target)) {
          case NUMBER -> number(value, target, conversion);
          // A cast cuts only what was text already.
          case TEXT ->
              fitted(
                  text(value),
                  target,
                  conversion == Conversion.CAST && Family.of(value) == Family.NUMBER
                      ? Conversion.IMPLICIT
                      : conversion,
                  column);
          case DATETIME ->
              Family.of(value) == Family.DATETIME
                  ? datetime(value, target)
                  : read(given, value, target);
          case INTERVAL -> IntervalModels.READ.call(target, requireText(value, target));
          case BYTES ->
              fitted(
                  value.type() instanceof Type.Binary
                      ? value
                      : FilledTexts.FROM_HEX.call(Type.BYTES, requireText(value, target)),
                  target,
                  conversion,
                  column);
          case BOOLEAN -> truth(value);
          case UNTYPED, OTHER -> composite(value, target, conversion);
        });
  }

  /** Clients write the dates of their parameters in ISO's order. */
  private Expr read(Expr given, Expr text, Type target) {
    if (given.type() == Type.Simple.UNKNOWN) {
      return rules.implicit(
          new PostgresTypes(rules.context()).cast(text, OracleTypes.TIMESTAMP), target);
    }
    return rules.models().converted(requireText(text, target), target);
  }

  private Expr requireText(Expr value, Type target) {
    if (Family.of(value) != Family.TEXT) {
      throw rules.mismatch(target, value.type());
    }
    return value;
  }

  private Expr number(Expr value, Type target, Conversion conversion) {
    if (value.type().equals(target)) {
      return value;
    } else if (Family.of(value) == Family.BOOLEAN && conversion == Conversion.CAST) {
      return number(NumberCasts.ROUND.call(false, Type.Int.INT32, value), target, conversion);
    } else if (Family.of(value) != Family.NUMBER) {
      Type read = Numbers.isFloating(target) ? Type.Simple.DOUBLE : Type.Simple.NUMBER;
      return number(rules.models().converted(requireText(value, target), read), target, conversion);
    } else if (Numbers.isFloating(target)) {
      return Floats.OF_NUMBER.call(target, value);
    } else if (Numbers.isFloating(value.type())) {
      return number(Centesimals.OF_FLOAT.call(Type.Simple.NUMBER, value), target, conversion);
    } else if (target == Type.Simple.NUMBER) {
      return Numerics.OF_EXACT.call(target, value);
    }
    Expr narrow = ExactNumbers.narrowed(value);
    boolean intoVariable = conversion == Conversion.ASSIGN || rules.isProcedural();
    return narrow.type().equals(target)
        ? narrow
        : (intoVariable ? Centesimals.ASSIGN : Numerics.FIT).call(target, narrow);
  }

  private Expr text(Expr value) {
    return switch (Family.of(value)) {
      case TEXT -> value;
      case NUMBER, DATETIME -> rules.models().converted(value, Type.VARCHAR);
      case INTERVAL -> intervalText(value);
      case BYTES -> Codes.TO_HEX.call(Type.VARCHAR, value);
      case BOOLEAN ->
          Compositions.UPPER.call(Type.VARCHAR, SmallCasts.TRUTH_WORD.call(Type.VARCHAR, value));
      case UNTYPED, OTHER -> throw rules.mismatch(Type.VARCHAR, value.type());
    };
  }

  /**
   * An interval that has just been computed shows nine digits of days, and any other the usual two.
   */
  private static Expr intervalText(Expr value) {
    if (value instanceof Expr.Call call && call.function().equals(Spans.FIT)) {
      return IntervalModels.WRITE.call(
          Type.VARCHAR, value, call.arguments().get(1), call.arguments().get(2));
    }
    boolean computed = value instanceof Expr.Call;
    boolean isDifference =
        value instanceof Expr.Call call && call.function().equals(MomentArithmetic.DIFFERENCE);
    return IntervalModels.WRITE.call(
        Type.VARCHAR,
        value,
        Expr.integer(computed ? 9 : 2),
        Expr.integer(computed && !isDifference ? 9 : 6));
  }

  /** In SQL a cast cuts text that is too long; anywhere else that is an error. */
  private Expr fitted(Expr value, Type target, Conversion conversion, String column) {
    if (surelyFits(value.type(), target)) {
      return Lengths.relabel(value, target);
    }
    if (conversion == Conversion.STORE) {
      return FilledTexts.FIT.call(target, value, Expr.string(column));
    }
    if (conversion != Conversion.CAST || rules.isProcedural()) {
      return FilledTexts.FIT.call(target, value);
    }
    return countsBytes(target)
        ? FilledTexts.FIT.call(
            target,
            FilledTexts.BYTE_PREFIX.call(
                Type.VARCHAR, value, Expr.integer(Lengths.lengthOf(target))))
        : Lengths.fit(value, target, false);
  }

  private static boolean surelyFits(Type given, Type target) {
    long from = Lengths.lengthOf(given);
    long to = Lengths.lengthOf(target);
    if (to == Type.UNLIMITED) {
      return true;
    } else if (Lengths.isPadded(target)) {
      return Lengths.isPadded(given) && from == to && countsBytes(given) == countsBytes(target);
    }
    return from != Type.UNLIMITED
        && from * (countsBytes(target) && !countsBytes(given) ? MOST_BYTES_PER_CHARACTER : 1) <= to;
  }

  static boolean countsBytes(Type type) {
    return type instanceof Type.Text text && text.countsBytes();
  }

  private Expr datetime(Expr value, Type target) {
    boolean widens =
        value.type() instanceof Type.Timestamp(int from, _)
            && target instanceof Type.Timestamp(int to, _)
            && from <= to;
    if (widens) {
      return Lengths.relabel(value, target);
    }
    boolean zoned = value.type() instanceof Type.Instant || !(target instanceof Type.Timestamp);
    return Datetimes.CONVERT.call(
        target, value, zoned ? rules.setting(Setting.TIME_ZONE) : Expr.string("UTC"));
  }

  private Expr truth(Expr value) {
    return switch (Family.of(value)) {
      case NUMBER -> rules.compare(Comparison.NOT_EQUAL, value, Expr.integer(0));
      case TEXT -> foreignRules().cast(Lengths.relabel(value, Type.STRING), Type.Simple.BOOLEAN);
      default -> throw rules.mismatch(Type.Simple.BOOLEAN, value.type());
    };
  }

  private Expr composite(Expr value, Type target, Conversion conversion) {
    if (value.type() instanceof Type.Array && target instanceof Type.Array(Type element, _)) {
      return Lengths.relabel(
          Expr.Each.of(value, each -> rules.convert(each, element, conversion)), target);
    } else if (value.type() instanceof Type.Row from
        && target instanceof Type.Row to
        && from.fields().size() == to.fields().size()) {
      return RowConversions.convert(rules, value, to, conversion);
    }
    throw rules.mismatch(target, value.type());
  }
}
