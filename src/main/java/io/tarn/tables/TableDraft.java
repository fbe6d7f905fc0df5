package io.tarn.tables;

import io.tarn.engine.EngineConnection;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Relation;
import io.tarn.ir.result.Rows;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.tables.iceberg.FileWriter;
import io.tarn.tables.iceberg.Locations;
import io.tarn.tables.iceberg.StoredColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One transaction's changes to a table. A temporary table is a draft that is never committed. */
final class TableDraft {
  /** Committed files are numbered from zero, and a draft's segments from here. */
  private static final int FIRST_NUMBER = 1 << 30;

  /** Each segment costs every query a little, so small ones are folded when there are this many. */
  private static final int FOLD_COUNT = 8;

  private static final long MOST_FOLDED_ROWS = 1 << 18;
  private static final int LEAST_FOLDED_REMOVALS = 256;

  /**
   * The parts that are replaced rather than grown.
   *
   * @param start the files that a truncation or restore put in the place of the committed ones
   * @param restored the id of the snapshot whose files those are
   */
  record Shape(
      Table table,
      @Nullable List<FileSegment> start,
      @Nullable Long restored,
      List<Segment> added,
      Removals removed) {
    Shape with(Table newTable, List<Segment> newAdded) {
      return new Shape(newTable, start, restored, List.copyOf(newAdded), removed);
    }
  }

  private final ReadScopes scopes;
  private final UndoLog undo;

  /** What holds relations, and may have dropped out of the shape since it was made. */
  private final List<RowBuffer> buffers = new ArrayList<>();

  private final List<Removals> fileRemovals = new ArrayList<>();
  private Shape shape;
  private @Nullable Rewritten rewritten;
  private @Nullable TableVersion base;
  private @Nullable TableVersion successor;
  private boolean isMarked;
  private boolean isPartlyCommitted;
  private int nextNumber = FIRST_NUMBER;
  private int lastColumnId;
  private boolean isDiscarded;
  private @Nullable RowBuffer lastAppended;
  private UndoLog.Undo undoAppend = _ -> {};

  TableDraft(Table table, ReadScopes scopes, UndoLog undo) {
    this.scopes = scopes;
    this.undo = undo;
    this.shape = new Shape(table, null, null, List.of(), newRemovals());
  }

  Table table() {
    return shape.table();
  }

  Shape shape() {
    return shape;
  }

  /** The version that the changes rest on; null while they fit on any, as appends do. */
  @Nullable TableVersion base() {
    return base;
  }

  void restOn(@Nullable TableVersion version) {
    if (base == null) {
      base = version;
    }
  }

  TableContents contents(@Nullable TableVersion latest) {
    TableVersion version = base != null ? base : latest;
    List<FileSegment> files =
        shape.start() != null ? shape.start() : version == null ? List.of() : version.files();
    return new TableContents(shape.table(), files, shape.added(), shape.removed());
  }

  DraftMark mark() {
    isMarked = true;
    return DraftMark.of(shape);
  }

  /**
   * Goes on after the changes up to a mark have been committed. A draft that rests on a version
   * keeps them, since its row ids refer to them. One that does not now finds them in the latest.
   */
  void noteCommitted(DraftMark mark, TableVersion version) {
    isMarked = false;
    isPartlyCommitted = true;
    if (base == null) {
      mark.removeRows();
    } else {
      successor = version;
    }
  }

  boolean isPartlyCommitted() {
    return isPartlyCommitted;
  }

  /** The version that has replaced the base, and holds some of the draft's changes. */
  @Nullable TableVersion successor() {
    return successor;
  }

  /** Committed files, and new ones that hold the rows that they have left. */
  record Rewritten(List<FileSegment> before, List<FileSegment> after) {}

  /** Makes this the transaction's only change. */
  void rewrite(Rewritten files) {
    undo.add(() -> rewritten = null);
    rewritten = files;
  }

  @Nullable Rewritten rewritten() {
    return rewritten;
  }

  boolean changesRows() {
    return rewritten != null
        || shape.start() != null
        || !shape.added().isEmpty()
        || shape.removed().size() > 0;
  }

  private void reshape(Shape next) {
    Shape before = shape;
    undo.add(() -> shape = before);
    shape = next;
  }

  private Removals newRemovals() {
    Removals removals = new Removals();
    fileRemovals.add(removals);
    return removals;
  }

  /** The highest id that a column has had in this draft. */
  int lastColumnId() {
    return lastColumnId;
  }

  void redefine(Table table) {
    for (TableColumn column : table.columns()) {
      lastColumnId = Math.max(lastColumnId, column.id());
      for (TableColumn before : shape.table().columns()) {
        if (before.id() == column.id()
            && !StoredColumn.isSameInFiles(before.type(), column.type())) {
          throw new IllegalArgumentException(
              "the new type of " + column.name() + " needs a new id");
        }
      }
    }

    reshape(shape.with(table, shape.added()));
  }

  /** Becomes another table, with no rows. */
  void startAs(Table table) {
    reshape(new Shape(table, null, null, List.of(), newRemovals()));
  }

  /** Starts over from some files, which are those of a past snapshot or none. */
  void startOver(List<FileSegment> files, @Nullable Long snapshotId) {
    reshape(new Shape(shape.table(), files, snapshotId, List.of(), newRemovals()));
  }

  void append(@Nullable Object[] row) {
    RowBuffer buffer = openBuffer();
    if (buffer != lastAppended) {
      lastAppended = buffer;
      undoAppend = size -> undoAppend(buffer, size);
    }
    undo.add(undoAppend, (int) buffer.rowCount());
    if (!buffer.append(row)) {
      buffer.seal(scopes.engine());
    }
  }

