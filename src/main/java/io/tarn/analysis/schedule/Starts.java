package io.tarn.analysis.schedule;

import com.google.common.base.CharMatcher;
import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.lake.LakeObjects;
import io.tarn.analysis.lake.Options;
import io.tarn.ir.error.ScheduleError;
import io.tarn.ir.error.Secrets;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.schedule.CronTimes;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Schedule;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Option;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads the options that say when a schedule runs. Those that an ALTER leaves out stay as they are.
 */
final class Starts {
  private static final Schedule.Cron USUAL_CRON = new Schedule.Cron("", "UTC", true);
  private static final Schedule.Arrival USUAL_ARRIVAL = new Schedule.Arrival(null, "", 30, 10);

  private final Context context;
  private final Identity identity;
  private final Options options;

  Starts(Context context, Identity identity, Options options) {
    this.context = context;
    this.identity = identity;
    this.options = options;
  }

  Schedule.Start read(Schedule.Start before) {
    List<String> given =
        Stream.of("cron", "files", "after").filter(name -> options.find(name) != null).toList();
    if (given.size() > 1) {
      throw invalid("it takes only one of CRON, FILES and AFTER");
    } else if (given.contains("after")) {
      return after(Objects.requireNonNull(options.find("after")));
    } else if (given.contains("cron") || (given.isEmpty() && before instanceof Schedule.Cron)) {
      return cron(before instanceof Schedule.Cron cron ? cron : USUAL_CRON);
    } else if (given.contains("files") || before instanceof Schedule.Arrival) {
      return arrival(before instanceof Schedule.Arrival arrival ? arrival : USUAL_ARRIVAL);
    }
    return before;
  }

  private Schedule.Cron cron(Schedule.Cron before) {
    Schedule.Cron cron =
        new Schedule.Cron(
            Objects.requireNonNullElse(options.text("cron"), before.expression()),
            Objects.requireNonNullElse(options.text("time_zone"), before.zone()),
            options.choice("missed", Map.of("RUN_ONCE", true, "SKIP", false), before.catchesUp()));
    try {
      var _ = ZoneId.of(cron.zone());
    } catch (DateTimeException _) {
      throw invalid("there is no time zone '" + cron.zone() + "'")
          .withHint("Give a name such as 'Europe/London', or an offset such as '+02:00'.");
    }
    try {
      if (new CronTimes(cron).after(identity.modifiedMillis()) == null) {
        throw invalid("no day has the date of '" + cron.expression() + "'");
      }
    } catch (IllegalArgumentException e) {
      throw invalid(CharMatcher.anyOf(".!").trimTrailingFrom(String.valueOf(e.getMessage())))
          .withHint(
              "CRON has five fields: minute, hour, day of the month, month, and day of the week.");
    }
    return cron;
  }

  private Schedule.Arrival arrival(Schedule.Arrival before) {
    String path = Objects.requireNonNullElse(options.text("files"), before.path());
    if (!Secrets.masked(path).equals(path)) {
      throw invalid("a signature belongs in a credential");
    }
    return new Schedule.Arrival(
        options.text("data_source") instanceof String name
            ? Long.valueOf(LakeObjects.dataSource(context, name).id())
            : before.source(),
        path.endsWith("/") ? path + "**" : path,
        options.number(
            "settle_seconds", 0, ScheduleDefinitions.LONGEST_SECONDS, before.settleSeconds()),
        options.number(
            "poll_seconds", 1, ScheduleDefinitions.LONGEST_SECONDS, before.pollSeconds()));
  }

  private Schedule.After after(Option option) {
    List<String> names =
        option.value() instanceof Expression.Row(List<Expression> values, _)
            ? values.stream()
                .map(
                    value -> nameIn(new Option(option.name(), value, List.of(), option.position())))
                .toList()
            : List.of(nameIn(option));
    List<Long> followed = names.stream().map(name -> visible(name).id()).distinct().toList();
    Set<Long> reached = new HashSet<>(followed);
    for (Deque<Long> waiting = new ArrayDeque<>(followed); !waiting.isEmpty(); ) {
      if (Defining.catalog(context).byId(waiting.remove()) instanceof Schedule earlier) {
        earlier.followed().stream().filter(reached::add).forEach(waiting::add);
      }
    }
    if (reached.contains(identity.id())) {
      throw invalid("it would run after itself");
    }
    return new Schedule.After(followed);
  }

  /** A follower learns when the other succeeds, and keeps it from being dropped. */
  private Schedule visible(String name) {
    Schedule schedule = ScheduleDefinitions.require(context, name);
    if (!context.uncached().session().rights().sees(schedule)) {
      throw ScheduleError.UNKNOWN_SCHEDULE.error(name);
    }
    return schedule;
  }

  private String nameIn(Option option) {
    if (option.text() instanceof String name) {
      return name;
    }
    throw invalid("AFTER takes the name of a schedule, or several in parentheses");
  }

  private SqlException invalid(String reason) {
    return ScheduleError.BAD_SCHEDULE.error(identity.name(), reason);
  }
}
