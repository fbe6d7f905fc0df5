package io.tarn.analysis.postgres.function;

import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.result.Notice;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.session.Sessions;
import io.tarn.ir.type.Type;
import java.time.OffsetDateTime;
import java.util.function.BiPredicate;

/** The functions that number transactions, and find, cancel and end sessions. */
final class BackendFunctions {
  private static final String TRANSACTION_KEY = "transaction id";

  /** A transaction is known by when it began. */
  private record Numbered(OffsetDateTime start, long id) {}

  private BackendFunctions() {}

  static void define(Signatures all) {
    SessionFunction own =
        SessionFunction.ofOutcome("pg_backend_pid", (session, _) -> (long) session.connectionId());
    all.define("pg_backend_pid() int4", _ -> own.call(Type.Int.INT32));
    SessionFunction transaction =
        SessionFunction.ofOutcome("txid_current", (session, _) -> transactionId(session));
    all.define("txid_current|pg_current_xact_id() int8", _ -> transaction.call(Type.Int.INT64));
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

  private static long transactionId(SessionState session) {
    OffsetDateTime start = session.transactionStart();
    if (session.context().get(TRANSACTION_KEY) instanceof Numbered known
        && known.start().isEqual(start)) {
      return known.id();
    }
    long id = session.sessions().nextTransactionId();
    session.context().put(TRANSACTION_KEY, new Numbered(start, id));
    return id;
  }
}
