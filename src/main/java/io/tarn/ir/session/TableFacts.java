package io.tarn.ir.session;

import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What is known about tables without reading their rows. */
public interface TableFacts {
  /** A table's committed data files, in the order of their partitions. */
  List<DataFile> files(Table table);

  /** The committed states that time travel can reach, oldest first. */
  List<Snapshot> snapshots(Table table);

  /** The files that COPY INTO remembers for a table, in the order of their names. */
  List<LoadedFile> loadedFiles(Table table);

  /** A table's statistics as they were last computed. */
  @Nullable Statistics statistics(Table table);

  /** Reads a table for its present statistics, which are not kept; null if it may not be read. */
  @Nullable Statistics measure(Table table);

  /**
   * A file of a table.
   *
   * @param rows those that are not deleted
   * @param version differs whenever the rows do
   */
  record DataFile(String location, String version, long bytes, long rows, Partition partition) {}

  /** The files that have one value at each level of partitioning. */
  record Partition(List<Level> levels) {
    /** A level's name, and its value as Iceberg writes it in a path. */
    public record Level(String name, @Nullable String value) {}

    /** In Hive's form, such as {@code year=2024/month=1}. */
    public String path() {
      return levels.stream()
          .map(level ->
              level.name + "=" + Objects.toString(level.value, "__HIVE_DEFAULT_PARTITION__"))
          .collect(Collectors.joining("/"));
    }
  }

  /** A file of the lake as it was when it was loaded. */
  record LoadedFile(String name, String version, long bytes, long loadedMillis) {}

  record Snapshot(long id, @Nullable Long parent, Instant committedAt, String operation) {}

  /**
   * The outcome of COMPUTE STATS.
   *
   * @param partitionRows by each partition's path
   * @param rowsRead how many rows had to be read for it
   */
  record Statistics(
      long rows,
      long rowsRead,
      boolean incremental,
      long computedMillis,
      Map<String, Long> partitionRows,
      List<ColumnStatistics> columns) {
    public Optional<ColumnStatistics> of(TableColumn column) {
      return columns.stream().filter(known -> known.id == column.id()).findFirst();
    }
  }

  /** Counts for the column with an id. Only text and binary values have sizes, in bytes. */
  record ColumnStatistics(
      int id,
      long distinct,
      long nulls,
      long trues,
      long falses,
      long largest,
      double averageSize) {}
}
