package io.tarn.bench;

import com.microsoft.sqlserver.jdbc.ISQLServerBulkData;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** What an application does through a JDBC driver. Each method gives a digest of what it saw. */
record JdbcClient(Connection connection) implements AutoCloseable {
  private static final LocalDate FIRST_DAY = LocalDate.of(2020, 1, 1);

  static JdbcClient toTds(ServedTarn tarn, boolean encrypts) throws SQLException {
    String url =
        "jdbc:sqlserver://127.0.0.1:"
            + tarn.tdsPort()
            + ";trustServerCertificate=true;encrypt="
            + encrypts;
    return connect(url, tarn.environment());
  }

  static JdbcClient toPostgres(Map<String, String> login, String tls) throws SQLException {
    return connect(
        "jdbc:postgresql://127.0.0.1:" + login.get("PGPORT") + "/postgres?sslmode=" + tls, login);
  }

  private static JdbcClient connect(String url, Map<String, String> login) throws SQLException {
    return new JdbcClient(
        DriverManager.getConnection(url, login.get("PGUSER"), login.get("PGPASSWORD")));
  }

  /** The rows of all results, as text. */
  List<List<String>> rows(String sql) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      for (boolean hasRows = statement.execute(sql);
          hasRows || statement.getUpdateCount() >= 0;
          hasRows = statement.getMoreResults()) {
        ResultSet result = statement.getResultSet();
        while (hasRows && result.next()) {
          rows.add(new ArrayList<>());
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            rows.getLast().add(result.getString(i));
          }
        }
      }
    }
    return rows;
  }

  void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The statement takes a number, and gives a row with one. */
  List<List<String>> calls(String sql, int count) throws SQLException {
    long sum = 0;
    try (PreparedStatement call = connection.prepareStatement(sql)) {
      for (int n = 0; n < count; n++) {
        call.setInt(1, n);
        try (ResultSet result = call.executeQuery()) {
          result.next();
          sum += result.getInt(1);
        }
      }
    }
    return digest(sum);
  }

  /** Reads every value of a table that has the columns of {@link #row}. */
  List<List<String>> read(String table) throws SQLException {
    long sum = 0;
    connection.setAutoCommit(false);
    try (PreparedStatement query = connection.prepareStatement("SELECT * FROM " + table)) {
      // Otherwise pgjdbc holds the whole result. The other driver streams it anyway.
      query.setFetchSize(10_000);
      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          sum += rows.getInt(1) + rows.getString(2).hashCode() + rows.getBigDecimal(3).hashCode();
          sum += rows.getObject(4, LocalDate.class).toEpochDay();
        }
      }
    }
    connection.setAutoCommit(true);
    return digest(sum);
  }

  private static List<List<String>> digest(long sum) {
    return List.of(List.of("#" + sum));
  }

  private static Object[] row(int id) {
    return new Object[] {
      id,
      "customer " + id % 10_000,
      BigDecimal.valueOf(id % 100_000, 2),
      FIRST_DAY.plusDays(id % 1500)
    };
  }

  List<List<String>> bulkCopy(String table, int count) throws SQLException {
    try (SQLServerBulkCopy copy = new SQLServerBulkCopy(connection)) {
      copy.setDestinationTableName(table);
      copy.writeToServer(new Generated(count));
    }
    return digest(count);
  }

  List<List<String>> copy(String table, int count) throws SQLException, IOException {
    PGCopyOutputStream copy =
        new PGCopyOutputStream(
            connection.unwrap(PGConnection.class), "COPY " + table + " FROM STDIN");
    Writer text = new BufferedWriter(new OutputStreamWriter(copy, StandardCharsets.UTF_8));
    for (int id = 1; id <= count; id++) {
      Object[] row = row(id);
      for (int i = 0; i < row.length; i++) {
        text.append(row[i].toString()).append(i == row.length - 1 ? '\n' : '\t');
      }
    }
    text.flush();
    return digest(copy.endCopy());
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  @SuppressWarnings("serial")
  private static final class Generated implements ISQLServerBulkData {
    private static final int[] TYPES = {Types.INTEGER, Types.VARCHAR, Types.DECIMAL, Types.DATE};
    private static final int[] PRECISIONS = {10, 30, 12, 10};

    private final int count;
    private int id;

    Generated(int count) {
      this.count = count;
    }

    @Override
    public Set<Integer> getColumnOrdinals() {
      return new TreeSet<>(List.of(1, 2, 3, 4));
    }

    @Override
    public String getColumnName(int column) {
      return "c" + column;
    }

    @Override
    public int getColumnType(int column) {
      return TYPES[column - 1];
    }

    @Override
    public int getPrecision(int column) {
      return PRECISIONS[column - 1];
    }

    @Override
    public int getScale(int column) {
      return getColumnType(column) == Types.DECIMAL ? 2 : 0;
    }

    @Override
    public boolean next() {
      return ++id <= count;
    }

    @Override
    public Object[] getRowData() {
      return row(id);
    }
  }
}
