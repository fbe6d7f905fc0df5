package io.tarn.engine.duckdb;

import com.google.common.cache.Cache;
import io.tarn.engine.ParquetSchema;
import io.tarn.engine.rewrite.Extent;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.duckdb.DuckDBConnection;

/** An in-memory DuckDB, and its idle connections. */
final class Instance implements AutoCloseable {
  static final int DEEPEST_NESTING = 1000;

  /** The system property that limits the engine's memory, such as {@code 4GB}. */
  static final String MEMORY_LIMIT = "tarn.engine.memory";

  private final DuckDBConnection root;
  private final Callbacks callbacks;
  private final Path spillFolder;
  private final Cache<List<Object>, Extent> extents = Extents.memory();
  private final Cache<Path, ParquetSchema> footers = TableFiles.memory();
  private final MemoryQueue memory = new MemoryQueue();
  private final Deque<DuckDBConnection> idle = new ConcurrentLinkedDeque<>();
  private final Set<DuckDBConnection> opened = ConcurrentHashMap.newKeySet();

  Instance(Path spillFolder) {
    this.spillFolder = spillFolder;

    Properties options = new Properties();
    options.setProperty("autoinstall_known_extensions", "false");
    options.setProperty("autoload_known_extensions", "false");
    options.setProperty("temp_directory", spillFolder.toAbsolutePath().toString());
    options.setProperty("ieee_floating_point_ops", "false");
    // Otherwise a fault in planning one query would end every connection's work.
    options.setProperty("disable_database_invalidation", "true");
    options.setProperty("jdbc_stream_results", "true");
    // Grouping by keys with up to 65,536 values in all then needs no hashing.
    options.setProperty("perfect_ht_threshold", "16");
    String limit = System.getProperty(MEMORY_LIMIT);
    if (limit != null) {
      options.setProperty("memory_limit", limit);
    }
    try {
      root = DuckDBConnection.newConnection("jdbc:duckdb:", false, options);
    } catch (Exception e) {
      throw Errors.classify(String.valueOf(e.getMessage()));
    }
    callbacks = new Callbacks(root);
  }

  Cache<List<Object>, Extent> extents() {
    return extents;
  }

  Cache<Path, ParquetSchema> footers() {
    return footers;
  }

  MemoryQueue memory() {
    return memory;
  }

  Path spillFolder() {
    return spillFolder;
  }

  Callbacks callbacks() {
    return callbacks;
  }

  /** A connection runs one statement at a time, so each statement borrows its own. */
  DuckDBConnection borrow() throws SQLException {
    DuckDBConnection connection = idle.pollFirst();
    if (connection == null) {
      connection = root.duplicate();
      opened.add(connection);
      try (var statement = connection.createStatement()) {
        // A stream gives its first row only once its buffer is full.
        statement.execute(
            "SET enable_progress_bar_print = false; SET enable_progress_bar = true;"
                + " SET TimeZone = 'UTC'; SET streaming_buffer_size = '1MB'");
      }
    }
    return connection;
  }

  void giveBack(DuckDBConnection connection) {
    idle.addFirst(connection);
  }

  @Override
  public void close() {
    try {
      for (DuckDBConnection connection : opened) {
        connection.close();
      }
      root.close();
    } catch (SQLException e) {
      throw Errors.classify(String.valueOf(e.getMessage()));
    }
  }
}
