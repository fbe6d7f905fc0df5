package io.tarn.importer;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Errors;
import io.tarn.ir.session.Requests;
import io.tarn.ir.type.Type;
import io.tarn.session.LocalSession;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A connection to the home, whose errors are thrown. */
final class Destination {
  private final LocalSession session;

  Destination(LocalSession session) {
    this.session = session;
  }

  void run(String sql) {
    run(sql, new Errors());
  }

  void run(String sql, Errors output) {
    session.requests().request(sql, output);
    requireNoError(output);
  }

  /** Sends the rows that an INSERT BULK waits for. */
  void load(List<Type> types, Iterator<@Nullable Object[]> rows) {
    Errors output = new Errors();
    session.remoteCalls().load(types, rows, output);
    requireNoError(output);
  }

  private static void requireNoError(Errors output) {
    if (output.first().orElse(null) instanceof SqlException error) {
      throw error;
    }
  }

  void atomically(Runnable work) {
    run("BEGIN TRANSACTION");
    try {
      work.run();
      run("COMMIT");
    } finally {
      if (session.requests().status() != Requests.Status.IDLE) {
        run("ROLLBACK");
      }
    }
  }

  /** A string as T-SQL and PostgreSQL both write it. */
  static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
