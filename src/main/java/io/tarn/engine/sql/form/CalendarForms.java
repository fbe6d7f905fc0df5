package io.tarn.engine.sql.form;

import io.tarn.engine.sql.SqlText;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.calendar.Extraction;
import io.tarn.ir.function.calendar.MomentArithmetic;
import io.tarn.ir.function.calendar.MomentFields;
import io.tarn.ir.function.calendar.MomentMaking;
import io.tarn.ir.function.calendar.TimeZones;
import io.tarn.ir.function.calendar.Unit;
import io.tarn.ir.function.cast.MomentCasts;
import io.tarn.ir.function.collation.OrderKeys;
import io.tarn.ir.function.numeric.IntervalSums;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.function.temporal.Moments;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's dates, timestamps and intervals. Instants have SQL only where the time zone is UTC.
 */
final class CalendarForms extends Readings {
  /** Keeps a sum well inside the engines' timestamps. */
  private static final List<Long> LONGEST_PARTS = List.of(120_000L, 3_650_000L, 3_650_000 * DAY);

  CalendarForms(Vocabulary words) {
    super(words);
  }

  static boolean isInUtc(Expr.Call call) {
    return TimeZones.ofCall(call).equals(ZoneOffset.UTC);
  }

  static boolean holdsReading(Expr.Call call, int index) {
    Type type = Templates.argumentType(call, index);
    return type == Type.Simple.DATE
        || type instanceof Type.Timestamp
        || (type instanceof Type.Instant && isInUtc(call));
  }

  @Override
  void addTo(Forms forms) {
    forms.add(MomentCasts.CONVERT, this::convert);
    forms.add(MomentArithmetic.ADD_DAYS, call -> days(call, "{1}"));
    forms.add(MomentArithmetic.SUBTRACT_DAYS, call -> days(call, "(- {1})"));
    forms.add(
        MomentArithmetic.DAYS_BETWEEN,
        call ->
            usually(
                call,
                0,
                usually(
                    call,
                    1,
                    typed(
                        call,
                        word(Word.EPOCH_DAYS, "{0}") + " - " + word(Word.EPOCH_DAYS, "{1}")))));
    forms.add(MomentArithmetic.ADD, call -> shift(call, 1));
    forms.add(MomentArithmetic.SUBTRACT, call -> shift(call, -1));
    forms.add(MomentArithmetic.DIFFERENCE, this::difference);
    forms.add(MomentFields.EXTRACT, this::extract);
    forms.add(MomentFields.TRUNCATE, this::truncate);
    forms.add(
        MomentMaking.AT_ZONE,
        call ->
            Templates.constant(call, 0) instanceof String zone
                    && zone.equalsIgnoreCase("UTC")
                    && !(call.type() instanceof Type.TimeWithOffset)
                ? "{1}"
                : null);
    forms.add(
        MomentMaking.OF_EPOCH,
        Templates.when(
            "abs({0}) < 8e9 AND {0} = floor({0})",
            word(Word.OF_EPOCH_MICROSECONDS, "(" + cast("{0}", BIGINT) + " * 1000000)")));
    intervals(forms);
  }

  private void intervals(Forms forms) {
    for (int place = 0; place < IntervalSums.PARTS.size(); place++) {
      String part = part("{0}", place);
      forms.add(IntervalSums.PARTS.get(place), call -> typed(call, part));
    }
    forms.add(
        OrderKeys.OF_INTERVAL,
        call ->
            typed(
                call,
                "%s * %d + %s"
                    .formatted(
                        cast(part("{0}", 0) + " * 30 + " + part("{0}", 1), new Type.Decimal(19, 0)),
                        DAY,
                        part("{0}", 2))));
    forms.add(IntervalSums.TOTAL, ofParts(3, place -> "{" + place + "}"));
    forms.add(
        MomentArithmetic.ADD_INTERVALS,
        ofParts(2, place -> wide(part("{0}", place)) + " + " + part("{1}", place)));
    forms.add(
        MomentArithmetic.SUBTRACT_INTERVALS,
        ofParts(2, place -> wide(part("{0}", place)) + " - " + part("{1}", place)));
    forms.add(
        MomentArithmetic.NEGATE_INTERVAL, ofParts(1, place -> "- " + wide(part("{0}", place))));
    forms.add(
        MomentArithmetic.MULTIPLY_INTERVAL,
        Templates.when(
            "abs({1}) < 1e15 AND {1} = floor({1}) AND abs(%s * {1}) < 9e15"
                .formatted(part("{0}", 2)),
            ofParts(2, place -> wide(part("{0}", place)) + " * " + cast("{1}", BIGINT))));
  }

