package io.tarn.pgwire;

import io.tarn.ir.error.ServerError;
import io.tarn.ir.error.SqlException;

/** An error that ends the connection, and that no handler of a procedure may catch. */
@SuppressWarnings("serial")
final class Fatal extends RuntimeException {
  private final SqlException error;

  Fatal(SqlException error) {
    super(null, null, false, false);
    this.error = error;
  }

  static Fatal violation(String problem) {
    return new Fatal(ServerError.PROTOCOL_VIOLATION.error(problem));
  }

  SqlException error() {
    return error;
  }
}
