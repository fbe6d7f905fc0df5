package io.tarn.tables;

import io.tarn.engine.EngineConnection;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.TableFacts;
import io.tarn.tables.iceberg.HistoryUpdate;
import io.tarn.tables.iceberg.Locations;
import io.tarn.tables.iceberg.TableFile;
import io.tarn.tables.iceberg.TableHistory;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A committed state of a stored table. Its metadata is read when it is first needed. */
final class TableVersion {
  private final Locations locations;
  private final long table;
  private final String location;
  private volatile @Nullable TableHistory history;
  private volatile @Nullable List<FileSegment> files;

  /** What its columns should be; null if this process wrote it, so that they are. */
  private final Supplier<@Nullable CatalogObject> definition;

  TableVersion(
      Locations locations,
      long table,
      String location,
      Supplier<@Nullable CatalogObject> definition) {
    this.definition = definition;
    this.locations = locations;
    this.table = table;
    this.location = location;
  }

  /** A version that was just written, and need not be read back. */
  TableVersion(
      Locations locations, long table, HistoryUpdate.Written written, List<FileSegment> files) {
    this(locations, table, written.location(), () -> null);
    this.history = written.history();
    this.files = numberedInOrder(files);
  }

  static List<FileSegment> numberedInOrder(List<FileSegment> files) {
    return IntStream.range(0, files.size()).mapToObj(i -> files.get(i).renumbered(i)).toList();
  }

  static List<FileSegment> segments(List<TableFile> files) {
    return IntStream.range(0, files.size())
        .mapToObj(i -> new FileSegment(i, files.get(i)))
        .toList();
  }

  /** That of the metadata file. */
  String location() {
    return location;
  }

  TableHistory history() {
    TableHistory known = history;
    if (known == null) {
      known = TableHistory.read(locations, table, location);
      history = known;
    }
    return known;
  }

  List<FileSegment> files() {
    List<FileSegment> known = files;
    if (known == null) {
      if (definition.get() instanceof Table defined) {
        history().checkReadable(defined);
      }
      known = segments(history().currentFiles());
      files = known;
    }
    return known;
  }

  void checkWritable() {
    if (definition.get() instanceof Table defined) {
      history().checkWritable(defined);
    }
  }

  List<TableFacts.DataFile> describeFiles(EngineConnection engine) {
    return files().stream()
        .sorted(Comparator.comparing(FileSegment::file, history().partitionOrder()))
        .map(segment -> {
          TableFile file = segment.file();
          return new TableFacts.DataFile(
              file.location(),
              file.version(),
              file.byteCount(),
              file.rowCount() - segment.deleted(engine).cardinality(),
              history().partitionOf(file));
        })
        .toList();
  }
}
