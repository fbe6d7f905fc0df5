package io.tarn.analysis.dictionary;

import io.tarn.ir.error.Secrets;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.session.Activity;
import io.tarn.ir.session.LoggedQuery;
import io.tarn.ir.session.OutputLine;
import io.tarn.ir.session.Setting;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The dictionary's views of what programs have done. */
public final class ActivityViews {
  private static final String OPTION = "option:";

  /**
   * Takes the name and the value of a query option that has no effect, for {@code tarn.options}.
   */
  public static final SessionFunction RECORD_OPTION =
      SessionFunction.of(
          "record_option",
          (session, arguments) ->
              session.context().put(OPTION + arguments[0], String.valueOf(arguments[1])));

  private ActivityViews() {}

  static Plan output() {
    return new Tabulation<OutputLine>()
        .number("call_id", OutputLine::call)
        .number("line", OutputLine::number)
        .time("logged", OutputLine::millis)
        .number("connection_id", OutputLine::connection)
        .text("called", OutputLine::called)
        .text("routine_name", OutputLine::routine)
        .text("message", OutputLine::text)
        .scan(session -> session.output().stream());
  }

  static Plan queries() {
    return new Tabulation<LoggedQuery>()
        .number("query_id", LoggedQuery::id)
        .number("connection_id", LoggedQuery::connection)
        .time("started", LoggedQuery::startMillis)
        .fraction("elapsed_ms", LoggedQuery::elapsedMillis)
        .text("source", LoggedQuery::source)
        .text("query_text", query -> Secrets.masked(query.text()))
        .number("row_count", LoggedQuery::rows)
        .number("files_read", LoggedQuery::files)
        .number("bytes_read", LoggedQuery::bytes)
        .text("error", LoggedQuery::error)
        .text("engine", LoggedQuery::engine)
        .text("reason", LoggedQuery::reason)
        .scan(session -> session.queries().stream());
  }

  static Plan sessions() {
    return new Tabulation<Activity>()
        .number("connection_id", Activity::id)
        .text("login_name", each -> each.peer().login())
        .text("door", each -> each.peer().door())
        .text("client_address", Activity::host)
        .number("client_port", Activity::port)
        .text("application", Activity::application)
        .text("database_name", each -> each.database() == null ? null : each.database().name())
        .text("dialect", each -> each.settings().text(Setting.DIALECT))
        .time("connected", each -> millis(each.connected()))
        .text("state", Activity::state)
        .time("request_started", each -> millis(each.requestStart()))
        .time("request_ended", each -> millis(each.requestEnd()))
        .text("query_text", Activity::shownText)
        .scan(session -> session.sessions().all(session.catalog()).stream());
  }

  private static @Nullable Long millis(@Nullable Instant instant) {
    return instant == null ? null : instant.toEpochMilli();
  }

  static Plan options() {
    return new Tabulation<Map.Entry<String, Object>>()
        .text("name", option -> option.getKey().substring(OPTION.length()))
        .text("value", option -> option.getValue().toString())
        .scan(session ->
            session.context().entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(OPTION))
                .sorted(Map.Entry.comparingByKey()));
  }
}
