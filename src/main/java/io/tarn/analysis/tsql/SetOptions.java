package io.tarn.analysis.tsql;

import com.google.common.primitives.Longs;
import io.tarn.analysis.Context;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.tsql.function.SystemFunctions;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Control;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Binds T-SQL's SET of options. One that could change a result and has no meaning here is refused.
 */
final class SetOptions {
  private static final Map<String, Setting> SWITCHES =
      Map.of(
          "nocount",
          Setting.NO_COUNT,
          "noexec",
          Setting.NO_EXECUTION,
          "parseonly",
          Setting.PARSE_ONLY,
          "xact_abort",
          Setting.ABORT_ON_ERROR,
          "implicit_transactions",
          Setting.IMPLICIT_TRANSACTIONS,
          "ansi_nulls",
          Setting.ANSI_NULLS,
          "ansi_warnings",
          Setting.ANSI_WARNINGS,
          "arithabort",
          Setting.ARITHMETIC_ABORTS,
          "concat_null_yields_null",
          Setting.CONCAT_NULL_YIELDS_NULL,
          "quoted_identifier",
          Setting.QUOTED_IDENTIFIER);

  /** Options that Tarn has in one position only. */
  private static final Map<String, String> FIXED =
      Map.of(
          "ansi_null_dflt_on",
          "on",
          "ansi_null_dflt_off",
          "off",
          "numeric_roundabort",
          "off",
          "showplan_xml",
          "off",
          "showplan_all",
          "off",
          "showplan_text",
          "off");

  /** Options that steer SQL Server's optimiser or its diagnostics, and change no result. */
  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          "statistics io",
          "statistics time",
          "deadlock_priority",
          "forceplan",
          "query_governor_cost_limit",
          "arithignore",
          "remote_proc_transactions",
          "result_set_caching",
          "no_browsetable");

  private static final List<Setting> ANSI_DEFAULTS =
      List.of(
          Setting.ANSI_NULLS,
          Setting.ANSI_PADDING,
          Setting.ANSI_WARNINGS,
          Setting.CLOSES_CURSORS,
          Setting.IMPLICIT_TRANSACTIONS,
          Setting.QUOTED_IDENTIFIER);

  private static final Set<String> DATE_ORDERS = Set.of("mdy", "dmy", "ymd", "ydm", "myd", "dym");

  private static final long TEXT_SIZE_OF_ZERO = 4096;

  private SetOptions() {}

  static Command bind(Context context, Control.SetOptions statement) {
    if (statement.names().equals(List.of("context_info"))) {
      return new Command.Evaluate(
          SystemFunctions.setContextInfo(
              ExpressionBinder.procedural(context)
                  .convert(
                      statement.value(), new Type.Binary(128, true), TypeRules.Conversion.ASSIGN)));
    }
    Expr value =
        ExpressionBinder.procedural(context)
            .convert(statement.value(), Type.STRING, TypeRules.Conversion.CAST);
    if (Contents.of(value).exprs().anyMatch(Expr.Variable.class::isInstance)) {
      return new Command.Late(
          List.of(value), values -> Deferred.of(configure(statement.names(), values.getFirst())));
    }
    return configure(statement.names(), value);
  }

  private static Command configure(List<String> names, Expr constant) {
    String value = String.valueOf(Evaluator.constant(constant)).strip().toLowerCase(Locale.ROOT);
    Map<Setting, Object> settings = new EnumMap<>(Setting.class);
    names.forEach(name -> settings.putAll(settings(name, value)));
    return new Command.Configure(settings);
  }

  private static Map<Setting, Object> settings(String name, String value) {
    if (SWITCHES.get(name) instanceof Setting setting) {
      return Map.of(setting, value.equals("on"));
    }
    if (WITHOUT_EFFECT.contains(name) || value.equals(FIXED.get(name))) {
      return Map.of();
    }
    return switch (name) {
      case "fmtonly" -> Map.of(Setting.DESCRIBES_ONLY, value.equals("on"));
      case "cursor_close_on_commit" -> Map.of(Setting.CLOSES_CURSORS, value.equals("on"));
      case "ansi_defaults" -> {
        // Turning it off would also make new columns NOT NULL.
        if (!value.equals("on")) {
          throw unsupported(name, value);
        }
        yield ANSI_DEFAULTS.stream().collect(Collectors.toMap(setting -> setting, _ -> true));
      }
      case "ansi_padding" -> Map.of(Setting.ANSI_PADDING, value.equals("on"));
      case "datefirst" -> Map.of(Setting.FIRST_WEEKDAY, number(name, value, 1, 7));
      case "rowcount" -> Map.of(Setting.ROW_LIMIT, number(name, value, 0, Long.MAX_VALUE));
      case "textsize" -> {
        long bytes = number(name, value, -1, Integer.MAX_VALUE);
        yield Map.of(Setting.LARGE_VALUE_LIMIT, bytes == 0 ? TEXT_SIZE_OF_ZERO : bytes);
      }
      case "lock_timeout" ->
          Map.of(Setting.LOCK_TIMEOUT, number(name, value, -1, Integer.MAX_VALUE));
      case "dateformat" -> {
        if (!DATE_ORDERS.contains(value)) {
          throw RoutineError.BAD_OPTION_VALUE.error("DATEFORMAT", value);
        }
        yield Map.of(Setting.DATE_ORDER, value);
      }
      case "language" ->
          switch (value) {
            case "us_english", "english" ->
                Map.of(
                    Setting.DATE_ORDER,
                    "mdy",
                    Setting.FIRST_WEEKDAY,
                    7L,
                    Setting.LANGUAGE,
                    "us_english");
            case "british", "british english" ->
                Map.of(
                    Setting.DATE_ORDER,
                    "dmy",
                    Setting.FIRST_WEEKDAY,
                    1L,
                    Setting.LANGUAGE,
                    "British");
            default -> throw unsupported(name, value);
          };
      // Locking what is read, until the transaction ends, gives the two strongest locking levels.
      case "transaction isolation level" ->
          switch (value) {
            case "read committed", "read uncommitted" -> Map.of(Setting.LOCKS_READS, false);
            case "repeatable read", "serializable" -> Map.of(Setting.LOCKS_READS, true);
            default -> throw unsupported(name, value);
          };
      default -> throw unsupported(name, value);
    };
  }

  private static long number(String name, String value, long least, long most) {
    Long number = Longs.tryParse(value);
    if (number == null || number < least || number > most) {
      throw RoutineError.BAD_OPTION_VALUE.error(name.toUpperCase(Locale.ROOT), value);
    }
    return number;
  }

  private static SqlException unsupported(String name, String value) {
    return GeneralError.UNSUPPORTED.error(("SET " + name + " " + value).toUpperCase(Locale.ROOT));
  }
}
