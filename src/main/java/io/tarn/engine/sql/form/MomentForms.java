package io.tarn.engine.sql.form;

import io.tarn.ir.function.Templates;
import io.tarn.ir.function.calendar.MomentMaking;
import io.tarn.ir.function.temporal.DateArithmetic;
import io.tarn.ir.function.temporal.DateAssembly;
import io.tarn.ir.function.temporal.DateFields;
import io.tarn.ir.function.temporal.DatePart;
import io.tarn.ir.function.temporal.Moments;
import io.tarn.ir.function.temporal.TemporalArithmetic;
import io.tarn.ir.function.temporal.TemporalCasts;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The dates and times of T-SQL and LPSQL. */
final class MomentForms extends Readings {
  /** From Sunday 31 December of the year 0 to 1970: counts from there are never negative. */
  private static final long DAYS_BEFORE_EPOCH = 719_163;

  MomentForms(Vocabulary words) {
    super(words);
  }

  @Override
  void addTo(Forms forms) {
    forms.add(TemporalCasts.CONVERT, this::convert);
    forms.add(TemporalCasts.TO_UTC, word(Word.OF_EPOCH_MICROSECONDS, utcMicroseconds("{0}")));
    forms.add("stored_offset", call -> typed(call, offsetMinutes("{0}")));
    forms.add(
        "stored_instant",
        _ -> packed(word(Word.EPOCH_MICROSECONDS, cast("{0}", Vocabulary.TIMESTAMP)), "{1}"));
    forms.add(DateFields.FIELD, this::field);
    forms.add(DateArithmetic.ADD, this::add);
    forms.add(DateArithmetic.BOUNDARIES, this::boundaries);
    forms.add(DateArithmetic.TRUNCATE, this::truncate);
    forms.add(DateArithmetic.MONTH_END, word(Word.MONTH_END, "{0}"));
    forms.add(
        TemporalArithmetic.ADD_DAYS,
        call ->
            Templates.unless(
                "{1} NOT BETWEEN -4000000 AND 4000000",
                checked(plusDays("{0}", "{1}"), call.type())));
    forms.add(TemporalArithmetic.ADD_INTERVAL, this::addInterval);
    forms.add(
        DateAssembly.FROM_PARTS,
        call -> call.type() == Type.Simple.DATE ? date("{2}", "{3}", "{4}") : null);
    forms.add(MomentMaking.DATE, date("{0}", "{1}", "{2}"));
    forms.add(DateAssembly.TO_EPOCH_SECONDS, call -> word(Word.EPOCH_SECONDS, reading(call, 0)));
    forms.add(
        DateAssembly.TO_EPOCH_MICROSECONDS,
        call -> word(Word.EPOCH_MICROSECONDS, reading(call, 0)));
    forms.add(
        DateAssembly.FROM_EPOCH,
        "CASE WHEN {0} BETWEEN %s AND %s THEN %s END"
            .formatted(
                word(Word.QUOTIENT, "-17987443200000000", "{1}"),
                word(Word.QUOTIENT, "253402300799999999", "{1}"),
                word(Word.OF_EPOCH_MICROSECONDS, "(" + cast("{0}", BIGINT) + " * {1})")));
  }

  private String date(String year, String month, String day) {
    BiFunction<String, Integer, String> digits =
        (number, width) -> "lpad(%s, %d, '0')".formatted(cast(number, Type.STRING), width);
    String text =
        String.join(
            " || '-' || ", digits.apply(year, 4), digits.apply(month, 2), digits.apply(day, 2));
    return Templates.when(
        "%s BETWEEN 1 AND 9999 AND %s BETWEEN 1 AND 12 AND %s BETWEEN 1 AND 31"
            .formatted(year, month, day),
        orError(words.tryCast(text, Type.Simple.DATE)));
  }

  /** A reading as a value of a type, whose range it must not leave. */
  private String checked(String reading, Type type) {
    if (type instanceof Type.Time) {
      return valueOf(reading, type);
    } else if (type == Type.Simple.SMALL_DATETIME) {
      return Templates.unless(isOutside(reading, 1900, 2078), reading);
    }
    return failsIf(
        isOutside(reading, type == Type.Simple.DATETIME ? 1753 : 1, 9999), valueOf(reading, type));
  }

