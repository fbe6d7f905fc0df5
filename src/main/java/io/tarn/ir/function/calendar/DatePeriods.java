package io.tarn.ir.function.calendar;

import io.tarn.ir.error.OracleError;
import io.tarn.ir.function.Recent;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Expr;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Oracle's TRUNC and ROUND of a DATE. Each entry takes the date and the name of a period. */
public final class DatePeriods {
  public static final ScalarFunction TRUNCATE =
      entry("truncate_date", DatePeriods::start).duckDb(DatePeriods::truncateSql);
  public static final ScalarFunction ROUND =
      entry(
          "round_date",
          (date, period) -> Datetimes.checked(start(beyondMiddle(date, period), period)));

  private static final Duration HALF_A_WEEK = Duration.ofHours(84);

  /** Each has its names, and DuckDB's if it has one. */
  private enum Period {
    CENTURY("CC SCC", null),
    YEAR("SYYYY YYYY YEAR SYEAR YYY YY Y RRRR RR", "year"),
    ISO_YEAR("IYYY IYY IY I", null),
    QUARTER("Q", "quarter"),
    MONTH("MONTH MON MM RM", "month"),
    WEEK_OF_YEAR("WW", null),
    ISO_WEEK("IW", "week"),
    WEEK_OF_MONTH("W", null),
    DAY("DDD DD J", "day"),
    WEEK("DAY DY D", null),
    HOUR("HH HH12 HH24", "hour"),
    MINUTE("MI", "minute");

    private final String names;
    private final @Nullable String inSql;

    Period(String names, @Nullable String inSql) {
      this.names = names;
      this.inSql = inSql;
    }

    static Optional<Period> named(String name) {
      String word = name.strip().toUpperCase(Locale.ROOT).replaceFirst("^FM", "");
      return Stream.of(values())
          .filter(period -> List.of(period.names.split(" ", -1)).contains(word))
          .findFirst();
    }
  }

  private DatePeriods() {}

  private static ScalarFunction entry(
      String name, BiFunction<LocalDateTime, Period, LocalDateTime> change) {
    return ScalarFunction.specialised(
        name,
        _ -> {
          Function<String, Period> periods =
              Recent.remembering(word ->
                  Period.named(word).orElseThrow(OracleError.BAD_PRECISION_SPECIFIER::error));
          return a -> change.apply((LocalDateTime) a[0], periods.apply((String) a[1]));
        });
  }

  private static LocalDateTime start(LocalDateTime date, Period period) {
    LocalDateTime day = date.truncatedTo(ChronoUnit.DAYS);
    return switch (period) {
      case CENTURY ->
          day.withDayOfYear(1).withYear(Math.floorDiv(date.getYear() - 1, 100) * 100 + 1);
      case YEAR -> day.withDayOfYear(1);
      case ISO_YEAR -> day.with(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 1).with(DayOfWeek.MONDAY);
      case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
      case MONTH -> day.withDayOfMonth(1);
      case WEEK_OF_YEAR -> day.with(ChronoField.ALIGNED_DAY_OF_WEEK_IN_YEAR, 1);
      case ISO_WEEK -> day.with(DayOfWeek.MONDAY);
      case WEEK_OF_MONTH -> day.with(ChronoField.ALIGNED_DAY_OF_WEEK_IN_MONTH, 1);
      case DAY -> day;
      case WEEK -> day.with(TemporalAdjusters.previousOrSame(DayOfWeek.SUNDAY));
      case HOUR -> date.truncatedTo(ChronoUnit.HOURS);
      case MINUTE -> date.truncatedTo(ChronoUnit.MINUTES);
    };
  }

  /** A date in the next period if this one has reached its middle, and otherwise in the same. */
  private static LocalDateTime beyondMiddle(LocalDateTime date, Period period) {
    LocalDateTime nearestMonth = date.plusMonths(date.getDayOfMonth() < 16 ? 0 : 1);
    return switch (period) {
      case CENTURY -> date.plusYears(50);
      case YEAR -> date.plusMonths(6);
      case ISO_YEAR -> date.plusMonths(6).withDayOfYear(100);
      case QUARTER -> nearestMonth.plusMonths(1);
      case MONTH -> nearestMonth;
      case WEEK_OF_YEAR, ISO_WEEK, WEEK_OF_MONTH, WEEK -> date.plus(HALF_A_WEEK);
      case DAY -> date.plusHours(12);
      case HOUR -> date.plusMinutes(30);
      case MINUTE -> date.plusSeconds(30);
    };
  }

  /** The unit of SQL's date_trunc for a call's constant period; null if there is none. */
  public static @Nullable String unitInSql(Expr.Call call) {
    return Templates.constant(call, 1) instanceof String name
        ? Period.named(name).map(period -> period.inSql).orElse(null)
        : null;
  }

  private static @Nullable String truncateSql(Expr.Call call) {
    return unitInSql(call) instanceof String unit
        ? CalendarSql.usually("CAST(date_trunc('" + unit + "', {0}) AS TIMESTAMP)", "{0}")
        : null;
  }
}
