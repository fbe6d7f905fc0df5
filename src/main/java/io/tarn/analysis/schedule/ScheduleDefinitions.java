package io.tarn.analysis.schedule;

import io.tarn.analysis.Context;
import io.tarn.analysis.access.Ownership;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.lake.Options;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.ScheduleError;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.Suggestion;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Schedule;
import io.tarn.syntax.Parser;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.ScheduleDdl;
import io.tarn.syntax.tree.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds CREATE, ALTER and DROP SCHEDULE. */
public final class ScheduleDefinitions {
  static final long LONGEST_SECONDS = 366L * 24 * 60 * 60;
  private static final long MOST_RETRIES = 100;
  private static final Schedule.Limits USUAL_LIMITS = new Schedule.Limits(0, 60, 0);

  private ScheduleDefinitions() {}

  public static Command bind(Context context, ScheduleDdl statement) {
    context.uncached();
    return switch (statement) {
      case ScheduleDdl.Define define -> define(context, define);
      case ScheduleDdl.Run run -> Command.Define.put(require(context, run.name()).requested());
      case ScheduleDdl.Drop drop ->
          drop.ifExists() && find(context, drop.name()) == null
              ? Command.NOTHING
              : drop(context, require(context, drop.name()));
    };
  }

  private static Command define(Context context, ScheduleDdl.Define statement) {
    boolean alters = statement.creation() == Creation.ALTER;
    Schedule existing =
        alters ? require(context, statement.name()) : find(context, statement.name());
    if (existing != null && statement.creation() == Creation.IF_NOT_EXISTS) {
      return Command.NOTHING;
    } else if (existing != null && statement.creation() == Creation.CREATE) {
      throw ScheduleError.SCHEDULE_EXISTS.error(statement.name());
    }
    Identity identity =
        existing == null
            ? Identity.of(
                context.uncached().newObjectId(false),
                context.names().database().id(),
                statement.name())
            : existing.identity().modified();
    Schedule kept = alters ? existing : null;
    Options options = new Options(statement.options());
    Schedule.Start start =
        new Starts(context, identity, options)
            .read(kept == null ? new Schedule.Request() : kept.start());
    boolean isEnabled = options.flag("enabled", kept == null || kept.isEnabled());
    Source body = statement.body();
    Schedule schedule =
        new Schedule(
            identity,
            start,
            body == null ? Objects.requireNonNull(kept).code() : code(context, body),
            body == null
                ? Objects.requireNonNull(kept).schema()
                : context.uncached().session().schema().id(),
            limits(options, kept == null ? USUAL_LIMITS : kept.limits()),
            isEnabled,
            options.flag("profile", kept != null && kept.isProfiled()),
            existing == null
                ? 1
                : existing.arming()
                    + (existing.start().equals(start) && existing.isEnabled() == isEnabled ? 0 : 1),
            existing == null ? 0 : existing.requests());
    String owner = options.text("owner");
    options.refuseOthers();
    return Ownership.after(context, Command.Define.put(schedule), identity.id(), owner);
  }

  private static Schedule.Limits limits(Options options, Schedule.Limits before) {
    return new Schedule.Limits(
        options.number("retries", 0, MOST_RETRIES, before.retries()),
        options.number("retry_delay_seconds", 0, LONGEST_SECONDS, before.retryDelaySeconds()),
        options.number("timeout_seconds", 0, LONGEST_SECONDS, before.timeoutSeconds()));
  }

  /** The text must parse by itself, where none of the variables around the definition exist. */
  private static Code code(Context context, Source body) {
    Dialect dialect = context.language().dialect();
    for (Statement statement : Parser.batch(dialect, body, Set.of())) {
      if (statement instanceof Statement.Unsupported(String feature, Position position)) {
        throw GeneralError.UNSUPPORTED.error(feature).at(position);
      }
    }
    return new Code(dialect, body.text());
  }

  private static Command drop(Context context, Schedule schedule) {
    for (Schedule other : Schedule.in(Defining.catalog(context), schedule.parent())) {
      if (other.followed().contains(schedule.id())) {
        throw ScheduleError.SCHEDULE_FOLLOWED.error(schedule.name(), other.name());
      }
    }
    return new Command.Define(List.of(schedule), List.of());
  }

  static Schedule require(Context context, String name) {
    if (find(context, name) instanceof Schedule found) {
      return found;
    }
    List<String> known =
        Schedule.in(context.catalogForHints(), context.names().database().id()).stream()
            .map(Schedule::name)
            .toList();
    throw ScheduleError.UNKNOWN_SCHEDULE.error(name).withHint(Suggestion.didYouMean(name, known));
  }

  private static @Nullable Schedule find(Context context, String name) {
    return (Schedule)
        context.names().find(context.names().database().id(), Namespace.SCHEDULE, name);
  }
}
