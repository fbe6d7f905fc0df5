package io.tarn.ir.error;

import com.google.errorprone.annotations.Immutable;

/**
 * How the dialects report a condition. In the texts, {@code {0}} stands for the first argument.
 *
 * @param number SQL Server's error number; Tarn's own conditions have numbers from 49000
 * @param tsqlText SQL Server's text, which procedures read through ERROR_MESSAGE
 * @param text the text in the dialects that report SQLSTATEs
 * @param oracleNumber 0 unless the condition is Oracle's own; {@link OracleCodes} numbers the
 *     others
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
    String postgresText,
    int oracleNumber) {
  private static final int FROM_ORACLE = 49_900;

  /** A condition that PostgreSQL reports as the other dialects with SQLSTATEs do. */
  public Wording(
      String sqlState, int number, int severity, Reach reach, String tsqlText, String text) {
    this(sqlState, number, severity, reach, tsqlText, text, sqlState, text, 0);
  }

  /** One of Oracle's errors, which the other dialects show with its number before the text. */
  public static Wording ora(int number, String text) {
    return ora("72000", number, text);
  }

  public static Wording ora(String sqlState, int number, String text) {
    String shown = OracleCodes.code(number) + ": " + text;
    return new Wording(
        sqlState, FROM_ORACLE, 16, Reach.STATEMENT, shown, shown, sqlState, shown, number);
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
    return new Wording(
        sqlState, number, severity, reach, tsqlText, text, ownState, ownText, oracleNumber);
  }
}
