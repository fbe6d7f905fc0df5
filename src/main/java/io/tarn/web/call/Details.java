package io.tarn.web.call;

import io.tarn.ir.error.Secrets;
import io.tarn.ir.session.LoggedQuery;
import io.tarn.ir.session.ProfiledText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a call ran, and what that took.
 *
 * @param repeatable whether the SQL is all that was sent: no secret, parameter or end is missing
 * @param statements those that ran on the engine
 * @param profile empty unless it was asked for
 */
public record Details(
    String sql,
    boolean repeatable,
    List<Details.Statement> statements,
    List<ProfiledText> profile) {
  private static final int LONGEST_SQL = 1 << 20;
  private static final int MOST_STATEMENTS = 1000;

  /** The files and bytes are those of the lake. */
  public record Statement(
      String source,
      String text,
      double elapsedMs,
      @Nullable Long rows,
      long files,
      long bytes,
      @Nullable String error) {}

  static Details of(Order order, List<LoggedQuery> queries, List<ProfiledText> profile) {
    String sql = shown(order.sql(), LONGEST_SQL);
    return new Details(
        sql,
        sql.equals(order.sql()) && order.parameters().isEmpty(),
        queries.stream()
            .limit(MOST_STATEMENTS)
            .map(query ->
                new Statement(
                    query.source(),
                    Secrets.masked(query.text()),
                    query.elapsedMillis(),
                    query.rows(),
                    query.files(),
                    query.bytes(),
                    query.error()))
            .toList(),
        profile);
  }

  /** The start of a text, without its secrets. */
  static String shown(String sql, int longest) {
    return Secrets.masked(
        sql.length() <= longest ? sql : sql.substring(0, sql.offsetByCodePoints(longest + 1, -1)));
  }
}
