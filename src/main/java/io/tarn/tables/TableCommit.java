package io.tarn.tables;

import io.tarn.ir.function.TableFunction;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.tables.iceberg.FilePlans;
import io.tarn.tables.iceberg.FileWriter;
import io.tarn.tables.iceberg.HistoryUpdate;
import io.tarn.tables.iceberg.Locations;
import io.tarn.tables.iceberg.TableFile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns one table's draft into files and a new metadata file. */
final class TableCommit {
  /** A file is rewritten, rather than given a delete file, if it is this small or this empty. */
  private static final long MOST_REWRITTEN_ROWS = 4096;

  private static final double MOST_DELETED_SHARE = 0.25;

  /** A file's deleted positions are written again as one list if they are few, or in so many. */
  private static final int MOST_DELETE_FILES = 6;

  /**
   * What the commit would publish.
   *
   * @param base null for a new table
   * @param written null if the metadata stays as it is
   */
  record Outcome(
      @Nullable TableVersion base, TableVersion version, HistoryUpdate.@Nullable Written written) {}

  private final Locations locations;
  private final ReadScopes scopes;
  private final TableDraft draft;
  private final Table table;
  private final TableContents contents;
  private final HistoryUpdate update;
  private final FileWriter writer;
  private final @Nullable TableVersion base;

  private final List<FileSegment> kept = new ArrayList<>();
  private final List<FileSegment> added = new ArrayList<>();
  private final List<TableFile> removed = new ArrayList<>();
  private final List<TableDraft.Rewritten> rewrites = new ArrayList<>();
  private final Map<TableFile, TableFile> thinned = new LinkedHashMap<>();

  /** The segments whose remaining rows go into new files. */
  private final List<Segment> unwritten = new ArrayList<>();

  TableCommit(
      Locations locations, ReadScopes scopes, TableDraft draft, @Nullable TableVersion latest) {
    this.locations = locations;
    this.scopes = scopes;
    this.draft = draft;
    this.table = draft.table();
    this.base =
        draft.successor() != null
            ? draft.successor()
            : draft.base() != null ? draft.base() : latest;
    this.contents = draft.contents(latest);
    this.update = new HistoryUpdate(locations, table, base == null ? null : base.history());
    this.writer = update.writer(table, scopes.engine());
  }

  /** Writes the rows. The rest, which it returns, needs no engine and may run on any thread. */
  Supplier<Outcome> writeRows() {
    Long restored = draft.shape().restored();
    if (restored != null) {
      update.restore(restored);
    } else if (draft.shape().start() != null && base != null) {
      base.files().forEach(file -> removed.add(file.file()));
    }
    if (draft.successor() instanceof TableVersion successor && draft.shape().start() == null) {
      sortSucceeded(successor);
    } else {
      contents
          .committed()
          .forEach(file -> sortCommitted(file, contents.removed().positions(file.number())));
    }
    contents.added().forEach(this::sortAdded);
    added.addAll(writeFiles(contents.only(unwritten)));
    List<FileSegment> files = new ArrayList<>(kept);
    files.addAll(added);
    if (draft.rewritten() instanceof TableDraft.Rewritten rewritten) {
      replace(files, rewritten);
    }
    // A restore must leave the table at exactly the snapshot that was asked for.
    if (!added.isEmpty()) {
      compact(files);
    }
    return () -> writeMetadata(files);
  }

  private Outcome writeMetadata(List<FileSegment> files) {
    update.apply(filesOf(added), removed, thinned);
    rewrites.forEach(each -> update.compact(filesOf(each.before()), filesOf(each.after())));
    if (base != null && update.isEmpty() && rewrites.isEmpty()) {
      return new Outcome(base, base, null);
    }
    HistoryUpdate.Written written = update.write();
    return new Outcome(base, new TableVersion(locations, table.id(), written, files), written);
  }

  /**
   * The draft still has all its changes, so the files that some of them have become are dropped.
   */
  private void sortSucceeded(TableVersion successor) {
    Map<String, FileSegment> present = new LinkedHashMap<>();
    successor.files().forEach(file -> present.put(file.file().location(), file));
    for (FileSegment file : contents.committed()) {
      if (present.remove(file.file().location()) instanceof FileSegment now) {
        BitSet newlyDeleted = (BitSet) contents.removed().positions(file.number()).clone();
        if (!newlyDeleted.isEmpty()) {
          newlyDeleted.andNot(now.deleted(scopes.engine()));
        }
        sortCommitted(now.renumbered(file.number()), newlyDeleted);
      } else {
        unwritten.add(file);
      }
    }
    present.values().forEach(file -> removed.add(file.file()));
  }

