package io.tarn.cli;

import io.tarn.ir.error.Reasons;
import io.tarn.ir.error.SqlException;
import java.io.IOException;

/** The command line asks for something that cannot be done. */
@SuppressWarnings("serial")
final class WrongCall extends RuntimeException {
  WrongCall(String message) {
    super(message);
  }

  /** For a home, or a file that an option names, that cannot be opened. */
  static WrongCall of(SqlException problem) {
    return new WrongCall(
        problem.getMessage() + (problem.hint() == null ? "" : " " + problem.hint()));
  }

  /** Says why a file that the call names could not be used. */
  static WrongCall cannotUse(Object file, IOException problem) {
    return new WrongCall("cannot use '" + file + "': " + Reasons.of(problem, file));
  }
}
