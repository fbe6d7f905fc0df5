package io.tarn.analysis.postgres.function;

import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.result.Notice;
import io.tarn.ir.session.Sessions;
import io.tarn.ir.type.Type;
import java.util.function.BiPredicate;

/** The functions that find, cancel and end sessions. */
final class BackendFunctions {
  private BackendFunctions() {}

  static void define(Signatures all) {
    SessionFunction own =
        SessionFunction.ofOutcome("pg_backend_pid", (session, _) -> (long) session.connectionId());
    all.define("pg_backend_pid() int4", _ -> own.call(Type.Int.INT32));
    signal(all, "pg_cancel_backend", Sessions::cancel);
    signal(all, "pg_terminate_backend", Sessions::end);
  }

  private static void signal(Signatures all, String name, BiPredicate<Sessions, Long> send) {
    SessionFunction function =
        new SessionFunction(
            name,
            true,
            false,
            (session, arguments) -> {
              if (!(arguments[0] instanceof Long id)) {
                return null;
              }
              boolean wasFound = send.test(session.sessions(), id);
              if (!wasFound) {
                session.notice(
                    Notice.warning("01000", "PID " + id + " is not a PostgreSQL backend process"));
              }
              return wasFound;
            });
    all.define(
        name + "(pid int4) bool",
        call -> new Expr.SessionCall(function, call.arguments(), Type.Simple.BOOLEAN));
  }
}
