package io.tarn.analysis.postgres.function;

import io.tarn.analysis.function.Operands;
import io.tarn.analysis.type.Constants;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.function.calendar.MomentArithmetic;
import io.tarn.ir.function.calendar.MomentFields;
import io.tarn.ir.function.calendar.MomentMaking;
import io.tarn.ir.function.calendar.MomentTemplates;
import io.tarn.ir.function.format.NumberTemplates;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * The operators and functions of dates, times and intervals, and the formatting of those and of
 * numbers.
 */
public final class MomentFunctions {
  private static final Type INSTANT = new Type.Instant(6);
  private static final int MOST_DIGITS = 6;
  private static final String ZONED_CLOCK = "Dy Mon DD HH24:MI:SS.US YYYY TZ";

  /** The start of the transaction. */
  public static final Expr NOW = clock("now", SessionState::transactionStart);

  private static final Expr STATEMENT_START = clock("statement_timestamp", SessionState::now);
  private static final Expr CLOCK =
      ScalarFunction.of("clock_timestamp", _ -> Instant.now().truncatedTo(ChronoUnit.MICROS))
          .asVolatile()
          .call(INSTANT);

  private static final SessionFunction SLEEP =
      new SessionFunction(
          "pg_sleep",
          true,
          false,
          (session, a) -> {
            if (!(a[0] instanceof Double seconds)) {
              return null;
            }
            session.pause((long) Math.ceil(seconds * 1000));
            return "";
          });

  private MomentFunctions() {}

  static void define(Signatures all) {
    operators(all);
    intervals(all);
    clocks(all);
    fields(all);
    making(all);
    formatting(all);
  }

  private static void operators(Signatures all) {
    commuting(all, "+", "date", "int4", "date", call -> call.to(MomentArithmetic.ADD_DAYS));
    all.define("-(date, int4) date", MomentArithmetic.SUBTRACT_DAYS);
    all.define("-(date, date) int4", MomentArithmetic.DAYS_BETWEEN);
    commuting(all, "+", "date", "time", "timestamp", call -> call.to(MomentArithmetic.AT_TIME));
    commuting(all, "+", "date", "timetz", "timestamptz", call -> call.to(MomentArithmetic.AT_TIME));
    for (String type : List.of("date", "timestamp", "timestamptz", "time", "timetz")) {
      String result = type.equals("date") ? "timestamp" : type;
      commuting(all, "+", type, "interval", result, call -> shifted(call, MomentArithmetic.ADD));
      all.define(
          "-(" + type + ", interval) " + result, call -> shifted(call, MomentArithmetic.SUBTRACT));
    }
    for (String type : List.of("timestamp", "timestamptz", "time")) {
      all.define("-(%1$s, %1$s) interval".formatted(type), MomentArithmetic.DIFFERENCE);
      all.define(
          "overlaps(%1$s, interval, %1$s, interval) bool; overlaps(%1$s, interval, %1$s, %1$s) bool; overlaps(%1$s, %1$s, %1$s, interval) bool; overlaps(%1$s, %1$s, %1$s, %1$s) bool"
              .formatted(type),
          call ->
              MomentArithmetic.OVERLAPS.call(
                  call.result(), call.get(0), end(call, 0), call.get(2), end(call, 2)));
    }
    all.define("overlaps(timetz, timetz, timetz, timetz) bool", MomentArithmetic.OVERLAPS);
  }

  private static void intervals(Signatures all) {
    all.define("+(interval, interval) interval", MomentArithmetic.ADD_INTERVALS);
    all.define("-(interval, interval) interval", MomentArithmetic.SUBTRACT_INTERVALS);
    all.define(
        "-(interval) interval", call -> Constants.fold(call.to(MomentArithmetic.NEGATE_INTERVAL)));
    commuting(
        all,
        "*",
        "interval",
        "float8",
        "interval",
        call -> Constants.fold(call.to(MomentArithmetic.MULTIPLY_INTERVAL)));
    all.define("/(interval, float8) interval", MomentArithmetic.DIVIDE_INTERVAL);
    all.define("justify_hours(interval) interval", MomentArithmetic.JUSTIFY_HOURS);
    all.define("justify_days(interval) interval", MomentArithmetic.JUSTIFY_DAYS);
    all.define("justify_interval(interval) interval", MomentArithmetic.JUSTIFY);
    all.define(
        "age(timestamp, timestamp) interval; age(timestamptz, timestamptz) interval",
        call -> zoned(call, MomentArithmetic.AGE, 0));
    all.define(
        "age(timestamp) interval; age(timestamptz) interval",
        call ->
            call.rules()
                .call(
                    "age",
                    call.rules().cast(call.rules().call("current_date"), call.get(0).type()),
                    call.get(0)));
  }

