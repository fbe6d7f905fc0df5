package io.tarn.ir.error;

import com.google.errorprone.annotations.Immutable;
import io.tarn.ir.Dialect;

/**
 * How the dialects report a condition. In the texts, {@code {0}} stands for the first argument.
 *
 * @param number SQL Server's error number; Tarn's own conditions have numbers from 49000
 * @param tsqlText SQL Server's text, which procedures read through ERROR_MESSAGE
 * @param text the text in the dialects that report SQLSTATEs
 */
@Immutable
public record Wording(
    String sqlState,
    int number,
    int severity,
    Reach reach,
    String tsqlText,
    String text,
    String postgresState,
    String postgresText) {
  /** A condition that PostgreSQL reports as the other dialects with SQLSTATEs do. */
  public Wording(
      String sqlState, int number, int severity, Reach reach, String tsqlText, String text) {
    this(sqlState, number, severity, reach, tsqlText, text, sqlState, text);
  }

  /** A condition that has the same text in every dialect. */
  public static Wording of(String sqlState, int number, int severity, Reach reach, String text) {
    return new Wording(sqlState, number, severity, reach, text, text);
  }

  /** Gives the dialects other than T-SQL their own text. */
  public Wording elsewhere(String text) {
    return new Wording(sqlState, number, severity, reach, tsqlText, text);
  }

  /** Gives PostgreSQL its own text. This comes after {@link #elsewhere}. */
  public Wording inPostgres(String ownText) {
    return inPostgres(sqlState, ownText);
  }

  /** Gives PostgreSQL its own SQLSTATE and text. */
  public Wording inPostgres(String ownState, String ownText) {
    return new Wording(sqlState, number, severity, reach, tsqlText, text, ownState, ownText);
  }

  String codeIn(Dialect dialect) {
    return switch (dialect) {
      case TSQL -> Integer.toString(number);
      case LPSQL, PLSQL -> sqlState;
      case POSTGRES -> postgresState;
    };
  }

  String textIn(Dialect dialect) {
    return switch (dialect) {
      case TSQL -> tsqlText;
      case LPSQL, PLSQL -> text;
      case POSTGRES -> postgresText;
    };
  }
}
