package io.tarn.analysis.tsql.function;

import io.tarn.analysis.function.Operands;
import io.tarn.analysis.function.Subject;
import io.tarn.analysis.rules.Arguments;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.session.Setting;
import io.tarn.ir.session.Settings;
import io.tarn.ir.type.Type;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The functions that report on the connection, its errors and its transaction. */
public final class SystemFunctions {
  private static final String CONTEXT_INFO = "context_info";

  private static final Type IDENTITY = new Type.Decimal(38, 0);
  private static final Type INT = Type.Int.INT32;
  private static final Type SMALLINT = Type.Int.INT16;

  private SystemFunctions() {}

  /** The key in the connection's context of a {@link Variant} that SESSION_CONTEXT reads. */
  public static String sessionContextKey(String key) {
    return "session_context:" + key.stripTrailing().toLowerCase(Locale.ROOT);
  }

  /** Stores the bytes that CONTEXT_INFO gives. */
  public static Expr setContextInfo(Expr bytes) {
    return SessionFunction.of(
            "set_context_info",
            (session, a) -> session.context().compute(CONTEXT_INFO, (_, _) -> a[0]))
        .call(bytes.type(), bytes);
  }

  static void define(Subject library) {
    library.outcome("@@rowcount", INT, SessionState::rowCount);
    library.outcome("rowcount_big", Type.Int.INT64, SessionState::rowCount);
    library.outcome(
        "@@error",
        INT,
        session -> session.lastError() instanceof SqlException error ? number(error) : 0L);
    library.outcome("@@fetch_status", INT, SessionState::fetchStatus);
    library.state("@@cursor_rows", INT, SessionState::cursorRows);
    library.outcome("@@trancount", INT, session -> (long) session.transactionDepth());
    library.outcome("xact_state", SMALLINT, SystemFunctions::transactionState);
    library.state("@@nestlevel", INT, session -> (long) session.callDepth());
    library.state(
        "@@procid",
        INT,
        session -> session.runningRoutine() instanceof CatalogObject routine ? routine.id() : 0L);
    library.state("@@identity", IDENTITY, session -> session.lastIdentity(false));
    library.state("scope_identity", IDENTITY, session -> session.lastIdentity(true));
    library.state("@@spid", SMALLINT, session -> (long) session.connectionId());
    library.state(
        "@@datefirst", Type.Int.UINT8, session -> session.settings().get(Setting.FIRST_WEEKDAY));
    library.state("@@lock_timeout", INT, session -> session.settings().get(Setting.LOCK_TIMEOUT));
    library.state("@@textsize", INT, session -> session.settings().get(Setting.LARGE_VALUE_LIMIT));
    library.state("@@options", INT, session -> options(session.settings()));
    library.state(
        "context_info",
        new Type.Binary(128, false),
        session -> session.context().get(CONTEXT_INFO));

    library.state(
        "@@language", TextOperands.NAME, session -> session.settings().get(Setting.LANGUAGE));
    library.define("trigger_nestlevel", 0, 3, SystemFunctions::triggerDepth);
    caught(library, "error_number", INT, SystemFunctions::number);
    caught(library, "error_severity", INT, error -> (long) error.wording().severity());
    caught(library, "error_state", INT, error -> (long) error.state());
    caught(
        library,
        "error_line",
        INT,
        error -> error.position() instanceof Position place ? (long) place.line() : 1L);
    caught(library, "error_procedure", TextOperands.NAME, SqlException::routine);
    caught(library, "error_message", TextOperands.LONG_TEXT, error -> error.text(Dialect.TSQL));
    SessionFunction context =
        SessionFunction.of(
            "session_context",
            (session, a) ->
                a[0] instanceof String key ? session.context().get(sessionContextKey(key)) : null);
    library.define(
        "session_context",
        1,
        call -> context.call(Type.Simple.ANY, TextOperands.strictText(call, 0)));
  }

  private static void caught(
      Subject library, String name, Type type, Function<SqlException, @Nullable Object> read) {
    library.state(
        name,
        type,
        session -> session.caughtError() instanceof SqlException error ? read.apply(error) : null);
  }

  /** How many triggers are running, or how often the one with the given id is; 0 stands for any. */
  private static Expr triggerDepth(Arguments call) {
    if ((call.count() > 1 && !"after".equalsIgnoreCase(String.valueOf(Operands.known(call.get(1)))))
        || (call.count() > 2
            && !"dml".equalsIgnoreCase(String.valueOf(Operands.known(call.get(2)))))) {
      throw GeneralError.UNSUPPORTED.error("TRIGGER_NESTLEVEL of anything but 'AFTER' and 'DML'");
    }
    return SessionFunction.of(
            "trigger_nestlevel",
            (session, a) ->
                a[0] instanceof Long id
                    ? session.runningTriggers().stream()
                        .filter(trigger -> id == 0 || trigger.id() == id)
                        .count()
                    : null)
        .call(INT, Operands.bigint(call, 0, 0));
  }

  private static long number(SqlException error) {
    return error.wording().number();
  }

  private static long transactionState(SessionState session) {
    return session.transactionDoomed() ? -1 : Math.min(1, session.transactionDepth());
  }

  /** ANSI_NULL_DFLT_ON is always on. */
  private static long options(Settings settings) {
    return 1024
        + bit(settings, Setting.ANSI_PADDING, 16)
        + bit(settings, Setting.ARITHMETIC_ABORTS, 64)
        + bit(settings, Setting.IMPLICIT_TRANSACTIONS, 2)
        + bit(settings, Setting.CLOSES_CURSORS, 4)
        + bit(settings, Setting.ANSI_WARNINGS, 8)
        + bit(settings, Setting.ANSI_NULLS, 32)
        + bit(settings, Setting.QUOTED_IDENTIFIER, 256)
        + bit(settings, Setting.NO_COUNT, 512)
        + bit(settings, Setting.CONCAT_NULL_YIELDS_NULL, 4096)
        + bit(settings, Setting.ABORT_ON_ERROR, 16_384);
  }

  private static long bit(Settings settings, Setting setting, long value) {
    return settings.isOn(setting) ? value : 0;
  }
}
