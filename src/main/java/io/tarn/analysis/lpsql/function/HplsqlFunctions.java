package io.tarn.analysis.lpsql.function;

import io.tarn.analysis.function.Operands;
import io.tarn.analysis.function.Subject;
import io.tarn.analysis.rules.Arguments;
import io.tarn.ir.Dialect;
import io.tarn.ir.access.Principals;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.format.TimestampPatterns;
import io.tarn.ir.function.text.Slices;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** HPL/SQL's own functions, and those that report on the connection. */
final class HplsqlFunctions {
  private static final SessionFunction SQL_CODE =
      SessionFunction.ofOutcome("sqlcode", (session, _) -> (long) session.sqlCode());

  private HplsqlFunctions() {}

  static void define(Subject library) {
    library.define("sqlcode|errorcode", 0, _ -> SQL_CODE.call(Type.Int.INT64));
    library.outcome("sqlstate", Type.STRING, HplsqlFunctions::sqlState);
    library.state(
        "sqlerrm",
        Type.STRING,
        session -> error(session) instanceof SqlException error ? error.text(Dialect.LPSQL) : null);
    library.outcome("activity_count", Type.Int.INT64, SessionState::sqlRowCount);
    library.state(
        "user|current_user|effective_user",
        Type.STRING,
        session -> Principals.nameOf(session.catalog(), session.rights().actor().principal()));
    library.state("session_user|logged_in_user", Type.STRING, SessionState::login);
    library.state("current_database", Type.STRING, session -> session.schema().name());
    library.define(
        "len",
        1,
        call -> Slices.LENGTH.call(Type.Int.INT32, ImpalaStrings.trim(call, Slices.TRIM_END)));
    library.define("char", 1, call -> Operands.cast(call, call.get(0), Type.STRING));
    library.define("to_char", 1, 2, HplsqlFunctions::text);
    library.define("date", 1, call -> Operands.cast(call, call.get(0), Type.Simple.DATE));
    library.define(
        "timestamp_iso", 1, call -> Operands.cast(call, call.get(0), ImpalaDates.TIMESTAMP));
    library.define(
        "typeof",
        1,
        call ->
            Expr.string(call.rules().declarationOf(call.get(0).type()).toUpperCase(Locale.ROOT)));
    library.refuse(
        "part_count|part_count_by|part_loc|max_part_string|min_part_string|max_part_int|min_part_int|max_part_date|min_part_date");
  }

  private static @Nullable SqlException error(SessionState session) {
    return session.caughtError() != null ? session.caughtError() : session.lastError();
  }

  private static String sqlState(SessionState session) {
    return error(session) instanceof SqlException error
        ? error.wording().sqlState()
        : session.sqlCode() == 100 ? "02000" : "00000";
  }

  private static Expr text(Arguments call) {
    return call.count() == 1
        ? Operands.cast(call, call.get(0), Type.STRING)
        : TimestampPatterns.WRITE.call(
            Type.STRING,
            ImpalaDates.moment(call, 0),
            ImpalaStrings.text(call, 1),
            Templates.option(TimestampPatterns.Letters.SQL));
  }
}
