package io.tarn.analysis.dictionary;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.tarn.ir.access.Actor;
import io.tarn.ir.access.Grants;
import io.tarn.ir.access.Principals;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.access.Rights;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schedule.CronTimes;
import io.tarn.ir.schedule.RunProfile;
import io.tarn.ir.schedule.ScheduleRun;
import io.tarn.ir.schedule.ScheduleState;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Schedule;
import io.tarn.ir.session.ProfiledText;
import io.tarn.ir.session.SessionState;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dictionary's views of the current database's schedules. */
final class ScheduleViews {
  private record Shown(Schedule schedule, ScheduleState state, Rights rights) {
    <S extends Schedule.Start> @Nullable String of(
        Class<S> kind, Tabulation.Value<S, String> value) {
      return kind.isInstance(schedule.start()) ? value.of(kind.cast(schedule.start())) : null;
    }

    @Nullable String nameOf(@Nullable Long id) {
      return id != null && rights.catalog().byId(id) instanceof CatalogObject object
          ? object.name()
          : null;
    }

    long owner() {
      return Grants.ownerOf(rights.catalog(), schedule);
    }

    /** What a run printed was read with its owner's rights, which may reach beyond the database. */
    boolean showsResults() {
      return showsProfiles() || rights.holdsOnServer(Privilege.VIEW_SERVER_STATE);
    }

    /** A profile has all the code that the owner may view. */
    boolean showsProfiles() {
      return rights.mayBecome(Actor.of(rights.catalog(), owner()));
    }
  }

  private record Past(String schedule, ScheduleRun run, boolean showsResults, boolean hasProfile) {
    @Nullable String result(Tabulation.Value<ScheduleRun.Ending, String> part) {
      return showsResults && run.ending() instanceof ScheduleRun.Ending ending
          ? part.of(ending)
          : null;
    }

    @Nullable Long finished() {
      return run.ending() == null ? null : run.ending().millis();
    }
  }

  private record Line(
      String schedule,
      long run,
      int textId,
      ProfiledText text,
      int number,
      String code,
      ProfiledText.@Nullable Line took) {
    <V> @Nullable V of(Function<ProfiledText.Line, V> figure) {
      return took == null ? null : figure.apply(took);
    }
  }

  private ScheduleViews() {}

  static Plan schedules() {
    return new Tabulation<Shown>()
        .text("schedule_name", each -> each.schedule.name())
        .text("owner_name", each -> Principals.nameOf(each.rights.catalog(), each.owner()))
        .text("state", ScheduleViews::state)
        .text(
            "starts_on",
            each ->
                switch (each.schedule.start()) {
                  case Schedule.Cron _ -> "cron";
                  case Schedule.Arrival _ -> "files";
                  case Schedule.After _ -> "after";
                  case Schedule.Request _ -> "request";
                })
        .text("cron", each -> each.of(Schedule.Cron.class, Schedule.Cron::expression))
        .text("time_zone", each -> each.of(Schedule.Cron.class, Schedule.Cron::zone))
        .text(
            "missed",
            each -> each.of(Schedule.Cron.class, cron -> cron.catchesUp() ? "RUN_ONCE" : "SKIP"))
        .text(
            "data_source",
            each -> each.of(Schedule.Arrival.class, files -> each.nameOf(files.source())))
        .text("files", each -> each.of(Schedule.Arrival.class, Schedule.Arrival::path))
        .text(
            "after_schedules",
            each ->
                each.of(
                    Schedule.After.class,
                    after ->
                        after.schedules().stream()
                            .map(each::nameOf)
                            .collect(Collectors.joining(", "))))
        .number("retries", each -> each.schedule.limits().retries())
        .number("retry_delay_seconds", each -> each.schedule.limits().retryDelaySeconds())
        .number("timeout_seconds", each -> each.schedule.limits().timeoutSeconds())
        .time("next_run", ScheduleViews::nextRun)
        .text(
            "last_status",
            each -> each.state.latest() instanceof ScheduleRun run ? status(run) : null)
        .time(
            "last_started",
            each ->
                each.state.latest() instanceof ScheduleRun run
                    ? Long.valueOf(run.startedMillis())
                    : null)
        .text("dialect", each -> each.schedule.code().dialect().id())
        .text(
            "statement_text", each -> each.rights.shown(each.schedule, each.schedule.code().text()))
        .flag("is_profiled", each -> each.schedule.isProfiled())
        .scan(ScheduleViews::visible);
  }

