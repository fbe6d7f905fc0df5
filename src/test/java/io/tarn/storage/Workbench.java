package io.tarn.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.tarn.catalog.Metastore;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.lake.Network;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.Rows;
import io.tarn.ir.result.ValueText;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.type.Type;
import io.tarn.lake.Mounts;
import io.tarn.lake.Storage;
import io.tarn.lake.remote.ObjectStores;
import io.tarn.session.Home;
import io.tarn.session.Session;
import io.tarn.tables.Warehouse;
import io.tarn.tables.iceberg.Collector;
import io.tarn.tables.iceberg.Locations;
import io.tarn.tables.iceberg.Placements;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A home with one T-SQL connection, and a folder that is its data source {@code lake}. */
public final class Workbench implements AutoCloseable {
  public final Path folder;
  public final Path lake;
  private final Map<String, String> environment;
  private Home home;
  private Session session;

  public Workbench(Path scratch, Map<String, String> environment) throws IOException {
    this.folder = scratch.resolve("home");
    this.lake = Files.createDirectories(scratch.resolve("lake"));
    this.environment = environment;
    open();
    run("CREATE EXTERNAL DATA SOURCE IF NOT EXISTS lake WITH (LOCATION = '%s')", lake);
  }

  private void open() {
    home = Home.open(folder, List.of(), Network.LOOPBACK, environment, () -> {});
    session = connect();
  }

  public Home home() {
    return home;
  }

  public void cancel() {
    session.cancel();
  }

  public void reopen() {
    close();
    open();
  }

  /** The rows of a script's results, each with its values between bars, and its errors. */
  @SuppressWarnings("AnnotateFormatMethod")
  public List<String> attempt(String sql, Object... arguments) {
    return attempt(session, sql, arguments);
  }

  /** Another connection, which the caller closes. */
  public Session connect() {
    return home.connect(Dialect.TSQL, Map.of());
  }

  @SuppressWarnings("AnnotateFormatMethod")
  public List<String> attempt(Session session, String sql, Object... arguments) {
    return attempt(session, lake, sql.formatted(arguments));
  }

  /** The same for any home's session, whose scripts lie in a folder. */
  public static List<String> attempt(Session session, Path folder, String sql) {
    List<String> lines = new ArrayList<>();
    session.run(
        new Source("test", sql),
        folder,
        false,
        new Output() {
          @Override
          public void resultSet(List<Type.Field> columns, Rows rows) {
            while (rows.next()) {
              lines.add(
                  IntStream.range(0, columns.size())
                      .mapToObj(i ->
                          rows.get(i) == null
                              ? "NULL"
                              : ValueText.of(rows.get(i), columns.get(i).type()))
                      .collect(Collectors.joining("|")));
            }
          }

          @Override
          public void rowCount(long count) {}

          @Override
          public void message(String text) {}

          @Override
          public void error(SqlException error) {
            lines.add(
                "! %s %s %s\n%s"
                    .formatted(
                        error.code(Dialect.TSQL),
                        error.getMessage(),
                        error.hint(),
                        error.position() == null ? "" : error.position().lineText()));
          }
        });
    return lines;
  }

  public List<String> run(String sql, Object... arguments) {
    List<String> lines = attempt(sql, arguments);
    assertThat(lines).noneMatch(line -> line.startsWith("! "));
    return lines;
  }

  public String error(String sql, Object... arguments) {
    List<String> lines = attempt(sql, arguments);
    assertThat(lines).last().asString().startsWith("! ");
    return lines.getLast();
  }

  /** Writes a Parquet file of the lake with DuckDB alone. */
  public Path parquet(String path, String query, String options) throws IOException, SQLException {
    Path file = lake.resolve(path);
    Files.createDirectories(file.getParent());
    try (var duckDb = DriverManager.getConnection("jdbc:duckdb:");
        var statement = duckDb.createStatement()) {
      statement.execute("COPY (%s) TO '%s' (FORMAT parquet%s)".formatted(query, file, options));
    }
    return file;
  }

  public static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  @Override
  public void close() {
    session.close();
    home.close();
  }

  /** A data source as the home reaches it. The home is closed meanwhile, since it has one owner. */
  Storage storage(String source) {
    close();
    Mounts mounts = Mounts.of(List.of(), ObjectStores.of(folder, Network.LOOPBACK, environment));
    try (Warehouse warehouse = Warehouse.open(folder, mounts, () -> {})) {
      Catalog catalog = warehouse.catalog();
      long database = catalog.find(CatalogObject.ROOT, Namespace.DATABASE, Database.FIRST).id();
      return mounts
          .resolve(catalog, (DataSource) catalog.find(database, Namespace.DATA_SOURCE, source), "")
          .storage();
    } finally {
      open();
    }
  }

  /** Forgets every copy of an object. */
  public void emptyCache() throws IOException {
    close();
    MoreFiles.deleteRecursively(folder.resolve("cache"), RecursiveDeleteOption.ALLOW_INSECURE);
    open();
  }

  /** How much of the objects has been fetched, by the lists of ranges beside their copies. */
  public long cachedBytes() throws IOException {
    long bytes = 0;
    for (Path file : filesIn(folder.resolve("cache"))) {
      if (file.toString().endsWith(".ranges")) {
        for (LongBuffer ends = ByteBuffer.wrap(Files.readAllBytes(file)).asLongBuffer();
            ends.hasRemaining(); ) {
          bytes += -ends.get() + ends.get();
        }
      }
    }
    return bytes;
  }

  /** Lets another process own the home for a while. */
  public <T> T whileClosed(Callable<T> work) throws Exception {
    close();
    try {
      return work.call();
    } finally {
      open();
    }
  }

  /** Collects the unused files of the home's tables, with no grace period. */
  public void collect() throws IOException {
    close();
    Mounts mounts = Mounts.of(List.of(), ObjectStores.of(folder, Network.LOOPBACK, environment));

    try (Metastore metastore = Metastore.open(folder, () -> {})) {
      Collector collector =
          new Collector(
              metastore,
              new Locations(metastore, new Placements(metastore, mounts, metastore::readObjects)),
              mounts.stores().cache(),
              metastore::readObjects);
      collector.collect(Duration.ZERO);
      collector.collect(Duration.ZERO);
    }
    open();
  }
}
