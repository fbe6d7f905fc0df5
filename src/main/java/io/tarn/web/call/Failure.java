package io.tarn.web.call;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Diagnostic;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import java.util.List;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/**
 * An error as the API shows it.
 *
 * @param code the dialect's own
 * @param stack the calls that led to it, innermost first
 */
public record Failure(
    String code,
    String sqlState,
    String message,
    @Nullable String detail,
    @Nullable String hint,
    @Nullable Place position,
    List<Place> stack) {
  private static final int MOST_CALLERS = 100;

  /** The source is {@code query}, a routine, or dynamic SQL. */
  public record Place(String source, int line, int column) {
    static Place of(Position position) {
      return new Place(position.source().name(), position.fileLine(), position.column());
    }
  }

  public static Failure of(SqlException error, Dialect dialect) {
    return new Failure(
        error.code(dialect),
        error.code(Dialect.POSTGRES),
        error.text(dialect),
        error.diagnostic(Diagnostic.DETAIL),
        error.hint(),
        error.position() instanceof Position position ? Place.of(position) : null,
        error.callers().stream().limit(MOST_CALLERS).map(Place::of).toList());
  }

  /** The status of a response that reports it. */
  public int status() {
    if (sqlState.equals("42501")) {
      return HttpStatus.SC_FORBIDDEN;
    } else if (sqlState.startsWith("53") || sqlState.equals("57P01")) {
      return HttpStatus.SC_SERVICE_UNAVAILABLE;
    }
    // A damaged file, XX001, is no fault of the server, and a retry would not help.
    return sqlState.equals("XX000")
        ? HttpStatus.SC_INTERNAL_SERVER_ERROR
        : HttpStatus.SC_BAD_REQUEST;
  }
}
