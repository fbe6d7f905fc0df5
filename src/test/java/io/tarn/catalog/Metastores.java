package io.tarn.catalog;

import io.tarn.differential.Postgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Gives tests' homes their metastores: with {@code -Dmetastore=postgres}, each a schema on one
 * server.
 */
public final class Metastores {
  private static @Nullable Postgres server;

  private Metastores() {}

  /** Does nothing to a home that has a metastore. */
  public static void choose(Path home) {
    if ("postgres".equals(System.getProperty("metastore"))
        && !Files.exists(home.resolve("metastore.url"))) {
      use(home, newSchema(serverUrl()));
    }
  }

  public static void use(Path home, String url) {
    try {
      new PostgresDatabase(url).recordIn(Files.createDirectories(home));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String urlOf(Path home) {
    return switch (MetastoreDatabase.of(home)) {
      case PostgresDatabase(String url) -> url;
      case SqliteDatabase(Path file) -> "jdbc:sqlite:" + file;
    };
  }

  /** Trino does not make them itself. */
  public static void createIcebergTables(String url) {
    MetastoreLayout.TABLES.stream()
        .filter(table -> table.name().startsWith("iceberg"))
        .forEach(table -> run(url, "CREATE TABLE " + table.name() + " (" + table.columns() + ")"));
  }

  /** Returns the URL of an empty schema in the database. */
  public static String newSchema(String url) {
    String schema = "home_" + UUID.randomUUID().toString().replace("-", "");
    run(url, "CREATE SCHEMA " + schema);
    return url + "&currentSchema=" + schema;
  }

  /** The first column of a statement's rows, if it has any. */
  public static List<String> run(String url, String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      List<String> values = new ArrayList<>();
      if (statement.execute(sql)) {
        for (var rows = statement.getResultSet(); rows.next(); ) {
          values.add(rows.getString(1));
        }
      }
      return values;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** That of a PostgreSQL which lasts as long as the JVM. */
  public static synchronized String serverUrl() {
    try {
      if (server == null) {
        Postgres started = new Postgres();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(started)));
        server = started;
      }
      return server.url();
    } catch (IOException | SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void stop(Postgres started) {
    try {
      started.close();
    } catch (IOException | SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