  private String wide(String number) {
    return cast(number, new Type.Decimal(19, 0));
  }

  private String part(String interval, int place) {
    return word(Word.ELEMENT, interval, Integer.toString(place + 1));
  }

  private String ofParts(int arguments, IntFunction<String> parts) {
    List<String> all =
        IntStream.range(0, 3).mapToObj(place -> "(" + parts.apply(place) + ")").toList();
    return strict(
        arguments,
        Templates.when(
            "abs(%s) < 2147483647 AND abs(%s) < 2147483647 AND abs(%s) < 9000000000000000000"
                .formatted(all.get(0), all.get(1), all.get(2)),
            word(Word.ARRAY, SqlText.list(all, each -> cast(each, BIGINT)))));
  }

  private @Nullable String convert(Expr.Call call) {
    Type source = Templates.argumentType(call, 0);
    Type target = call.type();
    boolean shifts = source instanceof Type.Instant != target instanceof Type.Instant;
    if (scaleOf(source) < 0 || scaleOf(target) < 0 || (shifts && !isInUtc(call))) {
      return null;
    }
    if (target == Type.Simple.DATE || source == Type.Simple.DATE) {
      return usually(call, 0, typed(call, "{0}"));
    }
    long unit = Moments.nanosPerUnit(scaleOf(target)) / 1000;
    String raised = "(" + word(Word.EPOCH_MICROSECONDS, "{0}") + " + " + unit / 2 + ")";
    // Before the year 2000, PostgreSQL rounds a half downwards.
    return scaleOf(target) >= scaleOf(source)
        ? "{0}"
        : Templates.unless(
            isOutside("{0}", 2000, 9999),
            word(Word.OF_EPOCH_MICROSECONDS, "(" + raised + " - " + raised + " % " + unit + ")"));
  }

  /** Negative for a type that is not on the timeline. */
  private static int scaleOf(Type type) {
    return switch (type) {
      case Type.Timestamp(int scale, _) -> Math.min(scale, 6);
      case Type.Instant(int scale) -> scale;
      default -> type == Type.Simple.DATE ? 0 : -1;
    };
  }

  private String days(Expr.Call call, String count) {
    return usually(
        call,
        0,
        Templates.unless("{1} NOT BETWEEN -999999 AND 999999", word(Word.ADD_DAYS, "{0}", count)));
  }

  private @Nullable String shift(Expr.Call call, int sign) {
    if (!holdsReading(call, 0)) {
      return null;
    }
    List<Long> known =
        Templates.constant(call, 1) instanceof Interval span
            ? List.of((long) span.months(), (long) span.days(), span.microseconds())
            : null;
    String sum = reading(call, 0);
    List<String> rare = new ArrayList<>(List.of(isOutside(sum, 1, 9999)));
    for (int place = 0; place < LONGEST_PARTS.size(); place++) {
      long most = LONGEST_PARTS.get(place) / 4;
      if (known != null && known.get(place) == 0) {
        continue;
      } else if (known == null || Math.abs(known.get(place)) > most) {
        rare.add("%s NOT BETWEEN -%d AND %2$d".formatted(part("{1}", place), most));
      }
      String count =
          "("
              + (known == null
                  ? sign + " * " + part("{1}", place)
                  : Long.toString(sign * known.get(place)))
              + ")";
      boolean inMilliseconds = known != null && known.get(place) % 1000 == 0;
      sum =
          switch (place) {
            case 0 -> word(Word.ADD_MONTHS, sum, count);
            case 1 -> plusDays(sum, count);
            default ->
                inMilliseconds
                    ? plusMicroseconds(sum, word(Word.QUOTIENT, count, "1000"), 1000)
                    : plusMicroseconds(sum, count, 1);
          };
    }
    return Templates.unless(String.join(" OR ", rare), sum);
  }

