package io.tarn.tables.iceberg;

import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.MoreExecutors;
import io.tarn.engine.EngineConnection;
import io.tarn.ir.schema.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Writes a table's next metadata file. Nothing refers to it until the pointer is swapped. */
public final class HistoryUpdate {
  /** A snapshot is kept for time travel while it is this young and among this many newest. */
  private static final Duration KEPT_AGE = Duration.ofDays(7);

  private static final int KEPT_SNAPSHOTS = 100;

  /** Handing a few small manifests to a pool takes longer than reading them. */
  private static final ExecutorService THIS_THREAD = MoreExecutors.newDirectExecutorService();

  /**
   * A written and synced metadata file.
   *
   * @param retired metadata files that the log of the new one no longer lists
   * @param expired whether snapshots were given up, which leaves files for the collector
   */
  public record Written(
      String location, TableHistory history, List<String> retired, boolean expired) {}

  private final Locations locations;
  private final long table;
  private final @Nullable TableMetadata base;
  private final PendingOperations operations;
  private final BaseTable view;

  /** Starts from a table's history, or from nothing, and takes on the definition's columns. */
  public HistoryUpdate(Locations locations, Table definition, @Nullable TableHistory history) {
    this.locations = locations;
    this.table = definition.id();
    this.base = history == null ? null : history.metadata();
    String location = locations.of(locations.tableFolder(table));
    TableMetadata start =
        base == null
            ? TableSchema.create(definition, location)
            : TableSchema.evolve(base, definition).updateLocation(location);
    this.operations = new PendingOperations(locations, table, start);
    this.view = new BaseTable(operations, definition.name(), _ -> {});
    if (base == null) {
      operations.io().created(locations.root());
      operations.io().created(locations.tableFolder(table));
      operations.io().created(locations.metadataFolder(table));
    }
  }

  /** A writer of files under the table's schema and partitioning as they now are. */
  public FileWriter writer(Table definition, EngineConnection engine) {
    return new FileWriter(locations, definition, operations.current().spec(), engine);
  }

  /** Makes a past snapshot the current one again. */
  public void restore(long snapshotId) {
    change(
        TableMetadata.buildFrom(operations.current())
            .setBranchSnapshot(snapshotId, SnapshotRef.MAIN_BRANCH));
  }

  /**
   * Adds a snapshot for a transaction's changes, if it has any.
   *
   * @param thinned for each file that loses some rows, that file with its new delete file
   */
  public void apply(
      List<TableFile> added, List<TableFile> removed, Map<TableFile, TableFile> thinned) {
    added.forEach(this::noteNew);
    if (removed.isEmpty() && thinned.isEmpty()) {
      if (!added.isEmpty()) {
        AppendFiles append = view.newAppend();
        added.forEach(file -> append.appendFile(file.data()));
        commit(append);
      }
      return;
    }
    RowDelta delta = view.newRowDelta().validateFromSnapshot(view.currentSnapshot().snapshotId());
    added.forEach(file -> delta.addRows(file.data()));
    for (TableFile file : removed) {
      delta.removeRows(file.data());
      file.ownDeletes().forEach(delta::removeDeletes);
    }
    thinned.forEach((before, after) -> {
      before.ownDeletesNotOf(after).forEach(delta::removeDeletes);
      for (DeleteFile written : after.ownDeletesNotOf(before)) {
        delta.addDeletes(written);
        operations.io().created(locations.toPath(written.location()));
      }
    });
    commit(delta);
  }

  /** Adds a snapshot in which the same rows lie in other files. */
  public void compact(List<TableFile> before, List<TableFile> after) {
    RewriteFiles rewrite =
        view.newRewrite().validateFromSnapshot(view.currentSnapshot().snapshotId());
    for (TableFile file : before) {
      rewrite.deleteFile(file.data());
      file.ownDeletes().forEach(rewrite::deleteFile);
    }
    for (TableFile file : after) {
      noteNew(file);
      rewrite.addFile(file.data());
    }
    commit(rewrite);
  }

  private void noteNew(TableFile file) {
    operations.io().created(file.path());
    if (base == null || base.currentSnapshot() == null) {
      operations.io().created(locations.dataFolder(table));
    }
  }

