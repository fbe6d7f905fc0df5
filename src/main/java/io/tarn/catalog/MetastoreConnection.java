package io.tarn.catalog;

import io.tarn.ir.error.EngineError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The one JDBC connection to the metastore. One that was lost is made again when it is next used.
 */
final class MetastoreConnection implements AutoCloseable {
  /** The current row of a result, whose columns count from 1. */
  record Row(ResultSet result, MetastoreDatabase database) {
    long number(int column) throws SQLException {
      return result.getLong(column);
    }

    String text(int column) throws SQLException {
      return database.decode(result.getString(column));
    }

    private @Nullable Object[] values() throws SQLException {
      @Nullable Object[] values = new Object[result.getMetaData().getColumnCount()];
      for (int i = 0; i < values.length; i++) {
        Object value = result.getObject(i + 1);
        values[i] = value instanceof String stored ? database.decode(stored) : value;
      }
      return values;
    }
  }

  @FunctionalInterface
  interface RowReader<T> {
    T read(Row row) throws SQLException;
  }

  @FunctionalInterface
  private interface Use<T> {
    T of(PreparedStatement statement) throws SQLException;
  }

  private final MetastoreDatabase database;
  private final ReentrantLock lock = new ReentrantLock();
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private Connection connection;
  private String outsideVersion;
  private boolean inTransaction;
  private boolean isClosed;

  /** What this process has in memory may no longer be what is stored. */
  private boolean isCommitUnknown;

  MetastoreConnection(MetastoreDatabase database) {
    this.database = database;
    try {
      connection = database.connect();
    } catch (SQLException e) {
      throw failure(e);
    }
    outsideVersion = version();
  }

  MetastoreDatabase database() {
    return database;
  }

  boolean hasTable(String name) {
    return !query(database.tableQuery(), _ -> true, name).isEmpty();
  }

  /** Another engine may have made Iceberg's tables already. */
  void createTables() {
    for (MetastoreLayout.Definition table : MetastoreLayout.TABLES) {
      update(
          "CREATE TABLE IF NOT EXISTS "
              + table.name()
              + " ("
              + table.columns().replace("%s", database.binaryCollation())
              + ")");
    }
  }

  void copy(String table, MetastoreConnection target) {
    // Both sides may list a namespace, but no other row may be lost.
    String conflict = table.equals("iceberg_namespace_properties") ? " ON CONFLICT DO NOTHING" : "";
    query(
        "SELECT * FROM " + table,
        row -> {
          @Nullable Object[] values = row.values();
          return target.update(
              "INSERT INTO "
                  + table
                  + " VALUES (?"
                  + ", ?".repeat(values.length - 1)
                  + ")"
                  + conflict,
              values);
        });
  }

  /**
   * Whether another program may have committed since the last call. It does not wait for a commit
   * of this one, but leaves the news to the next call.
   */
  boolean changedOutside() {
    if (!lock.tryLock()) {
      return false;
    }
    try {
      String before = outsideVersion;
      outsideVersion = version();
      return !outsideVersion.equals(before);
    } finally {
      lock.unlock();
    }
  }

  private String version() {
    return query(database.versionQuery(), row -> row.text(1)).getFirst();
  }

  <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... arguments) {
    return run(
        sql,
        arguments,
        statement -> {
          try (ResultSet result = statement.executeQuery()) {
            Row row = new Row(result, database);
            List<T> rows = new ArrayList<>();
            while (result.next()) {
              rows.add(reader.read(row));
            }
            return rows;
          }
        });
  }

  /** Returns the number of rows changed. */
  int update(String sql, @Nullable Object... arguments) {
    return run(sql, arguments, PreparedStatement::executeUpdate);
  }

  private <T> T run(String sql, @Nullable Object[] arguments, Use<T> use) {
    lock.lock();
    try {
      if (isCommitUnknown) {
        throw EngineError.COMMIT_UNKNOWN.error(database);
      }
      if (!inTransaction && !isClosed && isLost()) {
        statements.clear();
        connection = database.connect();
      }
      return use.of(prepare(sql, arguments));
    } catch (SQLException e) {
      // SQLite's driver closes a statement that fails.
      statements.remove(sql);
      throw failure(e);
    } finally {
      lock.unlock();
    }
  }

  private boolean isLost() {
    try {
      return connection.isClosed();
    } catch (SQLException _) {
      return true;
    }
  }

  /** Makes the updates of {@code work} durable together, or none of them if it throws. */
  void atomically(Runnable work) {
    lock.lock();
    try {
      update(database.begin());
      inTransaction = true;
      try {
        work.run();
        commit();
      } catch (RuntimeException | Error e) {
        rollBackAfter(e);
        throw e;
      } finally {
        inTransaction = false;
      }
    } finally {
      lock.unlock();
    }
  }

  private void commit() {
    try {
      update("COMMIT");
    } catch (SqlException e) {
      isCommitUnknown = isLost();
      throw isCommitUnknown ? EngineError.COMMIT_UNKNOWN.error(database) : e;
    }
  }

  private void rollBackAfter(Throwable cause) {
    try {
      update("ROLLBACK");
    } catch (SqlException e) {
      // After some errors, such as a full disk, the database has rolled back already.
      cause.addSuppressed(e);
    }
  }

  private PreparedStatement prepare(String sql, @Nullable Object[] arguments) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    for (int i = 0; i < arguments.length; i++) {
      statement.setObject(
          i + 1, arguments[i] instanceof String text ? database.encode(text) : arguments[i]);
    }
    return statement;
  }

  private SqlException failure(SQLException e) {
    return GeneralError.STORAGE_FAILED.error(database, String.valueOf(e.getMessage()));
  }

  @Override
  public void close() {
    lock.lock();
    try {
      isClosed = true;
      connection.close();
    } catch (SQLException e) {
      throw failure(e);
    } finally {
      lock.unlock();
    }
  }
}
