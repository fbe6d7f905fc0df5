package io.tarn.engine;

import io.tarn.catalog.Metastore;
import io.tarn.catalog.Metastores;
import io.tarn.engine.jdbc.Drivers;
import io.tarn.ir.schema.RemoteEngine;
import io.tarn.storage.ObjectServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.jspecify.annotations.Nullable;

/**
 * The engine that {@code -Dengine=trino|spark} names, which is started when it is first needed.
 * With {@code -Dengine.url} and {@code -Dengine.catalog}, one that is running already is used.
 */
public final class RealEngine {
  public static final Path DRIVERS = Path.of(".cache/drivers").toAbsolutePath();
  public static final Map<String, String> ENVIRONMENT = Map.of("TARN_DRIVERS", DRIVERS.toString());

  /** The tests run thousands of short statements, for which the quick compiler is enough. */
  private static final List<String> JAVA_OPTIONS =
      List.of("-Xmx2g", "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=400m");

  private static @Nullable RealEngine shared;

  private final RemoteEngine.Kind kind;
  private final String catalog;
  private final String url;
  private final @Nullable EngineServer server;

  private RealEngine(
      RemoteEngine.Kind kind, String catalog, String url, @Nullable EngineServer server) {
    this.kind = kind;
    this.catalog = catalog;
    this.url = url;
    this.server = server;
  }

  public static RemoteEngine.Kind chosenKind() {
    return RemoteEngine.Kind.valueOf(
        System.getProperty("engine", "trino").toUpperCase(Locale.ROOT));
  }

  public static synchronized RealEngine shared() {
    if (shared == null) {
      shared =
          System.getProperty("engine.url") instanceof String url
              ? new RealEngine(chosenKind(), System.getProperty("engine.catalog"), url, null)
              : start(chosenKind(), JAVA_OPTIONS);
    }
    return shared;
  }

  /** The shared engine, if it was started here, or else a new one. The next test gets another. */
  public static synchronized RealEngine expendable() {
    RealEngine own =
        shared != null && shared.server != null ? shared : start(chosenKind(), JAVA_OPTIONS);
    shared = own == shared ? null : shared;
    return own;
  }

  /** Starts an engine with a worker in its own process, on a new catalog. */
  public static RealEngine start(RemoteEngine.Kind kind, List<String> javaOptions) {
    String database = "catalog_" + UUID.randomUUID().toString().replace("-", "");
    Metastores.run(Metastores.serverUrl(), "CREATE DATABASE " + database);
    String catalog = Metastores.serverUrl().replace("/postgres?", "/" + database + "?");
    Metastores.createIcebergTables(catalog);
    try {
      Path folder =
          Files.createTempDirectory(
                  Files.createDirectories(Path.of("target/engines")), kind.title())
              .toAbsolutePath();
      EngineServer.Setup setup =
          new EngineServer.Setup(
              folder,
              catalog,
              Files.createDirectories(folder.resolve("warehouse")),
              ObjectServer.SEAWEEDFS.endpoint(ObjectServer.SEAWEEDFS.port()),
              true,
              javaOptions);
      EngineServer server =
          switch (kind) {
            case TRINO -> new TrinoServer(setup, EngineServer.freePort());
            case SPARK -> new SparkServer(setup, EngineServer.freePort());
          };
      return new RealEngine(kind, catalog, server.url(), server);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public RemoteEngine.Kind kind() {
    return kind;
  }

  public EngineServer server() {
    return Objects.requireNonNull(server);
  }

  /** The statement that makes this engine known to a home, as {@code other}. */
  public String definition() {
    return "CREATE ENGINE other WITH (TYPE = " + kind + ", URL = '" + url + "');";
  }

  /** A home's place in the engine's catalog, which it leaves by closing this. */
  public record Membership(String metastore) implements AutoCloseable {
    /**
     * Moves the rows that the engine has added to the catalog itself into the home's part of it.
     */
    public void claimTablesOf(String namespace) {
      Metastores.run(
          metastore,
          "WITH moved AS (DELETE FROM ONLY public.iceberg_tables WHERE table_namespace = '"
              + namespace
              + "' RETURNING *) INSERT INTO iceberg_tables SELECT * FROM moved");
    }

    /** Changes a table of {@code dbo} through Iceberg's own catalog. */
    public void setProperties(String table, Map<String, String> properties) {
      try (JdbcCatalog iceberg = new JdbcCatalog()) {
        iceberg.setConf(new Configuration());
        iceberg.initialize(
            "main", Map.of("uri", metastore, "warehouse", "unused", "jdbc.schema-version", "V1"));
        UpdateProperties update =
            iceberg.loadTable(TableIdentifier.of("dbo", table)).updateProperties();
        properties.forEach(update::set);
        update.commit();
      }
    }

    public List<String> scratchTables() {
      return Metastores.run(
          metastore,
          "SELECT table_name FROM iceberg_tables WHERE table_namespace = 'tarn_scratch'");
    }

    @Override
    public void close() {
      Metastores.run(
          metastore,
          "DROP SCHEMA "
              + Metastores.run(metastore, "SELECT current_schema()").getFirst()
              + " CASCADE");
    }
  }

  /**
   * Makes a home whose tables inherit from the catalog's, so that one engine serves many homes at
   * once.
   */
  public Membership admit(Path home) {
    String metastore = Metastores.newSchema(catalog);
    Metastores.use(home, metastore);
    Metastore.open(home, () -> {}).close();
    Metastores.run(metastore, "ALTER TABLE iceberg_tables INHERIT public.iceberg_tables");
    return new Membership(metastore);
  }

  /** The URL of the catalog itself, which one home can have as its metastore. */
  public String catalog() {
    return catalog;
  }

  public Connection connect() throws SQLException {
    String driver =
        kind == RemoteEngine.Kind.TRINO
            ? "io.trino.jdbc.TrinoDriver"
            : "org.apache.hive.jdbc.HiveDriver";
    return Drivers.load(DRIVERS, driver).connect(url, new Properties());
  }

  /** Runs statements in the engine's own SQL, and gives the rows with their values between bars. */
  public List<String> run(String... statements) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        if (statement.execute(sql)) {
          for (var rows = statement.getResultSet(); rows.next(); ) {
            List<String> cells = new ArrayList<>();
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
              cells.add(rows.getString(i));
            }
            lines.add(String.join("|", cells));
          }
        }
      }
    }
    return lines;
  }
}
