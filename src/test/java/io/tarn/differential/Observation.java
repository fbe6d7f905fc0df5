package io.tarn.differential;

import com.google.common.primitives.Doubles;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Notice;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.Rows;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import io.tarn.session.Session;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.postgresql.jdbc.PgResultSet;

/** What a client of PostgreSQL's kind sees of one statement. */
final class Observation implements Output {
  private static final String DOUBLE = ":" + TypeIdentity.oid(Type.Simple.DOUBLE);

  private final List<String> columns = new ArrayList<>();
  private final List<String> rows = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();
  private String state = "";
  private String message = "";

  private Observation() {}

  static Observation of(Connection postgres, String sql) {
    Observation seen = new Observation();
    try (Statement statement = postgres.createStatement()) {
      statement.setEscapeProcessing(false);
      try {
        if (statement.execute(sql)) {
          seen.read(statement.getResultSet());
        }
      } finally {
        for (SQLWarning notice = statement.getWarnings();
            notice != null;
            notice = notice.getNextWarning()) {
          seen.notices.add(notice.getMessage());
        }
      }
    } catch (SQLException e) {
      seen.fail(e.getSQLState(), e.getMessage().lines().findFirst().orElse(""));
    }
    return seen;
  }

  static Observation of(Session tarn, String sql) {
    Observation seen = new Observation();
    try {
      tarn.run(new Source("generated", sql, 1), Path.of(""), true, seen);
    } catch (RuntimeException fault) {
      seen.fail("fault", fault + " " + Arrays.stream(fault.getStackTrace()).limit(3).toList());
    }
    return seen;
  }

  private void read(ResultSet result) throws SQLException {
    ResultSetMetaData heading = result.getMetaData();
    for (int i = 1; i <= heading.getColumnCount(); i++) {
      columns.add(
          column(heading.getColumnLabel(i), result.unwrap(PgResultSet.class).getColumnOID(i)));
    }
    while (result.next()) {
      List<String> cells = new ArrayList<>();
      for (int i = 1; i <= columns.size(); i++) {
        cells.add(Objects.requireNonNullElse(result.getString(i), "NULL"));
      }
      add(cells);
    }
  }

  /** Libraries of mathematics differ in a double's last digit, so it is compared to twelve. */
  private void add(List<String> cells) {
    rows.add(
        IntStream.range(0, cells.size())
            .mapToObj(i ->
                columns.get(i).endsWith(DOUBLE)
                        && Doubles.tryParse(cells.get(i)) instanceof Double value
                    ? "%.11e".formatted(value)
                    : cells.get(i))
            .collect(Collectors.joining("|")));
  }

  /** Each system numbers users' types in its own way. */
  private static String column(String name, int oid) {
    return name + ":" + (TypeIdentity.isBuiltIn(oid) ? oid : 0);
  }

  private void fail(String sqlState, String text) {
    state = sqlState;
    message = text;
    columns.clear();
    rows.clear();
  }

  /** Empty if the statement succeeded. */
  String state() {
    return state;
  }

  /** Compares the columns' names and types, the rows, the notices, and the SQLSTATE. */
  boolean agreesWith(Observation other, boolean ordered) {
    return state.equals(other.state)
        && columns.equals(other.columns)
        && notices.equals(other.notices)
        && (ordered
            ? rows.equals(other.rows)
            : rows.stream().sorted().toList().equals(other.rows.stream().sorted().toList()));
  }

  @Override
  public String toString() {
    return (notices.isEmpty() ? "" : notices + " ")
        + (state.isEmpty() ? columns + " " + rows : "! " + state + " " + message);
  }

  @Override
  public void resultSet(List<Type.Field> fields, Rows result) {
    fields.forEach(field -> columns.add(column(field.name(), TypeIdentity.oid(field.type()))));
    while (result.next()) {
      add(
          IntStream.range(0, fields.size())
              .mapToObj(i ->
                  result.get(i) instanceof Object value
                      ? PostgresText.write(value, fields.get(i).type(), ZoneOffset.UTC)
                      : "NULL")
              .toList());
    }
  }

  @Override
  public void rowCount(long count) {}

  @Override
  public void message(String text) {
    notices.add(text);
  }

  @Override
  public void notice(Notice notice) {
    notices.add(notice.text());
  }

  @Override
  public void error(SqlException error) {
    fail(error.code(Dialect.POSTGRES), error.text(Dialect.POSTGRES));
  }
}