  private static void clocks(Signatures all) {
    all.define("now|transaction_timestamp() timestamptz", _ -> NOW);
    all.define("statement_timestamp() timestamptz", _ -> STATEMENT_START);
    all.define("clock_timestamp() timestamptz", _ -> CLOCK);
    all.define(
        "timeofday() text", call -> call.rules().call("to_char", CLOCK, Expr.string(ZONED_CLOCK)));
    all.define("current_date() date", call -> call.rules().cast(NOW, call.result()));
    all.define("current_timestamp(int4 = 6) timestamptz", call -> now(call, Type.Instant::new));
    all.define("localtimestamp(int4 = 6) timestamp", call -> now(call, Type.Timestamp::new));
    all.define("current_time(int4 = 6) timetz", call -> now(call, Type.TimeWithOffset::new));
    all.define("localtime(int4 = 6) time", call -> now(call, Type.Time::new));
    all.define("pg_sleep(float8) void", call -> SLEEP.call(call.result(), call.get(0)));
    all.define("pg_sleep_for(interval) void", call -> sleep(call, call.get(0)));
    all.define(
        "pg_sleep_until(timestamptz) void",
        call -> sleep(call, call.rules().call("-", call.get(0), CLOCK)));
  }

  private static void fields(Signatures all) {
    for (String type : List.of("date", "timestamp", "timestamptz", "time", "timetz", "interval")) {
      all.define("extract(text, " + type + ") numeric", MomentFunctions::extract);
      all.define(
          "date_part(text, " + type + ") float8",
          call -> {
            Expr value =
                type.equals("date")
                    ? call.rules().cast(call.get(1), new Type.Timestamp(MOST_DIGITS))
                    : call.get(1);
            return MomentFields.EXTRACT.call(
                call.result(), call.get(0), value, call.rules().zoneFor(value.type()));
          });
    }
    for (String type : List.of("timestamp", "timestamptz", "interval")) {
      all.define(
          "date_trunc(text, %1$s) %1$s".formatted(type),
          call -> zoned(call, MomentFields.TRUNCATE, 1));
      all.define("isfinite(" + type + ") bool", MomentArithmetic.IS_FINITE);
    }
    all.define("isfinite(date) bool", MomentArithmetic.IS_FINITE);
    all.define("date_trunc(text, timestamptz, text) timestamptz", MomentFields.TRUNCATE_IN_ZONE);
    all.define(
        "date_bin(interval, timestamp, timestamp) timestamp; date_bin(interval, timestamptz, timestamptz) timestamptz",
        MomentFields.BIN);
  }

  private static void making(Signatures all) {
    String date = "year int4, month int4, mday int4";
    String time = "hour int4, min int4, sec float8";
    all.define("make_date(year int4, month int4, day int4) date", MomentMaking.DATE);
    all.define("make_time(" + time + ") time", MomentMaking.TIME);
    all.define("make_timestamp(" + date + ", " + time + ") timestamp", MomentMaking.TIMESTAMP);
    all.define(
        "make_timestamptz(" + date + ", " + time + ") timestamptz",
        call ->
            call.rules()
                .cast(
                    new Expr.Call(
                        MomentMaking.TIMESTAMP, call.arguments(), new Type.Timestamp(MOST_DIGITS)),
                    INSTANT));
    all.define(
        "make_timestamptz(" + date + ", " + time + ", timezone text) timestamptz",
        MomentMaking.INSTANT_IN_ZONE);
    all.define(
        "make_interval(years int4 = 0, months int4 = 0, weeks int4 = 0, days int4 = 0, hours int4 = 0, mins int4 = 0, secs float8 = 0) interval",
        call -> Constants.fold(call.to(MomentMaking.INTERVAL)));
    all.define("to_timestamp(float8) timestamptz", MomentMaking.OF_EPOCH);
    all.define(
        "timestamp(date, time) timestamp; timestamptz(date, timetz) timestamptz",
        MomentArithmetic.AT_TIME);
    all.define(
        "timestamptz(date, time) timestamptz",
        call ->
            call.rules().cast(call.rules().call("timestamp", call.get(0), call.get(1)), INSTANT));
    for (String type : List.of("time", "timetz", "timestamp", "timestamptz", "interval")) {
      all.define(type + "(any) " + type, call -> call.rules().cast(call.get(0), call.result()));
    }
    for (String zone : List.of("text", "interval")) {
      all.define(
          "timezone(%1$s, timestamptz) timestamp; timezone(%1$s, timestamp) timestamptz; timezone(%1$s, timetz) timetz"
              .formatted(zone),
          MomentMaking.AT_ZONE);
    }
  }