  private void undoAppend(RowBuffer buffer, int size) {
    if (!isDiscarded) {
      buffer.truncate(size, scopes);
    }
  }

  private RowBuffer openBuffer() {
    List<Segment> added = shape.added();
    List<TableColumn> columns = shape.table().columns();
    if (!added.isEmpty() && added.getLast() instanceof RowBuffer last && last.takes(columns)) {
      return isMostlyRemoved(last) && scopes.mayRenumberRows() ? sift(last) : last;
    }
    fold();
    RowBuffer buffer = own(new RowBuffer(nextNumber++, columns, scopes.budget()));
    replaceFrom(shape.added().size(), List.of(buffer));
    return buffer;
  }

  private static boolean isMostlyRemoved(RowBuffer buffer) {
    return buffer.removals().size() >= Math.max(LEAST_FOLDED_REMOVALS, buffer.liveCount());
  }

  /** Replaces the open buffer by one that has only its remaining rows. */
  private RowBuffer sift(RowBuffer last) {
    RowBuffer sifted = own(new RowBuffer(nextNumber++, shape.table().columns(), scopes.budget()));
    for (StoredRow row :
        Objects.requireNonNull(only(List.of(last)).resident(Long.MAX_VALUE, scopes)).list()) {
      sifted.append(row.values());
    }
    replaceFrom(shape.added().size() - 1, List.of(sifted));
    return sifted;
  }

  private RowBuffer own(RowBuffer buffer) {
    buffers.add(buffer);
    return buffer;
  }

  RowBatch insert(Plan rows, Locations locations) {
    Table table = shape.table();
    EngineConnection engine = scopes.statementEngine();
    fold();
    return switch (InsertRoute.of(rows, table)) {
      case BUFFER -> appendAll(rows);
      case RELATION -> {
        Relation held = engine.hold(rows);
        yield add(
            List.of(own(RowBuffer.sealed(nextNumber++, table.columns(), held, scopes.budget()))));
      }
      case FILES ->
          add(
              FileWriter.unpartitioned(locations, table, engine).write(rows).stream()
                  .<Segment>map(file -> new FileSegment(nextNumber++, file))
                  .toList());
    };
  }

  private RowBatch appendAll(Plan plan) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    try (Rows found = scopes.statementEngine().query(plan)) {
      while (found.next()) {
        rows.add(found.row(plan.columns().size()));
      }
    }
    rows.forEach(this::append);
    return new RowBatch.Listed(rows);
  }

  private RowBatch add(List<Segment> segments) {
    List<Segment> filled = segments.stream().filter(segment -> segment.rowCount() > 0).toList();
    if (!filled.isEmpty()) {
      replaceFrom(shape.added().size(), filled);
    }
    TableContents added = only(filled);
    return new RowBatch.Planned(added.rowCount(), added.read(scopes));
  }

  private TableContents only(List<? extends Segment> segments) {
    return new TableContents(shape.table(), List.of(), List.copyOf(segments), shape.removed());
  }

  private void replaceFrom(int index, List<? extends Segment> segments) {
    List<Segment> added = new ArrayList<>(shape.added().subList(0, index));
    added.addAll(segments);
    reshape(shape.with(shape.table(), added));
  }

  /** Drops the buffers that have lost all rows, and makes one segment of a run of small ones. */
  private void fold() {
    // Marked rows that may have to be removed must not mix with later ones.
    if (!scopes.mayRenumberRows() || (isMarked && base == null)) {
      return;
    }
    List<Segment> added =
        shape.added().stream()
            .filter(segment -> !(segment instanceof RowBuffer buffer && buffer.liveCount() == 0))
            .toList();
    if (added.size() < shape.added().size()) {
      replaceFrom(0, added);
    }
    int from = added.size();
    long rows = 0;
    while (from > 0 && isFoldedWith(added.get(from - 1), rows)) {
      rows += added.get(--from).rowCount();
    }
    if (added.size() - from >= FOLD_COUNT) {
      try (var _ = scopes.begin()) {
        Relation folded =
            scopes.engine().hold(only(added.subList(from, added.size())).read(scopes));
        replaceFrom(
            from,
            List.of(
                own(
                    RowBuffer.sealed(
                        nextNumber++, shape.table().columns(), folded, scopes.budget()))));
      }
    }
  }

  /**
   * A segment joins a run that is at least half its size, so each row is copied only a few times.
   */
  private static boolean isFoldedWith(Segment segment, long laterRows) {
    long rows = segment.rowCount();
    return rows <= MOST_FOLDED_ROWS && (laterRows == 0 || rows <= Math.max(4096, 2 * laterRows));
  }

  /** Returns false if the row was removed already. */
  boolean remove(long rowId) {
    int number = Segment.numberOf(rowId);
    List<Segment> added = shape.added();
    for (int i = added.size() - 1; i >= 0; i--) {
      if (added.get(i) instanceof RowBuffer buffer && buffer.number() == number) {
        undo.add(buffer.undoRemoval(), buffer.removals().size());
        return buffer.removals().add(rowId);
      }
    }
    undo.add(shape.removed(), shape.removed().size());
    return shape.removed().add(rowId);
  }

  /** Frees what only a rollback could have needed. */
  void settle() {
    if (buffers.size() > shape.added().size() || fileRemovals.size() > 1) {
      List<RowBuffer> dropped = new ArrayList<>(buffers);
      dropped.removeAll(shape.added());
      dropped.forEach(RowBuffer::release);
      buffers.retainAll(shape.added());
      fileRemovals.retainAll(List.of(shape.removed()));
    }
  }

  boolean isDiscarded() {
    return isDiscarded;
  }

  void discard() {
    isDiscarded = true;
    buffers.forEach(RowBuffer::release);
    fileRemovals.forEach(Removals::release);
    buffers.clear();
  }
}
