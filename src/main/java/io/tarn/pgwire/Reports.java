package io.tarn.pgwire;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Diagnostic;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Secrets;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Notice;
import io.tarn.ir.text.ByteBuilder;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the fields of errors and notices. */
final class Reports {
  /** The classes of SQLSTATE that arise from reading a statement, and so have a place in it. */
  private static final Set<String> PLACED = Set.of("42", "0A", "3F");

  private static final String SYNTAX_ERROR = "42601";

  private Reports() {}

  /**
   * @param sql the text that the client sent, to which a position refers
   */
  static void error(ByteBuilder body, String severity, SqlException error, String sql) {
    start(body, severity, error.code(Dialect.POSTGRES), error.text(Dialect.POSTGRES));
    for (Diagnostic item : Diagnostic.values()) {
      field(
          body, letter(item), item == Diagnostic.CONTEXT ? context(error) : error.diagnostic(item));
    }
    field(body, 'H', error.hint());
    field(body, 'P', place(error, sql));
    body.int8(0);
  }

  static void notice(ByteBuilder body, Notice notice) {
    start(body, notice.level().name(), notice.sqlState(), notice.text());
    field(body, 'D', notice.detail());
    field(body, 'H', notice.hint());
    body.int8(0);
  }

  private static void start(ByteBuilder body, String severity, String sqlState, String text) {
    field(body, 'S', severity);
    field(body, 'V', severity);
    field(body, 'C', sqlState);
    field(body, 'M', text);
  }

  private static void field(ByteBuilder body, char letter, @Nullable String text) {
    if (text != null) {
      body.int8(letter);
      Outbox.string(body, text);
    }
  }

  private static char letter(Diagnostic item) {
    return switch (item) {
      case DETAIL -> 'D';
      case CONTEXT -> 'W';
      case SCHEMA -> 's';
      case TABLE -> 't';
      case COLUMN -> 'c';
      case DATA_TYPE -> 'd';
      case CONSTRAINT -> 'n';
    };
  }

  private static @Nullable String context(SqlException error) {
    if (error.diagnostic(Diagnostic.CONTEXT) instanceof String given) {
      return Secrets.masked(given);
    }
    return error.routine() != null && error.position() instanceof Position place
        ? "routine " + error.routine() + " line " + place.line()
        : null;
  }

  /**
   * Counts characters from 1. A client shows the line, so one with a secret in it gets no place.
   */
  private static @Nullable String place(SqlException error, String sql) {
    String code = error.code(Dialect.POSTGRES);
    return error.position() instanceof Position place
            && place.source().text().equals(sql)
            && (code.equals(SYNTAX_ERROR)
                || (place.offset() > 0 && PLACED.contains(code.substring(0, 2))))
            && Secrets.masked(sql).equals(sql)
        ? Integer.toString(sql.codePointCount(0, Math.min(place.offset(), sql.length())) + 1)
        : null;
  }
}
