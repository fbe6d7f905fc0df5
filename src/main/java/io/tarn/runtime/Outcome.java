package io.tarn.runtime;

import io.tarn.ir.error.SqlException;
import java.math.BigDecimal;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a connection's latest statements left behind for programs to read. */
public final class Outcome {
  private static final int NO_DATA = 100;

  private long rowCount;
  private long sqlRowCount;
  private long allRows;
  private int sqlCode;
  private long fetchStatus;
  private long volatileUses;
  private @Nullable SqlException error;
  private @Nullable SqlException escaping;
  private @Nullable BigDecimal lastIdentity;
  private @Nullable Cursor lastOpened;

  /** Records a SQL statement that read or changed rows. */
  public void counted(long rows) {
    rowCount = rows;
    sqlCode = 0;
    sqlRowCount = rows;
    allRows += rows;
  }

  /** Records a procedural statement, which leaves SQLCODE alone. */
  void stepped(long rows) {
    rowCount = rows;
  }

  /** Records an assignment that counts as having read a row, as T-SQL's SET does. */
  void assignedOneRow() {
    stepped(1);
    succeeded();
  }

  /** Records the test of a condition. */
  void tested() {
    stepped(0);
    succeeded();
  }

  void found(boolean any) {
    rowCount = any ? 1 : 0;
    sqlRowCount = rowCount;
    allRows += rowCount;
    sqlCode = any ? 0 : NO_DATA;
  }

  void fetched(boolean any) {
    found(any);
    fetchStatus = any ? 0 : -1;
  }

  void fetchedMissingRow() {
    found(false);
    fetchStatus = -2;
  }

  void opened(Cursor cursor) {
    lastOpened = cursor;
  }

  long cursorRows() {
    return lastOpened == null ? 0 : lastOpened.knownSize();
  }

  long fetchStatus() {
    return fetchStatus;
  }

  void succeeded() {
    error = null;
  }

  void failed(SqlException failure) {
    error = failure;
    rowCount = 0;
    sqlCode = -1;
  }

  /** Marks an error as leaving the frame in which it arose, and returns it. */
  SqlException escape(SqlException leaving) {
    escaping = leaving;
    return leaving;
  }

  @SuppressWarnings("ReferenceEquality")
  boolean hasEscaped(SqlException arrived) {
    return escaping == arrived;
  }

  /** Notes that something was computed that may differ next time. */
  void usedVolatile() {
    volatileUses++;
  }

  long volatileUses() {
    return volatileUses;
  }

  void identity(@Nullable BigDecimal value) {
    lastIdentity = value;
  }

  @Nullable BigDecimal lastIdentity() {
    return lastIdentity;
  }

  long rowCount() {
    return rowCount;
  }

  /** The sum of the counts of all the connection's statements. */
  long allRows() {
    return allRows;
  }

  long sqlRowCount() {
    return sqlRowCount;
  }

  int sqlCode() {
    return sqlCode;
  }

  @Nullable SqlException error() {
    return error;
  }

  /** Runs a function's body, whose statements the calling statement must not notice. */
  <T extends @Nullable Object> T preserved(Supplier<T> body) {
    long rows = rowCount;
    int code = sqlCode;
    SqlException failure = error;
    T result = body.get();
    rowCount = rows;
    sqlCode = code;
    error = failure;
    return result;
  }
}
