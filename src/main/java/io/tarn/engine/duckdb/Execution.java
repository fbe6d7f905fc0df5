package io.tarn.engine.duckdb;

import io.tarn.ir.error.GeneralError;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/** One statement, from the writing of its SQL to its last row. */
final class Execution implements AutoCloseable {
  /**
   * The driver ends a stream that fails midway as if it were complete, and hides its check for
   * that.
   */
  private static final Method CHECK_ERROR = checkError();

  private final Instance instance;
  private final Callbacks.Lease callbacks;
  private final Set<Execution> running;
  private final TextReading text;
  private @Nullable DuckDBConnection connection;
  private @Nullable DuckDBPreparedStatement statement;
  private @Nullable DuckDBChunkedResult result;
  private volatile boolean cancelled;

  /** Held while the result is read or closed, which different threads may do. */
  private final ReentrantLock reading = new ReentrantLock();

  /** Stays among the running ones until it is closed. */
  Execution(Instance instance, Set<Execution> running, TextReading text) {
    this.text = text;
    this.instance = instance;
    this.running = running;
    callbacks = instance.callbacks().lease();
    running.add(this);
    instance.memory().opened(running);
  }

  PlanWriter writer() {
    Supplier<Execution> others = () -> new Execution(instance, running, text);
    return new PlanWriter(
        callbacks,
        text,
        new Extents(instance.extents(), others),
        new TableFiles(instance.footers(), others));
  }

  void start(String sql) {
    try {
      result = prepare(sql).query();
    } catch (SQLException | DuckDBFunctions.FunctionException e) {
      throw explain(e);
    }
  }

  /** Runs a statement whose few rows hold nested values, which only JDBC's own interface reads. */
  List<List<@Nullable Object>> report(String sql) {
    try {
      DuckDBPreparedStatement prepared = prepare(sql);
      List<List<@Nullable Object>> rows = new ArrayList<>();
      if (prepared.execute()) {
        try (var found = prepared.getResultSet()) {
          int width = found.getMetaData().getColumnCount();
          while (found.next()) {
            List<@Nullable Object> row = new ArrayList<>();
            for (int i = 1; i <= width; i++) {
              row.add(found.getObject(i));
            }
            rows.add(row);
          }
        }
      }
      return rows;
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  private DuckDBPreparedStatement prepare(String sql) throws SQLException {
    connection = instance.borrow();
    DuckDBPreparedStatement prepared = connection.prepare(sql);
    synchronized (this) {
      statement = prepared;
    }
    checkCancelled();
    return prepared;
  }

  /** The next rows, at least one, as an array for each column and one more; null at the end. */
  @Nullable Object @Nullable [][] fetch(List<Carrier> carriers) {
    reading.lock();
    try {
      checkCancelled();
      return result == null ? null : nextChunk(result, carriers);
    } finally {
      reading.unlock();
    }
  }

  private @Nullable Object @Nullable [][] nextChunk(
      DuckDBChunkedResult chunks, List<Carrier> carriers) {
    try {
      while (chunks.nextChunk()) {
        DuckDBDataChunkReader chunk = chunks.chunk();
        if (chunk.rowCount() > 0) {
          return columns(chunk, carriers);
        }
      }
      CHECK_ERROR.invoke(chunks);
      return null;
    } catch (InvocationTargetException e) {
      throw explain((Exception) e.getTargetException());
    } catch (RuntimeException | IllegalAccessException e) {
      throw explain(e);
    }
  }

  private static Method checkError() {
    try {
      Method method = DuckDBChunkedResult.class.getDeclaredMethod("checkError");
      method.setAccessible(true);
      return method;
    } catch (NoSuchMethodException e) {
      throw new LinkageError("the driver has changed", e);
    }
  }

  private static @Nullable Object[][] columns(DuckDBDataChunkReader chunk, List<Carrier> carriers) {
    int count = (int) chunk.rowCount();
    @Nullable Object[][] columns = new Object[Math.max(1, carriers.size())][count];
    for (int i = 0; i < carriers.size(); i++) {
      Carrier carrier = carriers.get(i);
      DuckDBReadableVector vector = chunk.vector(i);
      for (int row = 0; row < count; row++) {
        columns[i][row] = carrier.read(vector, row);
      }
    }
    return columns;
  }

  private RuntimeException explain(Exception e) {
    if (cancelled) {
      return GeneralError.CANCELLED.error();
    }
    return text.gaveUp(e) ? new TextReading.Irregular() : callbacks.explain(e);
  }

  void checkCancelled() {
    if (cancelled) {
      throw GeneralError.CANCELLED.error();
    }
  }

  synchronized void cancel() {
    cancelled = true;
    try {
      if (statement != null) {
        statement.cancel();
      }
    } catch (SQLException _) {
      // It has ended by itself.
    }
  }

  synchronized double progress() {
    try {
      var progress = statement == null ? null : statement.getQueryProgress();
      return progress == null ? -1 : progress.getPercentage() / 100;
    } catch (SQLException _) {
      return -1;
    }
  }

  @Override
  public void close() {
    if (!reading.tryLock()) {
      cancel();
      reading.lock();
    }
    try {
      if (running.remove(this)) {
        instance.memory().closed();
        release();
      }
    } finally {
      reading.unlock();
    }
  }

  private void release() {
    DuckDBPreparedStatement ended;
    synchronized (this) {
      ended = statement;
      statement = null;
    }
    try (callbacks;
        ended;
        DuckDBChunkedResult _ = result) {
      result = null;
    } catch (SQLException e) {
      throw explain(e);
    }
    if (connection != null) {
      instance.giveBack(connection);
    }
  }
}