  private String difference(Expr.Call call) {
    if (Templates.argumentType(call, 0) instanceof Type.Time) {
      return strict(2, word(Word.ARRAY, "0, 0, {0} - {1}"));
    }
    String span =
        "("
            + word(Word.EPOCH_MICROSECONDS, "{0}")
            + " - "
            + word(Word.EPOCH_MICROSECONDS, "{1}")
            + ")";
    return usually(
        call,
        0,
        usually(
            call,
            1,
            strict(
                2,
                word(
                    Word.ARRAY,
                    "0, "
                        + word(Word.QUOTIENT, span, Long.toString(DAY))
                        + ", "
                        + span
                        + " % "
                        + DAY))));
  }

  private static @Nullable Unit unit(Expr.Call call) {
    return Templates.constant(call, 0) instanceof String name ? Unit.find(name) : null;
  }

  private @Nullable String extract(Expr.Call call) {
    Unit unit = unit(call);
    Type source = Templates.argumentType(call, 1);
    if (unit == null || Numerics.isHeldAsText(call.type())) {
      return null;
    } else if (source == Type.Simple.INTERVAL) {
      return ofInterval(unit, call.type()) instanceof String sql ? typed(call, sql) : null;
    } else if (!holdsReading(call, 1) || !Extraction.suits(unit, source)) {
      return null;
    }
    String sql =
        switch (unit) {
          case MINUTE, HOUR, DAY, MONTH, QUARTER, YEAR ->
              unit.name().toLowerCase(Locale.ROOT) + "({1})";
          case SECOND -> seconds("(second({1}) * 1000000 + " + word(Word.MICROSECOND, "{1}") + ")");
          case WEEK -> word(Word.ISO_WEEK, "{1}");
          case DAY_OF_WEEK -> word(Word.WEEKDAY, "{1}") + " % 7";
          case ISO_DAY_OF_WEEK -> word(Word.WEEKDAY, "{1}");
          case DAY_OF_YEAR -> word(Word.DAY_OF_YEAR, "{1}");
          case EPOCH ->
              call.type() == DOUBLE
                  ? null
                  : seconds(word(Word.EPOCH_MICROSECONDS, reading(call, 1)));
          default -> null;
        };
    if (unit == Unit.EPOCH && call.type() == DOUBLE) {
      // Only so many microseconds are exact in a double.
      return Templates.unless(
          isOutside(reading(call, 1), 1700, 2249),
          cast(word(Word.EPOCH_MICROSECONDS, reading(call, 1)), DOUBLE) + " / 1e6");
    }
    return sql == null ? null : usually(call, 1, typed(call, sql));
  }

  private String seconds(String microseconds) {
    return wide(microseconds) + " * 0.000001";
  }

  private @Nullable String ofInterval(Unit unit, Type result) {
    String microseconds = part("{1}", 2);
    return switch (unit) {
      case YEAR -> word(Word.QUOTIENT, part("{1}", 0), "12");
      case MONTH -> part("{1}", 0) + " % 12";
      case DAY -> part("{1}", 1);
      case HOUR -> word(Word.QUOTIENT, microseconds, "3600000000");
      case MINUTE -> word(Word.QUOTIENT, microseconds, "60000000") + " % 60";
      case EPOCH ->
          "CASE WHEN %s = 0 THEN %s + %s * 86400 END"
              .formatted(
                  part("{1}", 0),
                  result == DOUBLE ? cast(microseconds, DOUBLE) + " / 1e6" : seconds(microseconds),
                  part("{1}", 1))
              .transform(sql -> Templates.orJava(cast(sql, result)));
      default -> null;
    };
  }

  private @Nullable String truncate(Expr.Call call) {
    Unit unit = unit(call);
    return unit != null
            && unit != Unit.MICROSECOND
            && unit.compareTo(Unit.YEAR) <= 0
            && holdsReading(call, 1)
        ? usually(call, 1, truncated(unit.name().toLowerCase(Locale.ROOT), reading(call, 1)))
        : null;
  }
}