  private static void formatting(Signatures all) {
    all.define(
        "to_char(timestamptz, text) text; to_char(timestamp, text) text; to_char(interval, text) text",
        call -> zoned(call, MomentTemplates.WRITE, 0));
    all.define("to_date(text, text) date", call -> zoned(call, MomentTemplates.READ_DATE, 0));
    all.define(
        "to_timestamp(text, text) timestamptz",
        call -> call.to(MomentTemplates.READ_INSTANT, call.rules().zone()));
    for (String type : List.of("int4", "int8", "numeric", "float4", "float8")) {
      all.define("to_char(" + type + ", text) text", NumberTemplates.WRITE);
    }
    all.define("to_number(text, text) numeric", NumberTemplates.READ);
  }

  private static Expr clock(String name, Function<SessionState, OffsetDateTime> reading) {
    return SessionFunction.ofOutcome(
            name, (session, _) -> reading.apply(session).toInstant().truncatedTo(ChronoUnit.MICROS))
        .call(INSTANT);
  }

  /**
   * Defines an operator whose operands may come in either order. The rule sees them in the first.
   */
  private static void commuting(
      Signatures all,
      String symbol,
      String first,
      String second,
      String result,
      Signatures.Rule rule) {
    all.define(symbol + "(" + first + ", " + second + ") " + result, rule);
    all.define(
        symbol + "(" + second + ", " + first + ") " + result,
        call ->
            rule.bind(
                new Applied(
                    call.name(),
                    call.arguments().reversed(),
                    call.result(),
                    false,
                    call.rules(),
                    null)));
  }

  /** Adds the zone that one of the arguments needs. */
  private static Expr zoned(Applied call, ScalarFunction entry, int index) {
    return call.to(entry, call.rules().zoneFor(call.get(index).type()));
  }

  private static Expr shifted(Applied call, ScalarFunction entry) {
    return entry.call(
        call.result(),
        call.rules().implicit(call.get(0), call.result()),
        call.get(1),
        call.rules().zoneFor(call.result()));
  }

  /** The end of the period that an argument starts, which may be given by its length. */
  private static Expr end(Applied call, int start) {
    Expr end = call.get(start + 1);
    return end.type() == Type.Simple.INTERVAL ? call.rules().call("+", call.get(start), end) : end;
  }

  private static Expr now(Applied call, IntFunction<Type> ofScale) {
    return call.rules().cast(NOW, ofScale.apply(scale(call.get(0))));
  }

  private static int scale(Expr digits) {
    return Operands.known(digits) instanceof Long scale
        ? Math.clamp(scale, 0, MOST_DIGITS)
        : MOST_DIGITS;
  }

  private static Expr sleep(Applied call, Expr length) {
    return SLEEP.call(call.result(), call.rules().call("date_part", Expr.string("epoch"), length));
  }

  /** A field whose scale is known is found in a fixed type, in which the engine can go on. */
  private static Expr extract(Applied call) {
    Type type = MomentFields.exactType(Operands.known(call.get(0)), call.get(1).type());
    return call.rules()
        .implicit(
            MomentFields.EXTRACT.call(
                type, call.get(0), call.get(1), call.rules().zoneFor(call.get(1).type())),
            call.result());
  }
}
