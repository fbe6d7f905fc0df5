package io.tarn.web.call;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/**
 * How a call ended.
 *
 * @param error the first
 * @param database the session's at the end, as are the dialect and the transaction
 */
public record Verdict(
    State state,
    long rows,
    long rowsAffected,
    @Nullable Failure error,
    @Nullable String database,
    @Nullable String endingDialect,
    boolean inTransaction) {
  /** A call's state. */
  public enum State {
    RUNNING,
    SUCCEEDED,
    FAILED,
    CANCELLED,
    /** The server stopped while it ran, so nobody knows what it had committed. */
    INTERRUPTED;

    @JsonValue
    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Of a call that has not been seen to end. */
  static Verdict unfinished(State state) {
    return new Verdict(state, 0, 0, null, null, null, false);
  }

  Verdict failedBy(Failure cause) {
    return new Verdict(
        State.FAILED, rows, rowsAffected, cause, database, endingDialect, inTransaction);
  }

  public int status() {
    return error == null ? HttpStatus.SC_OK : error.status();
  }
}
