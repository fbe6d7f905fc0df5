package io.tarn.ir.schema;

import io.tarn.ir.lake.CopyFormat;
import io.tarn.ir.lake.FileLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A name and columns for files in the lake.
 *
 * @param partitionBy the columns whose values are in the names of folders, outermost first
 * @param mayChange whether a text file may change while it is read
 * @param layout that of a table which names a FORMAT, and has no file format
 */
public record ExternalTable(
    Identity identity,
    List<TableColumn> columns,
    long dataSource,
    long fileFormat,
    String location,
    List<String> partitionBy,
    FileLayout.Rejection rejection,
    boolean mayChange,
    @Nullable Located located,
    @Nullable FileLayout layout)
    implements CatalogObject {
  /**
   * What Greenplum's kind of table has in the place of a data source, a file format and a location.
   *
   * @param format null for Parquet
   */
  public record Located(List<String> urls, @Nullable CopyFormat format, boolean writable) {
    /** The URLs without the options that follow their paths. */
    public List<String> paths() {
      return urls.stream()
          .map(url ->
              url.replaceFirst(
                  url.regionMatches(true, 0, "s3:", 0, 3) ? "(?s) .*" : "(?s)\\?.*", ""))
          .toList();
    }
  }

  /** The prefix of the properties that hold the clauses of Oracle's ORGANIZATION EXTERNAL. */
  public static final String LOADER = "loader ";

  /** Whether those clauses say how its files are read, rather than its layout. */
  public boolean isLoaded() {
    return identity.properties().keySet().stream().anyMatch(key -> key.startsWith(LOADER));
  }
}
