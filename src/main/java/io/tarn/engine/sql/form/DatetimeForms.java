package io.tarn.engine.sql.form;

import io.tarn.ir.function.Templates;
import io.tarn.ir.function.calendar.DatePeriods;
import io.tarn.ir.function.calendar.Datetimes;
import io.tarn.ir.function.cast.Cast;
import io.tarn.ir.function.model.DateModels;
import io.tarn.ir.function.temporal.Moments;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Oracle's DATE, which has a time of day, and its timestamps. */
final class DatetimeForms extends Readings {
  private static final long LONGEST_SECONDS = 10_000_000_000L;

  private final MomentTextForms texts;

  DatetimeForms(Vocabulary words) {
    super(words);
    texts = new MomentTextForms(words);
  }

  @Override
  void addTo(Forms forms) {
    forms.add(Datetimes.CONVERT, this::convert);
    forms.add(
        Datetimes.ADD_SECONDS,
        safely(
            "{1} NOT BETWEEN -%1$d AND %1$d".formatted(LONGEST_SECONDS),
            plusMicroseconds("{0}", "{1}", SECOND)));
    forms.add(
        Datetimes.SECONDS_BETWEEN,
        word(Word.EPOCH_SECONDS, "{0}") + " - " + word(Word.EPOCH_SECONDS, "{1}"));
    forms.add(Datetimes.ADD_SPAN, this::shift);
    String moved = word(Word.ADD_MONTHS, "{0}", "{1}");
    forms.add(
        Datetimes.ADD_MONTHS,
        safely(
            "{1} NOT BETWEEN -4000 AND 4000",
            choose(daysLeft("{0}") + " = 0", plusDays(moved, daysLeft(moved)), moved)));
    forms.add(Datetimes.LAST_DAY, plusDays("{0}", daysLeft("{0}")));
    forms.add(
        DatePeriods.TRUNCATE,
        call ->
            DatePeriods.unitInSql(call) instanceof String unit
                ? usually(call, 0, truncated(unit, "{0}"))
                : null);
    forms.add(DateModels.WRITE, this::write);
    forms.add(
        Cast.ofFailing(DateModels.READ),
        call ->
            DateModels.readingPattern(call) instanceof String pattern
                ? texts.readPattern(call.type(), pattern, 1583, RARE)
                : null);
  }

  /** From a moment this far inside the range, a modest step cannot leave it. */
  private String safely(String isLarge, String sql) {
    return Templates.unless(isOutside("{0}", 400, 9599) + " OR " + isLarge, sql);
  }

  private String daysLeft(String reading) {
    return "(day(%s) - day(%s))"
        .formatted(word(Word.MONTH_END, cast(reading, Type.Simple.DATE)), reading);
  }

  private @Nullable String convert(Expr.Call call) {
    Type source = Templates.argumentType(call, 0);
    if (!(call.type() instanceof Type.Timestamp target)
        || !(source == Type.Simple.DATE || source instanceof Type.Timestamp)) {
      return null;
    } else if (target.equals(Type.DATE_WITH_TIME)) {
      return usually(call, 0, truncated("second", reading(call, 0)));
    }
    return Math.min(Moments.scaleOf(source), 6) <= target.scale()
        ? usually(call, 0, reading(call, 0))
        : null;
  }

  private @Nullable String shift(Expr.Call call) {
    if (!(call.type() instanceof Type.Timestamp
            && Templates.constant(call, 1) instanceof Interval span)
        || span.microseconds() % SECOND != 0
        || span.length().abs().compareTo(BigInteger.valueOf(36_525 * DAY)) >= 0) {
      return null;
    }
    String moved =
        span.months() == 0 ? "{0}" : word(Word.ADD_MONTHS, "{0}", "(" + span.months() + ")");
    long seconds = (span.days() * DAY + span.microseconds()) / SECOND;
    return safely(
        span.months() == 0 ? "FALSE" : "day({0}) > 28",
        plusMicroseconds(moved, Long.toString(seconds), SECOND));
  }

  private @Nullable String write(Expr.Call call) {
    if (!(DateModels.writingPattern(call)
        instanceof DateModels.Written(String pattern, boolean capitals))) {
      return null;
    }
    String text = texts.written(pattern, "{0}");
    return usually(call, 0, capitals ? "upper(" + text + ")" : text);
  }
}