  private void sortCommitted(FileSegment file, BitSet newlyDeleted) {
    if (newlyDeleted.isEmpty()) {
      kept.add(file);
      return;
    }
    BitSet deleted = (BitSet) file.deleted(scopes.engine()).clone();
    deleted.or(newlyDeleted);
    long left = file.rowCount() - deleted.cardinality();
    if (left <= MOST_REWRITTEN_ROWS || left < (1 - MOST_DELETED_SHARE) * file.rowCount()) {
      removed.add(file.file());
      if (left > 0) {
        unwritten.add(file);
      }
    } else {
      boolean gathers =
          file.file().deleteFileCount() >= MOST_DELETE_FILES
              || deleted.cardinality() <= MOST_REWRITTEN_ROWS;
      TableFile thinner =
          gathers
              ? thin(file.file().withoutOwnDeletes(), deleted)
              : thin(file.file(), newlyDeleted);
      thinned.put(file.file(), thinner);
      kept.add(file.as(thinner, deleted));
    }
  }

  private TableFile thin(TableFile file, BitSet deleted) {
    long[] positions = deleted.stream().asLongStream().toArray();
    TableFunction ascending =
        new TableFunction(
            "positions", _ -> _ -> Removals.asRows(positions, positions.length), _ -> null);
    return writer.thin(
        file,
        new Plan.TableCall(ascending, List.of(), List.of(FilePlans.idColumn())),
        Objects.requireNonNull(base).history());
  }

  private void sortAdded(Segment segment) {
    if (segment instanceof FileSegment file
        && contents.removed().positions(file.number()).isEmpty()) {
      writer
          .adopt(file.file())
          .ifPresentOrElse(
              adopted -> added.add(file.as(adopted, new BitSet())), () -> unwritten.add(file));
    } else if (!(segment instanceof RowBuffer buffer && buffer.liveCount() == 0)) {
      unwritten.add(segment);
    }
  }

  private List<FileSegment> writeFiles(TableContents rows) {
    if (rows.rowCount() == 0) {
      return List.of();
    }
    ResidentTable resident =
        table.partitioning().isEmpty() && rows.isResident()
            ? rows.resident(Long.MAX_VALUE, scopes)
            : null;
    return resident == null
        ? TableVersion.segments(writer.write(rows.read(scopes)))
        : writeListed(resident.list().stream().map(StoredRow::values).toList());
  }

  /**
   * The new file keeps the rows at hand, so that a loop's next look-up need not read them back. A
   * row's place in the list is then its id, so the file must have the list's order.
   */
  private List<FileSegment> writeListed(List<@Nullable Object[]> rows) {
    if (rows.isEmpty()) {
      return List.of();
    }
    Mirror copy = new Mirror(table.columns().stream().map(TableColumn::type).toList());
    try (var _ = scopes.begin()) {
      List<FileSegment> files =
          TableVersion.segments(writer.write(Plans.union(copy.plans(rows, null, scopes))));
      if (files.size() == 1) {
        scopes.budget().keep(files.getFirst().cache(), new ResidentRows(table.columns(), rows));
      }
      return files;
    } finally {
      copy.truncate(0);
    }
  }

  private void compact(List<FileSegment> files) {
    List<FileSegment> before = new ArrayList<>();
    List<FileSegment> after = new ArrayList<>();
    for (List<FileSegment> group : Compaction.groups(files)) {
      before.addAll(group);
      after.addAll(writeFiles(TableContents.of(table, TableVersion.numberedInOrder(group))));
    }
    if (!before.isEmpty()) {
      replace(files, new TableDraft.Rewritten(before, after));
    }
  }

  private void replace(List<FileSegment> files, TableDraft.Rewritten rewritten) {
    rewrites.add(rewritten);
    Set<TableFile> gone = new HashSet<>(filesOf(rewritten.before()));
    files.removeIf(file -> gone.contains(file.file()));
    files.addAll(rewritten.after());
  }

  static List<TableFile> filesOf(List<FileSegment> segments) {
    return segments.stream().map(FileSegment::file).toList();
  }
}