  private @Nullable String convert(Expr.Call call) {
    Type source = Templates.argumentType(call, 0);
    Type target = call.type();
    if (target instanceof Type.TimestampWithOffset) {
      boolean keepsDigits =
          Math.min(Moments.scaleOf(source), 6) <= Moments.scaleOf(target)
              && source != Type.Simple.DATETIME;
      return !keepsDigits
          ? null
          : source instanceof Type.TimestampWithOffset
              ? "{0}"
              : packed(word(Word.EPOCH_MICROSECONDS, reading(call, 0)), "0");
    }
    return target == Type.Simple.DATE
        ? cast(reading(call, 0), target)
        : fitted(reading(call, 0), source, target);
  }

  /** Rounds a reading with the accuracy of one type to that of another. */
  String fitted(String reading, Type source, Type target) {
    int from = Math.min(Moments.scaleOf(source), 6);
    int to = Math.min(Moments.scaleOf(target), 6);
    String second = truncated("second", reading);
    String ticks =
        word(Word.QUOTIENT, "(" + word(Word.MICROSECOND, reading) + " * 3 + 5000)", "10000");
    if (target == Type.Simple.DATETIME) {
      String rounded =
          from == 0
              ? reading
              : word(
                  Word.ADD_MILLISECONDS,
                  second,
                  word(Word.QUOTIENT, "(" + ticks + " * 10 + 1)", "3"));
      return checked(rounded, target);
    } else if (target == Type.Simple.SMALL_DATETIME) {
      // From 29.999 seconds on, a time rounds to the tick at the half minute.
      return checked(truncated("minute", plusMicroseconds(reading, "30001666", 1)), target);
    }
    String exact =
        source == Type.Simple.DATETIME && to > 3
            ? plusMicroseconds(second, word(Word.QUOTIENT, "(" + ticks + " * 10000 + 1)", "3"), 1)
            : reading;
    if ((source == Type.Simple.DATETIME && to > 3 ? 6 : from) <= to) {
      return valueOf(exact, target);
    }
    long unit = Moments.nanosPerUnit(to) / 1000;
    String raised = "(" + word(Word.EPOCH_MICROSECONDS, exact) + " + " + unit / 2 + ")";
    return Templates.unless(
        "year(" + reading + ") > 9998",
        valueOf(
            word(Word.OF_EPOCH_MICROSECONDS, "(" + raised + " - " + modulo(raised, unit) + ")"),
            target));
  }

  private @Nullable String field(Expr.Call call) {
    DatePart part = Templates.option(call, 1, DatePart.class);
    Type type = Templates.argumentType(call, 0);
    String value = type == Type.Simple.DATE && !part.isOfTime() ? "{0}" : reading(call, 0);
    String daysIntoWeek = "(" + word(Word.WEEKDAY, value) + " + 7 - {2}) % 7";
    return typed(
        call,
        switch (part) {
          case YEAR, QUARTER, MONTH, DAY, HOUR, MINUTE, SECOND -> part.word() + "(" + value + ")";
          case MILLENNIUM, CENTURY ->
              word(Word.QUOTIENT, "(year(" + value + ") - 1)", Integer.toString(part.months() / 12))
                  + " + 1";
          case DECADE -> word(Word.QUOTIENT, "year(" + value + ")", "10");
          case DAYOFYEAR -> word(Word.DAY_OF_YEAR, value);
          case WEEK ->
              word(
                  Word.QUOTIENT,
                  "(" + word(Word.DAY_OF_YEAR, value) + " + 12 - " + daysIntoWeek + ")",
                  "7");
          case ISO_WEEK -> word(Word.ISO_WEEK, value);
          case WEEKDAY -> daysIntoWeek + " + 1";
          case MILLISECOND -> word(Word.MILLISECOND, value);
          case MICROSECOND -> word(Word.MICROSECOND, value);
          case NANOSECOND -> word(Word.MICROSECOND, value) + " * 1000";
          case TZOFFSET ->
              type instanceof Type.TimestampWithOffset ? offsetMinutes("{0}") : strict(1, "0");
        });
  }

