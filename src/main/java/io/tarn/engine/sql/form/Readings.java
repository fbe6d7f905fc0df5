package io.tarn.engine.sql.form;

import io.tarn.engine.sql.Instants;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.temporal.Moments;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.time.LocalDate;

/**
 * What the forms of dates and times are written with. Every such value has a reading, a timestamp.
 */
abstract class Readings extends Subject {
  static final long SECOND = 1_000_000;
  static final long DAY = 86_400 * SECOND;

  /** From 1970 to the day on which a time alone falls. */
  private static final long DAY_ZERO = Moments.DAY_ZERO.toEpochDay() * DAY;

  Readings(Vocabulary words) {
    super(words);
  }

  /** An argument's local date and time. */
  final String reading(Expr.Call call, int index) {
    String value = "{" + index + "}";
    return switch (Templates.argumentType(call, index)) {
      case Type.Simple.DATE -> cast(value, Vocabulary.TIMESTAMP);
      case Type.Time _ -> word(Word.OF_EPOCH_MICROSECONDS, "(" + value + " + " + DAY_ZERO + ")");
      case Type.TimestampWithOffset _ ->
          word(
              Word.OF_EPOCH_MICROSECONDS,
              "(%s + %s * 60000000)".formatted(utcMicroseconds(value), offsetMinutes(value)));
      default -> value;
    };
  }

  final String offsetMinutes(String packed) {
    return cast(
        modulo(packed, Instants.OFFSET_SPAN.longValue()) + " - " + Instants.OFFSET_BIAS, BIGINT);
  }

  final String utcMicroseconds(String packed) {
    return cast(
        "(%s - %s) * 0.0001".formatted(packed, modulo(packed, Instants.OFFSET_SPAN.longValue())),
        BIGINT);
  }

  final String packed(String utcMicroseconds, String offsetMinutes) {
    return cast(
        "%s * %s + %s + %d"
            .formatted(
                cast(utcMicroseconds, new Type.Decimal(19, 0)),
                Instants.OFFSET_SPAN,
                offsetMinutes,
                Instants.OFFSET_BIAS),
        Vocabulary.WHOLE);
  }

  /** A reading as a value of a type that has no offset. */
  final String valueOf(String reading, Type type) {
    return type instanceof Type.Time
        ? modulo(word(Word.EPOCH_MICROSECONDS, reading), DAY)
        : cast(reading, type);
  }

  final String truncated(String unit, String reading) {
    return cast("date_trunc('" + unit + "', " + reading + ")", Vocabulary.TIMESTAMP);
  }

  final String plusDays(String reading, String days) {
    return word(Word.ADD_WHOLE_DAYS, reading, days);
  }

  final String plusMicroseconds(String reading, String count, long unit) {
    String amount = cast(count, BIGINT);
    if (unit % DAY == 0) {
      return plusDays(reading, unit == DAY ? count : "(" + amount + " * " + unit / DAY + ")");
    }
    return unit % 1000 == 0
        ? word(Word.ADD_MILLISECONDS, reading, "(" + amount + " * " + unit / 1000 + ")")
        : word(
            Word.OF_EPOCH_MICROSECONDS,
            "(%s + %s * %d)".formatted(word(Word.EPOCH_MICROSECONDS, reading), amount, unit));
  }

  final String isOutside(String reading, int firstYear, int lastYear) {
    return "%s NOT BETWEEN %s AND %s"
        .formatted(
            reading,
            words.literal(LocalDate.of(firstYear, 1, 1).atStartOfDay(), Vocabulary.TIMESTAMP),
            words.literal(
                LocalDate.of(lastYear, 12, 31).atTime(23, 59, 59, 999_999_000),
                Vocabulary.TIMESTAMP));
  }

  /** Uses the SQL where a date or timestamp is finite, and has a year of four digits. */
  final String usually(Expr.Call call, int index, String sql) {
    boolean isDate = Templates.argumentType(call, index) == Type.Simple.DATE;
    String value = "{" + index + "}";
    return Templates.unless(
        isDate
            ? value + " NOT BETWEEN DATE '0001-01-01' AND DATE '9999-12-31'"
            : isOutside(value, 1, 9999),
        sql);
  }
}
