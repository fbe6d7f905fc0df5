package io.tarn.engine.jdbc;

import com.google.common.base.Throwables;
import io.tarn.engine.sql.SqlStatement;
import io.tarn.ir.error.EngineError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Secrets;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Rows;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The use of one of an engine's sessions, for the statements that one plan needs. */
public final class RemoteSession implements AutoCloseable {
  private static final int FETCHED_ROWS = 10_000;

  private final String engine;
  private final Endpoint endpoint;
  private final AtomicBoolean isCancelling = new AtomicBoolean();
  private @Nullable Connection connection;
  private volatile @Nullable Statement running;
  private volatile boolean isCancelled;
  private boolean isSuspect;

  /** Nothing is contacted until a statement runs. */
  public RemoteSession(String engine, Endpoint endpoint) {
    this.engine = engine;
    this.endpoint = endpoint;
  }

  /** Returns once there is a first row or none, so that a refusal comes before any row is used. */
  public Rows query(SqlStatement query) {
    Rows rows;
    try {
      rows = query.rows(begin().executeQuery(query.sql()));
    } catch (SQLException e) {
      throw failure(query.explain(e));
    }
    boolean hasFirst = advance(rows);
    return new Rows() {
      private boolean isBeforeFirst = true;

      @Override
      public boolean next() {
        boolean found = isBeforeFirst ? hasFirst : advance(rows);
        isBeforeFirst = false;
        return found;
      }

      @Override
      public @Nullable Object get(int column) {
        return rows.get(column);
      }

      @Override
      public void close() {
        end();
      }
    };
  }

  /** A driver may report a cancelled result as one that has ended. */
  private boolean advance(Rows rows) {
    try {
      boolean found = rows.next();
      requireWanted();
      return found;
    } catch (SqlException e) {
      throw failure(e);
    }
  }

  public void update(SqlStatement change) {
    try {
      begin().execute(change.sql());
      requireWanted();
    } catch (SQLException e) {
      throw failure(change.explain(e));
    } finally {
      end();
    }
  }

  private Statement begin() throws SQLException {
    end();
    if (connection == null) {
      try {
        connection = endpoint.borrow();
      } catch (SQLException | UncheckedIOException e) {
        throw EngineError.ENGINE_UNREACHABLE.error(engine, cause(e));
      }
    }
    requireWanted();
    Statement statement = connection.createStatement();
    running = statement;
    statement.setFetchSize(FETCHED_ROWS);
    return statement;
  }

  private static String cause(Exception failure) {
    Throwable root = Throwables.getRootCause(failure);
    return Secrets.masked(Objects.requireNonNullElse(root.getMessage(), root.toString()));
  }

  private void requireWanted() {
    if (isCancelled) {
      throw GeneralError.CANCELLED.error();
    }
  }

  private SqlException failure(SqlException explained) {
    if (isCancelled) {
      return GeneralError.CANCELLED.error();
    } else if (explained.condition() != GeneralError.ENGINE_FAILED) {
      return explained;
    }
    isSuspect = true;
    return EngineError.REMOTE_FAILURE.error(engine, explained.arguments().getFirst());
  }

  /** Closing a statement also stops it on the engine. */
  private void end() {
    if (running instanceof Statement statement) {
      running = null;
      try {
        statement.close();
      } catch (SQLException _) {
        isSuspect = true;
      }
    }
  }

  /** Any thread may call this, again and again. It does not wait for the engine. */
  public void cancel() {
    isCancelled = true;
    if (running instanceof Statement statement && isCancelling.compareAndSet(false, true)) {
      Thread.ofPlatform()
          .daemon()
          .start(() -> {
            try {
              statement.cancel();
            } catch (SQLException _) {
              // It has ended, or the engine has; its own thread hears of that.
            } finally {
              isCancelling.set(false);
            }
          });
    }
  }

  @Override
  public void close() {
    end();
    if (connection != null && isSuspect) {
      Endpoint.discard(connection);
    } else if (connection != null) {
      endpoint.giveBack(connection);
    }
    connection = null;
  }
}