  private @Nullable String add(Expr.Call call) {
    DatePart part = Templates.option(call, 2, DatePart.class);
    if (call.type() instanceof Type.TimestampWithOffset || part == DatePart.NANOSECOND) {
      return null;
    }
    // Amounts within 10,000 years cannot overflow in the engine.
    long most =
        part.months() > 0
            ? 120_000 / part.months()
            : 315_600_000_000_000_000L / part.microseconds();
    String reading = reading(call, 0);
    String sum =
        part.months() > 0
            ? word(Word.ADD_MONTHS, reading, "({1} * " + part.months() + ")")
            : plusMicroseconds(reading, "{1}", part.microseconds());
    return choose(
        "{1} NOT BETWEEN -" + most + " AND " + most,
        call.type() instanceof Type.Time ? RARE : ERROR,
        checked(sum, call.type()));
  }

  private @Nullable String addInterval(Expr.Call call) {
    ChronoUnit unit =
        ChronoUnit.valueOf((String) Objects.requireNonNull(Templates.constant(call, 2)));
    if (unit == ChronoUnit.NANOS || unit.compareTo(ChronoUnit.YEARS) > 0) {
      return null;
    }
    long most = ChronoUnit.MILLENNIA.getDuration().multipliedBy(10).dividedBy(unit.getDuration());
    String reading = reading(call, 0);
    String sum =
        unit.compareTo(ChronoUnit.MONTHS) >= 0
            ? word(Word.ADD_MONTHS, reading, unit == ChronoUnit.YEARS ? "({1} * 12)" : "{1}")
            : plusMicroseconds(reading, "{1}", unit.getDuration().toNanos() / 1000);
    return "CASE WHEN {1} BETWEEN -%1$d AND %1$d THEN CASE WHEN NOT (%2$s) THEN %3$s END END"
        .formatted(
            most,
            isOutside(sum, call.type() == Type.Simple.DATE ? 1 : 1400, 9999),
            valueOf(sum, call.type()));
  }

  private @Nullable String boundaries(Expr.Call call) {
    DatePart part = Templates.option(call, 2, DatePart.class);
    if (part == DatePart.NANOSECOND) {
      return null;
    }
    String count = "(" + ordinal(call, 1, part) + " - " + ordinal(call, 0, part) + ")";
    boolean mayOverflow = call.type() == Type.Int.INT32 && part.compareTo(DatePart.MINUTE) >= 0;
    return mayOverflow
        ? failsIf(count + " NOT BETWEEN -2147483648 AND 2147483647", typed(call, count))
        : typed(call, count);
  }

  private String ordinal(Expr.Call call, int index, DatePart part) {
    String value = "{" + index + "}";
    Type type = Templates.argumentType(call, index);
    String reading =
        type instanceof Type.TimestampWithOffset
            ? word(Word.OF_EPOCH_MICROSECONDS, utcMicroseconds(value))
            : reading(call, index);
    if (part.months() > 0) {
      return word(
          Word.QUOTIENT,
          "(year(%1$s) * 12 + month(%1$s) - 1)".formatted(reading),
          Integer.toString(part.months()));
    }
    long unit =
        part.microseconds() % DAY == 0 ? DAY : part.microseconds() % SECOND == 0 ? SECOND : 1;
    String count =
        unit == DAY
            ? word(
                Word.EPOCH_DAYS, type == Type.Simple.DATE ? value : cast(reading, Type.Simple.DATE))
            : word(unit == SECOND ? Word.EPOCH_SECONDS : Word.EPOCH_MICROSECONDS, reading);
    return unit == part.microseconds()
        ? count
        : word(
            Word.QUOTIENT,
            "(" + count + " + " + DAYS_BEFORE_EPOCH * (DAY / unit) + ")",
            Long.toString(part.microseconds() / unit));
  }

  private @Nullable String truncate(Expr.Call call) {
    DatePart part = Templates.option(call, 1, DatePart.class);
    if (call.type() instanceof Type.TimestampWithOffset
        || part.months() > 12
        || part.compareTo(DatePart.MILLISECOND) > 0) {
      return null;
    }
    String reading = reading(call, 0);
    return switch (part) {
      case WEEK, ISO_WEEK ->
          checked(
              plusDays(
                  truncated("day", reading),
                  "-((%s + 7 - %s) %% 7)"
                      .formatted(word(Word.WEEKDAY, reading), part == DatePart.WEEK ? "{2}" : "1")),
              call.type());
      case DAYOFYEAR, WEEKDAY -> valueOf(truncated("day", reading), call.type());
      default -> valueOf(truncated(part.word(), reading), call.type());
    };
  }
}
