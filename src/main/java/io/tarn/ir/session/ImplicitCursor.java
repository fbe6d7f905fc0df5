package io.tarn.ir.session;

import io.tarn.ir.error.SqlException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What PL/SQL's SQL% attributes tell of a connection's latest statement. */
public final class ImplicitCursor {
  private @Nullable Long rows;
  private @Nullable SqlException failure;
  private List<?> rowsOfEachTurn = List.of();
  private List<?> errors = List.of();

  /** NULL before the first statement. */
  public @Nullable Long rows() {
    return rows;
  }

  public void count(long newRows) {
    rows = newRows;
  }

  /** Notes a statement's failure, unless that has been noted already. */
  @SuppressWarnings("ReferenceEquality")
  public void countFailure(SqlException error, long newRows) {
    rows = error == failure ? rows : (Long) newRows;
    failure = error;
  }

  /** The collection of the latest FORALL's row counts. */
  public List<?> rowsOfEachTurn() {
    return rowsOfEachTurn;
  }

  /** The collection of the errors that the latest FORALL saved. */
  public List<?> errors() {
    return errors;
  }

  public void noteTurns(List<?> newRowsOfEachTurn, List<?> newErrors) {
    rowsOfEachTurn = newRowsOfEachTurn;
    errors = newErrors;
  }
}
