package io.tarn.lake.format;

import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import io.delta.kernel.utils.CloseableIterator;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.lake.FileLayout;
import io.tarn.lake.Place;
import java.io.IOException;
import java.net.URI;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Asks Delta Kernel for a table's columns and files. The rows are read by Tarn's engine. */
final class DeltaLog {
  /** Variant columns are refused one by one, so a table's other columns can be read. */
  private static final Set<String> HONOURED =
      Set.of(
          "columnMapping",
          "deletionVectors",
          "timestampNtz",
          "typeWidening",
          "typeWidening-preview",
          "v2Checkpoint",
          "vacuumProtocolCheck",
          "variantType",
          "variantType-preview",
          "variantShredding",
          "variantShredding-preview");

  private final TableFolder folder;
  private final DeltaFiles files;
  private final Engine engine;
  private final @Nullable ZoneId partitionZone;

  private DeltaLog(TableFolder folder, @Nullable ZoneId partitionZone) {
    this.partitionZone = partitionZone;
    this.folder = folder;
    this.files = new DeltaFiles(folder);
    this.engine = DefaultEngine.create(files);
  }

  static TableSnapshot read(TableFolder folder, FileLayout.Versioned layout) {
    if (folder.names("_delta_log").isEmpty()) {
      throw LakeError.NO_SUCH_FOLDER
          .error(folder.root().resolve("_delta_log").shown())
          .withHint("The path of a Delta table is the folder that holds _delta_log.");
    }
    DeltaLog log =
        new DeltaLog(
            folder, layout.partitionZone() == null ? null : ZoneId.of(layout.partitionZone()));
    return log.guarded(() -> log.describe(log.snapshot(layout)));
  }

  private Snapshot snapshot(FileLayout.Versioned layout) {
    Table table = Table.forPath(engine, DeltaFiles.ROOT);
    if (layout.version() != null) {
      return table.getSnapshotAsOfVersion(engine, layout.version());
    }
    Snapshot latest = table.getLatestSnapshot(engine);
    long millis = layout.timeMillis() == null ? Long.MAX_VALUE : layout.timeMillis();
    return layout.timeMillis() == null || millis >= latest.getTimestamp(engine)
        ? latest
        : table.getSnapshotAsOfTimestamp(engine, millis);
  }

  private TableSnapshot describe(Snapshot snapshot) {
    for (String feature : snapshot.getProtocol().getReaderFeatures()) {
      if (!HONOURED.contains(feature)) {
        throw GeneralError.UNSUPPORTED.error("the Delta table feature " + feature);
      }
    }
    // The property counts only where the protocol has the feature.
    String mapping =
        snapshot.getProtocol().getMinReaderVersion() == 2
                || snapshot.getProtocol().getReaderFeatures().contains("columnMapping")
            ? snapshot
                .getTableProperties()
                .getOrDefault("delta.columnMapping.mode", "none")
                .toLowerCase(Locale.ROOT)
            : "none";
    List<TableField> fields = DeltaColumns.of(snapshot.getSchema(), mapping);
    Map<String, TableField> partitions = new HashMap<>();
    for (TableField field : fields) {
      if (snapshot.getPartitionColumnNames().stream().anyMatch(field.name()::equalsIgnoreCase)) {
        partitions.put(
            DeltaColumns.storedName(snapshot.getSchema().get(field.name()), mapping), field);
      }
    }
    return new TableSnapshot(fields, () -> guarded(() -> parts(snapshot, partitions)));
  }

  private List<TablePart> parts(Snapshot snapshot, Map<String, TableField> partitions)
      throws IOException {
    List<TablePart> parts = new ArrayList<>();
    try (CloseableIterator<FilteredColumnarBatch> batches =
        snapshot.getScanBuilder().build().getScanFiles(engine)) {
      while (batches.hasNext()) {
        try (CloseableIterator<Row> rows = batches.next().getRows()) {
          rows.forEachRemaining(row -> parts.add(part(row, partitions)));
        }
      }
    }
    return parts;
  }

  private TablePart part(Row row, Map<String, TableField> partitions) {
    Map<String, String> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    texts.putAll(InternalScanFileUtils.getPartitionValues(row));
    Map<String, @Nullable Object> constants = new HashMap<>();
    partitions.forEach((stored, field) ->
        constants.put(
            field.name(), DeltaColumns.partitionValue(texts.get(stored), field, partitionZone)));
    String location = InternalScanFileUtils.getAddFileStatus(row).getPath();
    DeletionVectorDescriptor vector = InternalScanFileUtils.getDeletionVectorDescriptorFromRow(row);
    // A path from the root of the disk names no scheme, so Kernel has put the table's before it.
    String path = URI.create(InternalScanFileUtils.getFilePath(row)).getPath();
    Place place =
        location.startsWith("tarn:") && path.startsWith("/")
            ? folder.elsewhere().apply(path)
            : files.place(location);
    return new TablePart(
        location,
        place,
        InternalScanFileUtils.getAddFileStatus(row).getSize(),
        constants,
        vector == null
            ? null
            : () ->
                guarded(() ->
                    DeletionVectorUtils.loadNewDvAndBitmap(engine, DeltaFiles.ROOT, vector)
                        ._2
                        .toArray()),
        List.of());
  }

  private <T> T guarded(Callable<T> work) {
    try {
      return work.call();
    } catch (UnsupportedTableFeatureException e) {
      throw GeneralError.UNSUPPORTED.error(
          "the Delta table feature " + String.join(", ", e.getUnsupportedFeatures()));
    } catch (UnsupportedProtocolVersionException e) {
      throw GeneralError.UNSUPPORTED.error("version " + e.getVersion() + " of the Delta protocol");
    } catch (Exception e) {
      throw folder.failure(e, DeltaFiles.ROOT);
    }
  }
}