  private void commit(SnapshotUpdate<?> update) {
    update.scanManifestsWith(THIS_THREAD);
    update.writeManifestsWith(THIS_THREAD, 1);
    TableHistory.guarded(
        view.location(),
        () -> {
          update.commit();
          return update;
        });
  }

  private void change(TableMetadata.Builder builder) {
    operations.commit(operations.current(), builder.build());
  }

  @SuppressWarnings("ReferenceEquality")
  public boolean isEmpty() {
    return operations.current() == base;
  }

  public Written write() {
    List<Snapshot> expired = expiredSnapshots();
    TableMetadata changed =
        expired.isEmpty()
            ? operations.current()
            : TableMetadata.buildFrom(operations.current()).removeSnapshots(expired).build();
    String location =
        operations.metadataFileLocation(
            "%05d-%s.metadata.json".formatted(nextVersion(), UUID.randomUUID()));
    TableHistory.guarded(
        location,
        () -> {
          TableMetadataParser.write(changed, operations.io().newOutputFile(location));
          return location;
        });
    operations.io().sync();
    TableMetadata written =
        TableMetadata.buildFrom(changed).discardChanges().withMetadataLocation(location).build();
    List<String> retired = new ArrayList<>(base == null ? List.of() : logOf(base));
    retired.removeAll(logOf(written));
    return new Written(
        location, new TableHistory(locations, table, written), retired, !expired.isEmpty());
  }

  static List<String> logOf(TableMetadata metadata) {
    return metadata.previousFiles().stream().map(TableMetadata.MetadataLogEntry::file).toList();
  }

  private long nextVersion() {
    if (base == null) {
      return 0;
    }
    String name = locations.toPath(base.metadataFileLocation()).getFileName().toString();
    Long version = Longs.tryParse(name.split("-", 2)[0]);
    return version == null ? 0 : version + 1;
  }

  /**
   * The state before the last change is kept however old it is, so that the change can be undone.
   */
  private List<Snapshot> expiredSnapshots() {
    TableMetadata metadata = operations.current();
    long oldest =
        System.currentTimeMillis()
            - PropertyUtil.propertyAsLong(
                metadata.properties(), TableProperties.MAX_SNAPSHOT_AGE_MS, KEPT_AGE.toMillis());
    Set<Long> named = new HashSet<>();
    metadata.refs().values().forEach(ref -> named.addAll(retainedBy(ref, metadata)));
    List<Snapshot> snapshots = metadata.snapshots();
    List<Snapshot> expired = new ArrayList<>();
    for (int i = 0; i < snapshots.size() - 1; i++) {
      // A snapshot's age counts from when the next one took its place.
      boolean isOld =
          i < snapshots.size() - KEPT_SNAPSHOTS || snapshots.get(i + 1).timestampMillis() < oldest;
      if (isOld && !named.contains(snapshots.get(i).snapshotId())) {
        expired.add(snapshots.get(i));
      }
    }
    return expired;
  }

  /**
   * A tag keeps its snapshot, and a branch as many of its ancestors as its own or the table's
   * settings ask for.
   */
  private static List<Long> retainedBy(SnapshotRef ref, TableMetadata metadata) {
    int least =
        Objects.requireNonNullElse(
            ref.minSnapshotsToKeep(),
            metadata.propertyAsInt(TableProperties.MIN_SNAPSHOTS_TO_KEEP, 1));
    long oldest =
        System.currentTimeMillis()
            - Objects.requireNonNullElse(
                ref.maxSnapshotAgeMs(),
                metadata.propertyAsLong(TableProperties.MAX_SNAPSHOT_AGE_MS, -1));
    List<Long> kept = new ArrayList<>();
    for (Snapshot snapshot : SnapshotUtil.ancestorsOf(ref.snapshotId(), metadata::snapshot)) {
      if (!kept.isEmpty()
          && (ref.isTag() || (kept.size() >= least && snapshot.timestampMillis() < oldest))) {
        break;
      }
      kept.add(snapshot.snapshotId());
    }
    return kept;
  }
}
