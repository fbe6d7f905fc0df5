package io.tarn.lake.format;

import com.google.common.util.concurrent.MoreExecutors;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.lake.FileLayout;
import io.tarn.lake.Location;
import io.tarn.lake.Place;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Files;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.util.SnapshotUtil;

/** Reads the metadata of an Iceberg table that is not in Tarn's catalog, wherever it now lies. */
final class IcebergLog {
  private static final Pattern METADATA =
      Pattern.compile("v?(\\d{1,18})(?:-.*)?(?:\\.gz)?\\.metadata\\.json(?:\\.gz)?");
  private static final List<String> METADATA_FOLDERS = List.of("metadata", "tarn-metadata");

  private final TableFolder folder;
  private final Place root;
  private final TableMetadata metadata;
  private final Table table;

  private IcebergLog(TableFolder folder, Place metadataFile) {
    this.folder = folder;
    this.root = metadataFile.resolve("../..");
    this.metadata = TableMetadataParser.read(input(metadataFile));
    this.table =
        new BaseTable(new StaticTableOperations(metadata, new Reader(this::place)), "", _ -> {});
  }

  static TableSnapshot read(TableFolder folder, FileLayout.Versioned layout) {
    return guarded(
        folder,
        () ->
            new IcebergLog(
                    folder, folder.root().file() == null ? newestMetadata(folder) : folder.root())
                .describe(layout));
  }

  /** Only a catalog knows which of two files of one number was committed. */
  private static Place newestMetadata(TableFolder folder) {
    TreeMap<Long, List<String>> byNumber = new TreeMap<>();
    for (String parent : METADATA_FOLDERS) {
      for (String name : folder.names(parent)) {
        Matcher numbered = METADATA.matcher(name);
        if (numbered.matches()) {
          byNumber
              .computeIfAbsent(Long.valueOf(numbered.group(1)), _ -> new ArrayList<>())
              .add(parent + "/" + name);
        }
      }
    }
    if (byNumber.isEmpty()) {
      throw LakeError.NO_SUCH_FOLDER
          .error(folder.root().resolve("metadata").shown())
          .withHint(
              "The path of an Iceberg table is the folder that holds metadata, or one of its metadata files.");
    }
    List<String> newest = byNumber.lastEntry().getValue();
    if (newest.size() > 1) {
      throw LakeError.TABLE_UNREADABLE
          .error(
              folder.root().shown(),
              "several metadata files have the highest number: "
                  + String.join(", ", new TreeSet<>(newest)))
          .withHint("Give the path of the one that the table's catalog names.");
    }
    return folder.root().resolve(newest.getFirst());
  }

  private TableSnapshot describe(FileLayout.Versioned layout) {
    if (metadata.properties().containsKey("encryption.key-id")) {
      throw GeneralError.UNSUPPORTED.error("encrypted Iceberg tables");
    }
    Long past =
        layout.timeMillis() == null
            ? layout.version()
            : Long.valueOf(SnapshotUtil.snapshotIdAsOfTime(table, layout.timeMillis()));
    Snapshot snapshot = past == null ? metadata.currentSnapshot() : metadata.snapshot(past);
    if (past != null && snapshot == null) {
      throw LakeError.TABLE_UNREADABLE.error(folder.root().shown(), "it has no snapshot " + past);
    }
    Schema schema = past == null ? metadata.schema() : SnapshotUtil.schemaFor(table, past);
    return new TableSnapshot(
        IcebergColumns.of(schema, metadata.properties()),
        () -> snapshot == null ? List.of() : guarded(folder, () -> parts(snapshot, schema)));
  }

  private List<TablePart> parts(Snapshot snapshot, Schema schema) throws IOException {
    List<TablePart> parts = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        table
            .newScan()
            .useSnapshot(snapshot.snapshotId())
            .planWith(MoreExecutors.newDirectExecutorService())
            .planFiles()) {
      tasks.forEach(task -> parts.add(part(task, schema)));
    }
    return parts;
  }

  private TablePart part(FileScanTask task, Schema schema) {
    requireParquet(task.file().format(), "data");
    Supplier<long[]> vector = null;
    List<Place> deleteFiles = new ArrayList<>();
    for (DeleteFile deletes : task.deletes()) {
      if (deletes.content() == FileContent.EQUALITY_DELETES) {
        throw GeneralError.UNSUPPORTED
            .error("Iceberg's equality deletes")
            .withHint("Compact the table with the program that writes it.");
      } else if (deletes.format() == FileFormat.PUFFIN) {
        vector = () -> guarded(folder, () -> vector(deletes));
      } else {
        requireParquet(deletes.format(), "delete");
        deleteFiles.add(place(deletes.location()));
      }
    }
    String location = task.file().location();
    return new TablePart(
        location,
        place(location),
        task.file().fileSizeInBytes(),
        IcebergColumns.constants(task, schema),
        vector,
        deleteFiles);
  }

  private static void requireParquet(FileFormat format, String content) {
    if (format != FileFormat.PARQUET) {
      throw GeneralError.UNSUPPORTED.error(
          "Iceberg " + content + " files in " + format + " format");
    }
  }

  private long[] vector(DeleteFile deletes) throws IOException {
    byte[] bytes = new byte[Math.toIntExact(deletes.contentSizeInBytes())];
    try (RandomAccessFile file =
        new RandomAccessFile(place(deletes.location()).requireFile().local().toFile(), "r")) {
      file.seek(deletes.contentOffset());
      file.readFully(bytes);
    }
    LongStream.Builder positions = LongStream.builder();
    PositionDeleteIndex.deserialize(bytes, deletes).forEach(positions::add);
    return positions.build().toArray();
  }

  /** What lay under the table's recorded location lies under its folder now. */
  private Place place(String location) {
    List<String> recorded = Location.of(metadata.location()).parts();
    List<String> parts = Location.of(location).parts();
    return parts.size() > recorded.size() && parts.subList(0, recorded.size()).equals(recorded)
        ? root.resolve(String.join("/", parts.subList(recorded.size(), parts.size())))
        : folder.elsewhere().apply(location);
  }

  private static InputFile input(Place place) {
    return Files.localInput(place.requireFile().local().toFile());
  }

  private static <T> T guarded(TableFolder folder, Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw folder.failure(e, folder.root().storage().address(folder.root().path()));
    }
  }

  @SuppressWarnings("serial")
  private record Reader(Function<String, Place> places) implements FileIO {
    @Override
    public InputFile newInputFile(String location) {
      return input(places.apply(location));
    }

    @Override
    public OutputFile newOutputFile(String location) {
      throw new UnsupportedOperationException(location);
    }

    @Override
    public void deleteFile(String location) {
      throw new UnsupportedOperationException(location);
    }
  }
}