  static Plan runs() {
    return new Tabulation<Past>()
        .text("schedule_name", Past::schedule)
        .number("run_id", each -> each.run.id())
        .text("cause", each -> each.run.cause())
        .number("attempt", each -> each.run.attempt())
        .text("status", each -> status(each.run))
        .time("due", each -> each.run.dueMillis())
        .time("started", each -> each.run.startedMillis())
        .time("finished", Past::finished)
        .number(
            "elapsed_ms",
            each ->
                each.finished() instanceof Long end
                    ? Long.valueOf(end - each.run.startedMillis())
                    : null)
        .text("output", each -> each.result(ScheduleRun.Ending::output))
        .text("error_code", each -> each.result(ScheduleRun.Ending::errorCode))
        .text("error", each -> each.result(ScheduleRun.Ending::error))
        .flag("has_profile", Past::hasProfile)
        .scan(session ->
            visible(session)
                .flatMap(each -> {
                  boolean showsResults = each.showsResults();
                  Set<Long> profiled =
                      each.showsProfiles()
                          ? session.scheduleLog().profiledRuns(each.schedule)
                          : Set.of();
                  return session.scheduleLog().runs(each.schedule).stream()
                      .map(run ->
                          new Past(
                              each.schedule.name(),
                              run,
                              showsResults,
                              profiled.contains(run.id())));
                }));
  }

  static Plan profiles() {
    return new Tabulation<Line>()
        .text("schedule_name", Line::schedule)
        .number("run_id", Line::run)
        .number("text_id", Line::textId)
        .text("source", each -> each.text.name())
        .text("kind", each -> each.text.kind().name())
        .text("dialect", each -> each.text.dialect())
        .number("line", Line::number)
        .text("code", Line::code)
        .number("executions", each -> each.of(ProfiledText.Line::executions))
        .fraction("total_ms", each -> each.of(line -> line.totalMs().doubleValue()))
        .fraction("own_ms", each -> each.of(line -> line.ownMs().doubleValue()))
        .number("row_count", each -> each.of(ProfiledText.Line::rows))
        .number("bytes_read", each -> each.of(ProfiledText.Line::bytes))
        .scan(session ->
            visible(session)
                .filter(Shown::showsProfiles)
                .flatMap(each ->
                    session.scheduleLog().profiles(each.schedule).stream()
                        .flatMap(profile -> lines(each.schedule, profile).stream())));
  }

  private static List<Line> lines(Schedule schedule, RunProfile profile) {
    List<Line> lines = new ArrayList<>();
    int textId = 0;
    for (ProfiledText text : profile.texts()) {
      Map<Integer, ProfiledText.Line> took =
          Maps.uniqueIndex(text.lines(), ProfiledText.Line::line);
      int number = text.firstLine();
      textId++;
      for (String code : Splitter.on('\n').split(text.text())) {
        lines.add(
            new Line(schedule.name(), profile.run(), textId, text, number, code, took.get(number)));
        number++;
      }
    }
    return lines;
  }

  private static Stream<Shown> visible(SessionState session) {
    Rights rights = session.rights();
    return Schedule.in(rights.visible(), session.database().id()).stream()
        .map(schedule -> new Shown(schedule, session.scheduleLog().state(schedule), rights));
  }

  private static String state(Shown each) {
    if (each.state.latest() instanceof ScheduleRun run && run.ending() == null) {
      return "running";
    }
    return !each.schedule.isEnabled()
        ? "disabled"
        : each.state.retryMillis() == null ? "idle" : "retrying";
  }

  private static String status(ScheduleRun run) {
    return run.ending() == null ? "running" : run.ending().status().name().toLowerCase(Locale.ROOT);
  }

  private static @Nullable Long nextRun(Shown each) {
    boolean isArmed = each.state.covered().arming() == each.schedule.arming();
    if (!each.schedule.isEnabled()) {
      return null;
    } else if (isArmed && each.state.retryMillis() != null) {
      return each.state.retryMillis();
    }
    return each.schedule.start() instanceof Schedule.Cron cron
        ? new CronTimes(cron)
            .after(isArmed ? each.state.covered().untilMillis() : System.currentTimeMillis())
        : null;
  }
}
