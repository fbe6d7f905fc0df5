package io.tarn.engine.jdbc;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingDeque;

/**
 * An engine and a way to sign in to it. Its sessions hold nothing but their settings, so the whole
 * process shares the idle ones: Spark opens a catalog for each, and never closes it.
 */
public record Endpoint(
    Driver driver,
    String url,
    Map<String, String> login,
    List<String> settings,
    List<String> optionalSettings) {
  private static final int MOST_IDLE = 16;
  private static final int PATIENCE_SECONDS = 10;
  private static final Map<Endpoint, BlockingDeque<Connection>> IDLE = new ConcurrentHashMap<>();

  private BlockingDeque<Connection> idle() {
    return IDLE.computeIfAbsent(this, _ -> new LinkedBlockingDeque<>(MOST_IDLE));
  }

  Connection borrow() throws SQLException {
    for (Connection kept = idle().pollFirst(); kept != null; kept = idle().pollFirst()) {
      if (kept.isValid(PATIENCE_SECONDS)) {
        return kept;
      }
      discard(kept);
    }
    return connect();
  }

  private Connection connect() throws SQLException {
    Properties properties = new Properties();
    properties.putAll(login);
    Connection connection = driver.connect(url, properties);
    if (connection == null) {
      throw new SQLException("the driver does not take its URL");
    }
    try (Statement statement = connection.createStatement()) {
      for (String setting : settings) {
        statement.execute(setting);
      }
      optionalSettings.forEach(setting -> attempt(statement, setting));
      return connection;
    } catch (SQLException e) {
      discard(connection);
      throw e;
    }
  }

  private static void attempt(Statement statement, String setting) {
    try {
      statement.execute(setting);
    } catch (SQLException _) {
      // This release of the engine has no such setting.
    }
  }

  void giveBack(Connection connection) {
    if (!idle().offerFirst(connection)) {
      discard(connection);
    }
  }

  /** In the background, since the engine may no longer answer. */
  static void discard(Connection connection) {
    Thread.ofPlatform()
        .daemon()
        .start(() -> {
          try {
            connection.close();
          } catch (SQLException _) {
            // It is of no more use either way.
          }
        });
  }

  /** Without the password. */
  @Override
  public String toString() {
    return driver.getClass().getName();
  }
}
