package io.tarn.tables.iceberg;

import io.tarn.ir.error.GeneralError;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/** A data file of a table, with the files that list its deleted positions. */
public final class TableFile {
  private final Locations locations;
  private final DataFile data;
  private final List<DeleteFile> deletes;
  private final Path path;

  TableFile(Locations locations, DataFile data, List<DeleteFile> deletes) {
    if (data.format() != FileFormat.PARQUET) {
      throw GeneralError.UNSUPPORTED.error("table files in " + data.format() + " format");
    }
    for (DeleteFile file : deletes) {
      if (file.content() != FileContent.POSITION_DELETES || file.format() != FileFormat.PARQUET) {
        throw GeneralError.UNSUPPORTED.error(
            "deletes that are not positions in Parquet files, as in " + file.location());
      }
    }
    this.locations = locations;
    this.data = data;
    this.deletes = deletes;
    this.path = locations.toPath(data.location());
  }

  public Path path() {
    return path;
  }

  /** The name by which delete files refer to it. */
  public String location() {
    return data.location();
  }

  /** Names the file together with its deletes, so it is equal only while the rows are. */
  public String version() {
    return Stream.concat(Stream.of(location()), deletes.stream().map(DeleteFile::location).sorted())
        .collect(Collectors.joining(" "));
  }

  /** Deleted rows included. */
  public long rowCount() {
    return data.recordCount();
  }

  public long byteCount() {
    return data.fileSizeInBytes();
  }

  /** Equal for the files of one partition. */
  public Object partition() {
    List<@Nullable Object> key = new ArrayList<>();
    key.add(data.specId());
    for (int i = 0; i < data.partition().size(); i++) {
      key.add(data.partition().get(i, Object.class));
    }
    return key;
  }

  public boolean hasDeletes() {
    return !deletes.isEmpty();
  }

  /**
   * The delete files that list this file's positions alone, as all of Tarn's do; or else those that
   * list other files' too.
   */
  List<Path> deletePaths(boolean ownOnly) {
    return deletes.stream()
        .filter(file -> ContentFileUtil.isFileScoped(file) == ownOnly)
        .map(file -> locations.toPath(file.location()))
        .toList();
  }

  DataFile data() {
    return data;
  }

  List<DeleteFile> ownDeletes() {
    return deletes.stream().filter(ContentFileUtil::isFileScoped).toList();
  }

  List<DeleteFile> ownDeletesNotOf(TableFile other) {
    return ownDeletes().stream().filter(file -> !other.deletes.contains(file)).toList();
  }

  public int deleteFileCount() {
    return deletes.size();
  }

  /** The file as it would be if its own delete files were gone. */
  public TableFile withoutOwnDeletes() {
    return new TableFile(
        locations,
        data,
        deletes.stream().filter(file -> !ContentFileUtil.isFileScoped(file)).toList());
  }

  TableFile withDeletes(List<DeleteFile> further) {
    return new TableFile(
        locations, data, Stream.concat(deletes.stream(), further.stream()).toList());
  }

  Locations locations() {
    return locations;
  }
}
