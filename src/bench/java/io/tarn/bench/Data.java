package io.tarn.bench;

import com.google.common.io.MoreFiles;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.stream.Collectors;

/** The files that benchmarks read. Each is generated once, and is the same everywhere. */
record Data(Path folder) {
  static final String URL = "https://bench.dfs.core.windows.net/data";

  static final LocalDate FIRST_VISIT = LocalDate.of(2023, 1, 1);

  String mount() {
    return URL + "=" + folder;
  }

  /** How T-SQL reads one of the files. */
  static String openRowset(Path file) {
    return "OPENROWSET(BULK '%s/%s', FORMAT = 'PARQUET') AS f".formatted(URL, file.getFileName());
  }

  /** Made-up sales, whose ids run from 1. */
  Path sales(int rows) throws IOException, SQLException {
    Path file = folder.resolve("sales-" + rows + ".parquet");
    if (!Files.exists(file)) {
      write(
          file,
          """
          SELECT id,
                 CAST(id * 7919 %% 500 AS INTEGER) AS store,
                 ['north', 'south', 'east', 'west', 'centre'][1 + id * 31 %% 1009 %% 5] AS region,
                 DATE '2020-01-01' + CAST(id * 13 %% 2000 AS INTEGER) AS sold_on,
                 CAST(1 + id * 17 %% 20 AS INTEGER) AS quantity,
                 CAST(id * 104729 %% 100003 * 0.01 AS DECIMAL(12, 2)) AS amount
          FROM generate_series(1, %d) AS ids(id)
          """
              .formatted(rows));
    }
    return file;
  }

  /** Made-up orders as CSV with a header: 1 GB for 12 million rows. */
  Path orders(int rows) throws IOException, SQLException {
    Path file = folder.resolve("orders-" + rows + ".csv");
    if (!Files.exists(file)) {
      write(
          file,
          """
          SELECT id, id * 7919 %% 500 AS store, DATE '2020-01-01' + CAST(id * 13 %% 2000 AS INTEGER) AS sold_on,
            CAST(id * 104729 %% 100003 * 0.01 AS DECIMAL(12, 2)) AS amount,
            ['north', 'south', 'east', 'west', 'centre'][1 + id * 31 %% 1009 %% 5] AS region,
            'customer' || id * 613 %% 99991 || '@example.com' AS email,
            'note, ' || left(md5(CAST(id AS VARCHAR)), 14) AS note
          FROM generate_series(1, %d) AS ids(id)
          """
              .formatted(rows));
    }
    return file;
  }

  /** Folders named {@code batch=N}, each with one small Parquet file. */
  Path batches(int count) throws IOException, SQLException {
    Path root = folder.resolve("batches-" + count);
    if (!Files.exists(root)) {
      Path file = sales(100);
      Path unfinished = Files.createTempDirectory(folder, "unfinished");
      for (int i = 0; i < count; i++) {
        Files.copy(
            file, Files.createDirectory(unfinished.resolve("batch=" + i)).resolve("a.parquet"));
      }
      Files.move(unfinished, root);
    }
    return root;
  }

  /**
   * A folder with {@code N.parquet}, the made-up visits to a site on day N, and {@code
   * calendar.parquet}.
   */
  Path visits(int days, int rowsInADay) throws IOException, SQLException {
    Path root = Files.createDirectories(folder.resolve("visits-" + days + "-" + rowsInADay));
    Path calendar = root.resolve("calendar.parquet");
    if (!Files.exists(calendar)) {
      System.err.println("  generating " + root.getFileName());
      try (StockDuckDb duckDb = new StockDuckDb()) {
        for (int day = 0; day < days; day++) {
          duckDb.execute(
              """
              COPY (SELECT CAST(hash(id) %% 1000000 AS INTEGER) AS visitor,
                ['browse', 'search', 'basket', 'purchase'][1 + CAST(hash(id + 1) %% 4 AS INTEGER)] AS event_type,
                TIMESTAMP '%s' + to_seconds(hash(id + 5) %% 86400) AS happened, CAST(hash(id + 2) %% 1000 AS SMALLINT) AS product,
                ['pc', 'mobile', 'tablet'][1 + CAST(hash(id + 3) %% 3 AS INTEGER)] AS device,
                CAST(hash(id + 4) %% 600 AS INTEGER) AS seconds
              FROM range(%d, %d) AS ids(id)) TO %s (FORMAT parquet)
              """
                  .formatted(
                      FIRST_VISIT.plusDays(day),
                      (long) day * rowsInADay,
                      (day + 1L) * rowsInADay,
                      StockDuckDb.literal(root.resolve(day + ".parquet"))));
        }
      }
      write(
          calendar,
          "SELECT day, dayname(day) AS weekday_name, monthname(day) AS month_name FROM (SELECT DATE '2020-01-01' + CAST(n AS INTEGER) AS day FROM range(3653) AS days(n))");
    }
    return root;
  }

  /** A table of TPC-H at scale 1. */
  Path tpch(TpchTable<?> table) throws IOException, SQLException {
    Path file = folder.resolve(table.getTableName() + ".parquet");
    if (!Files.exists(file)) {
      Path text = folder.resolve(table.getTableName() + ".tbl");
      try (Writer out = Files.newBufferedWriter(text)) {
        for (TpchEntity row : table.createGenerator(1, 1, 1)) {
          String line = row.toLine();
          out.append(line, 0, line.lastIndexOf('|')).append('\n');
        }
      }
      String columns =
          table.getColumns().stream()
              .map(column -> column.getColumnName() + ": '" + typeOf(column) + "'")
              .collect(Collectors.joining(", "));
      write(
          file,
          "FROM read_csv(%s, delim = '|', header = false, auto_detect = false, columns = {%s})"
              .formatted(StockDuckDb.literal(text), columns));
      Files.delete(text);
    }
    return file;
  }

  private static String typeOf(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INTEGER";
      case DATE -> "DATE";
      case DOUBLE -> "DECIMAL(15, 2)";
      case VARCHAR -> "VARCHAR";
    };
  }

  private void write(Path file, String query) throws IOException, SQLException {
    System.err.println("  generating " + file.getFileName());
    Path unfinished = folder.resolve("unfinished");
    try (StockDuckDb duckDb = new StockDuckDb()) {
      duckDb.execute(
          "COPY ("
              + query
              + ") TO "
              + StockDuckDb.literal(unfinished)
              + " (FORMAT "
              + MoreFiles.getFileExtension(file)
              + ")");
    }
    Files.move(unfinished, file);
  }
}
