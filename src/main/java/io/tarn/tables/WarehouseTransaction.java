package io.tarn.tables;

import io.tarn.catalog.DraftCatalog;
import io.tarn.catalog.IcebergName;
import io.tarn.catalog.ObjectChanges;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.TableError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Rows;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.session.NameLocks;
import io.tarn.lake.remote.Requests;
import io.tarn.tables.iceberg.HistoryUpdate;
import io.tarn.tables.iceberg.StoredColumn;
import io.tarn.tables.iceberg.TableFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A transaction as drafts over the latest edition, with a log that undoes them. */
final class WarehouseTransaction implements Transaction {

  private final Warehouse warehouse;
  private final ReadScopes scopes;
  private final Claims claims;
  private final CommittedTables committed;
  private final DraftCatalog catalog;
  private final UndoLog undo = new UndoLog();
  private final UndoLog variableUndo = new UndoLog();
  private final Drafts drafts;
  private final WaitingRows waiting;
  private final Counters counters;
  private final PendingJournal journal;
  private final List<Runnable> afterCommit = new ArrayList<>();
  private final Map<Long, Integer> lastColumnIds = new HashMap<>();
  private int openStatements;
  private @Nullable Transaction branch;

  /** The last write, since a loop makes the same one again and again. */
  private @Nullable TableDraft lastDraft;

  private LockMode lastMode = LockMode.REFER;

  WarehouseTransaction(Warehouse warehouse, ReadScopes scopes, Locks.Owner owner) {
    this.warehouse = warehouse;
    this.scopes = scopes;
    this.claims = new Claims(warehouse, owner);
    this.committed = new CommittedTables(claims, scopes);
    this.catalog = claims.catalog();
    this.drafts = new Drafts(scopes, undo, variableUndo);
    this.waiting = new WaitingRows(warehouse, scopes, claims, drafts);
    this.counters = new Counters(warehouse, undo);
    this.journal = new PendingJournal(warehouse.journal(), undo);
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public CommittedTables committed() {
    return committed;
  }

  @Override
  public NameLocks nameLocks() {
    return new OwnedNames(claims.owner());
  }

  @Override
  public long catalogVersion() {
    return catalog.version();
  }

  @Override
  public long newObjectId() {
    return warehouse.newObjectId();
  }

  @Override
  public long newTemporaryId() {
    return warehouse.newTemporaryId();
  }

  @Override
  public int newColumnId(Table table) {
    int highest = table.columns().stream().mapToInt(TableColumn::id).max().orElse(0);
    TableVersion version = claims.edition().tables().get(table.id());
    if (version != null) {
      highest = Math.max(highest, version.history().lastColumnId());
    }
    TableDraft draft = drafts.find(table);
    if (draft != null) {
      highest = Math.max(highest, draft.lastColumnId());
    }
    return lastColumnIds.merge(table.id(), highest + 1, (given, next) -> Math.max(given + 1, next));
  }

  @Override
  public void put(CatalogObject object) {
    if (object instanceof Table table && table.kind() == Table.Kind.STORED) {
      StoredColumn.check(table);
    } else if (object instanceof Schema && object.name().equalsIgnoreCase(IcebergName.SCRATCH)) {
      throw GeneralError.UNSUPPORTED.error(
          "a schema named " + IcebergName.SCRATCH + ", which is where other engines work");
    }
    if (!DraftCatalog.isTemporary(object)) {
      claims.lockToPut(object);
    } else if (catalog.byId(object.id()) == null) {
      counters.renew(object.id());
    }
    TableDraft draft = null;
    if (object instanceof Table table) {
      boolean exists = catalog.byId(table.id()) != null;
      if (!exists && table.kind() == Table.Kind.STORED) {
        warehouse.locations().place(table, catalog);
      }
      draft = exists ? draftFor(table, LockMode.EXCLUSIVE) : drafts.create(table);
      if (draft.base() instanceof TableVersion base) {
        base.history().checkCanBecome(table);
      }
      draft.redefine(table);
    }
    logCatalogChange(object, draft, catalog.put(object));
  }

  @Override
  public void drop(CatalogObject object) {
    if (!DraftCatalog.isTemporary(object)) {
      claims.lockToDrop(object);
    }
    TableDraft draft =
        object instanceof Table table && table.kind() != Table.Kind.STORED
            ? drafts.open(table)
            : null;
    logCatalogChange(object, draft, catalog.drop(object));
  }

  private void logCatalogChange(
      CatalogObject object, @Nullable TableDraft draft, Runnable undoing) {
    lastDraft = null;
    drafts
        .undoFor(object)
        .add(() -> {
          lastDraft = null;
          if (draft == null || !draft.isDiscarded()) {
            undoing.run();
          }
        });
    if (draft != null) {
      finishWrite(draft);
    }
  }

  @Override
  public void discardScope(long parent) {
    for (Table table : drafts.discardScope(parent)) {
      lastDraft = null;
      catalog.drop(table);
      counters.forget(table.id());
    }
    for (CatalogObject other : catalog.children(parent, Namespace.OBJECT)) {
      catalog.drop(other);
      counters.forget(other.id());
    }
  }

  @Override
  public StatementScope beginStatement() {
    claims.renew();
    return scopes.begin();
  }

  @Override
  public Consumer<Runnable> atStatementEnd() {
    return scopes.current()::atEnd;
  }

  @Override
  public Plan read(Plan.Scan scan, Supplier<Predicate<TableFile>> wanted) {
    scopes.pinFiles(claims.edition().publishedMillis());
    TableContents contents =
        scan.asOf() instanceof Expr.Constant asOf
            ? TableContents.of(
                scan.table(),
                committed.filesOf(scan.table(), committed.snapshot(scan.table(), asOf)))
            : contents(scan.table());
    TableContents pruned = contents.pruned(wanted);
    if (scan.asOf() == null && pruned.hasDeleteFiles()) {
      warehouse.compactor().noteRead(scan.table().id());
    }
    return pruned.read(scan, scopes);
  }

  @SuppressWarnings("ReferenceEquality")
  private TableContents contents(Table table) {
    TableDraft draft = lastDraft;
    if (draft != null && draft.table() == table) {
      return draft.contents(
          draft.base() != null ? null : claims.edition().tables().get(table.id()));
    }
    if (!(catalog.byId(table.id()) instanceof Table current)) {
      throw NameError.UNKNOWN_OBJECT.error(table.name());
    }
    if (!ResidentRows.areAlike(current.columns(), table.columns())) {
      throw TableError.DEFINITION_CHANGED.error(table.name());
    }
    drafts.follow(current);
    draft = drafts.find(table);
    return draft == null
        ? TableContents.of(current, committed.version(table).files())
        : draft.contents(claims.edition().tables().get(table.id()));
  }

  @Override
  public Portions portions(Plan.Scan scan, Predicate<TableFile> wanted) {
    scopes.pinFiles(claims.edition().publishedMillis());
    return contents(scan.table()).portions(scan, wanted, scopes);
  }

  @Override
  public @Nullable Long snapshotOf(Table table) {
    TableVersion version = claims.edition().tables().get(table.id());
    boolean isApart =
        drafts.find(table) instanceof TableDraft draft
            && (draft.changesRows() || draft.base() != null);
    return version == null || isApart ? null : version.history().currentSnapshot();
  }

  @Override
  public boolean changesRowsOf(Table table) {
    return table.kind() == Table.Kind.STORED
        && drafts.find(table) instanceof TableDraft draft
        && draft.changesRows();
  }

  @Override
  public @Nullable ResidentTable resident(Table table, long mostRows) {
    return table.isPartitioned() ? null : contents(table).resident(mostRows, scopes);
  }

  @Override
  public long estimateRows(Table table) {
    return contents(table).rowCount();
  }

  @Override
  public void lockForWrite(Table table, boolean appendOnly, long timeoutMillis) {
    if (lock(table, modeFor(table, appendOnly), timeoutMillis) == null) {
      throw TableError.LOCK_TIMEOUT.error().withState(56);
    }
  }

  @Override
  public boolean tryLockForWrite(Table table, boolean appendOnly) {
    return lock(table, modeFor(table, appendOnly), 0) != null;
  }

  @Override
  public boolean lockForReference(Table table, long timeoutMillis) {
    return table.kind() != Table.Kind.STORED
        || claims.lockTable(table, LockMode.REFER, timeoutMillis);
  }

  private static LockMode modeFor(Table table, boolean appendOnly) {
    if (!appendOnly) {
      return LockMode.EXCLUSIVE;
    }
    for (Constraint constraint : table.constraints()) {
      if (constraint instanceof Constraint.Index index && index.enforces()) {
        return LockMode.KEYED_APPEND;
      }
    }
    return LockMode.APPEND;
  }

  @SuppressWarnings("ReferenceEquality")
  private @Nullable TableDraft lock(Table table, LockMode mode, long timeoutMillis) {
    TableDraft draft = lastDraft;
    if (draft != null && draft.table() == table && mode.isCoveredBy(lastMode.bit())) {
      return draft;
    }
    if (table.kind() == Table.Kind.STORED && !claims.lockTable(table, mode, timeoutMillis)) {
      return null;
    }
    if (!(catalog.byId(table.id()) instanceof Table current)) {
      throw NameError.UNKNOWN_OBJECT.error(table.name());
    }
    drafts.follow(current);
    if (drafts.find(current) == null
        && claims.edition().tables().get(table.id()) instanceof TableVersion version) {
      version.checkWritable();
    }
    draft = drafts.open(current);
    if (mode != LockMode.APPEND) {
      draft.restOn(claims.edition().tables().get(table.id()));
    }
    lastDraft = draft;
    lastMode = mode;
    return draft;
  }

  private TableDraft draftFor(Table table, LockMode mode) {
    return Objects.requireNonNull(lock(table, mode, FOREVER));
  }

  private TableDraft draftToAppend(Table table) {
    TableDraft draft = draftFor(table, modeFor(table, true));
    if (!ResidentRows.areAlike(draft.table().columns(), table.columns())) {
      throw TableError.DEFINITION_CHANGED.error(table.name());
    }
    return draft;
  }

  /** Outside {@link #atomically}, a change to a table variable is final at once. */
  private void finishWrite(TableDraft draft) {
    if (draft.table().kind() == Table.Kind.VARIABLE && openStatements == 0) {
      variableUndo.forgetAll();
      draft.settle();
    }
  }

  @Override
  public RowBatch insert(Table table, Plan rows) {
    TableDraft draft = draftToAppend(table);
    RowBatch added = draft.insert(rows, warehouse.locations());
    finishWrite(draft);
    return added;
  }

  @Override
  public void insert(Table table, List<@Nullable Object[]> rows) {
    TableDraft draft = draftToAppend(table);
    for (int i = 0; i < rows.size(); i++) {
      draft.append(rows.get(i));
    }
    finishWrite(draft);
  }

  @Override
  public long remove(Table table, Plan rowIds) {
    TableDraft draft = draftFor(table, LockMode.EXCLUSIVE);
    long count = 0;
    try (Rows rows = scopes.statementEngine().query(rowIds)) {
      while (rows.next()) {
        count += draft.remove((Long) Objects.requireNonNull(rows.get(0))) ? 1 : 0;
      }
    }
    finishWrite(draft);
    return count;
  }

  @Override
  public boolean remove(Table table, long rowId) {
    TableDraft draft = draftFor(table, LockMode.EXCLUSIVE);
    boolean isNew = draft.remove(rowId);
    finishWrite(draft);
    return isNew;
  }

  @Override
  public void truncate(Table table) {
    TableDraft draft = draftFor(table, LockMode.EXCLUSIVE);
    draft.startOver(List.of(), null);
    finishWrite(draft);
  }

  @Override
  public void rewrite(Table definition, Plan rows) {
    truncate(definition);
    put(definition);
    insert(definition, rows);
  }

  @Override
  public void restore(Table table, Expr.Constant asOf) {
    TableDraft draft = draftFor(table, LockMode.EXCLUSIVE);
    long snapshotId = committed.snapshot(table, asOf);
    for (TableColumn column : table.columns()) {
      if (!committed.version(table).history().hadColumn(snapshotId, column.id())) {
        throw TableError.RESTORE_ACROSS_CHANGE.error(
            table.name(), String.valueOf(asOf.value()), column.name());
      }
    }
    draft.startOver(committed.filesOf(table, snapshotId), snapshotId);
  }

  /**
   * Rewrites a table's files without their deleted rows, and commits. It locks the table only to
   * commit, and returns false if the files are too large, or a writer has come between.
   */
  boolean compact(Table table, long mostBytes) {
    TableVersion version = committed.version(table);
    List<FileSegment> before = Compaction.thinned(version.files(), mostBytes);
    if (before == null || before.isEmpty()) {
      return before != null;
    }
    version.checkWritable();
    try (var _ = scopes.begin();
        var _ = warehouse.beginWriting()) {
      List<TableFile> after =
          new HistoryUpdate(warehouse.locations(), table, version.history())
              .writer(table, scopes.engine())
              .write(TableContents.of(table, before).read(scopes));
      warehouse.collector().noteLitter(table.id());
      TableDraft draft = lock(table, LockMode.EXCLUSIVE, 0);
      if (draft == null
          || !TableCommit.filesOf(committed.version(table).files())
              .containsAll(TableCommit.filesOf(before))) {
        return false;
      }
      draft.rewrite(new TableDraft.Rewritten(before, TableVersion.segments(after)));
      commit();
      return true;
    }
  }

  @Override
  public MemoryBudget budget() {
    return scopes.budget();
  }

  @Override
  public long reserve(CatalogObject counter, long count) {
    return counters.of(counter).reserve(counter, count);
  }

  @Override
  public @Nullable Long currentValue(CatalogObject counter) {
    return counters.of(counter).last();
  }

  @Override
  public void restart(CatalogObject counter, long next) {
    if (!DraftCatalog.isTemporary(counter)) {
      claims.lockObject(counter);
    }
    counters.restart(counter, next);
  }

  @Override
  public long standing(CatalogObject counter) {
    return counters.of(counter).standing(Tally.counterOf(counter));
  }

  @Override
  public void moveCounter(CatalogObject counter, long value, boolean isGiven) {
    counters.of(counter).set(value, isGiven);
  }

  @Override
  public void advancePast(CatalogObject counter, long value) {
    counters.of(counter).advancePast(counter, value);
  }

  @Override
  public Journal journal() {
    return journal;
  }

  @Override
  public void afterCommit(Runnable action) {
    afterCommit.add(action);
    undo.add(afterCommit::removeLast);
  }

  @Override
  public void afterRollback(Runnable action) {
    undo.add(() -> Requests.toTheEnd(action));
  }

  @Override
  public Savepoint savepoint() {
    return new Savepoint(undo.position());
  }

  @Override
  public void rollbackTo(Savepoint savepoint) {
    undo.undoTo(savepoint.changes());
  }

  @Override
  public StatementScope keepRowIds() {
    return scopes.keepRowIds();
  }

  @Override
  public long atomically(LongSupplier statement) {
    long start = undo.position();
    long variableStart = variableUndo.position();
    openStatements++;
    try {
      long result = statement.getAsLong();
      variableUndo.forgetFrom(variableStart);
      return result;
    } catch (RuntimeException | Error e) {
      variableUndo.undoTo(variableStart);
      undo.undoTo(start);
      throw e;
    } finally {
      openStatements--;
      if (lastDraft != null) {
        finishWrite(lastDraft);
      }
    }
  }

  @Override
  public boolean commitLater() {
    boolean waits =
        !catalog.hasChanges()
            && journal.isEmpty()
            && counters.pending().isEmpty()
            && afterCommit.isEmpty()
            && claims.owner().takenNames() == 0
            && waiting.takeAll();
    if (waits) {
      undo.forgetAll();
      lastDraft = null;
    }
    return waits;
  }

  @Override
  public boolean hasWaitingRows() {
    return !waiting.isEmpty();
  }

  @Override
  public void commitWaitingRows() {
    orRollBack(waiting::commit);
  }

  private void orRollBack(Runnable commit) {
    try {
      Requests.toTheEnd(commit);
    } catch (RuntimeException | Error e) {
      rollback();
      throw e;
    }
  }

  @Override
  public void commit() {
    orRollBack(this::publish);
    undo.forgetAll();
    List<Runnable> actions = List.copyOf(afterCommit);
    try {
      actions.forEach(Requests::toTheEnd);
    } finally {
      end();
    }
  }

  private void publish() {
    if (!claims.owner().holdsAny() && journal.isEmpty()) {
      return;
    }
    ObjectChanges changes = catalog.changes();
    NavigableMap<Long, TableDraft> changed = new TreeMap<>();
    for (TableDraft draft : drafts.stored()) {
      long id = draft.table().id();
      if (catalog.byId(id) != null && (draft.changesRows() || catalog.hasChanged(id))) {
        changed.put(id, draft);
      }
    }
    Map<Long, Tally> tallies = counters.pending();
    tallies.keySet().removeIf(id -> catalog.byId(id) == null);
    if (changed.isEmpty() && changes.isEmpty() && tallies.isEmpty() && journal.isEmpty()) {
      return;
    }
    List<Long> dropped = changes.removed().stream().filter(id -> catalog.byId(id) == null).toList();
    dropped.forEach(id -> journal.entries(Journal.prefixOf(id)).keySet().forEach(journal::remove));
    new Commit(warehouse, scopes, changes, changed)
        .run(() -> {
          journal.write();
          tallies.values().forEach(tally -> tally.writeTo(warehouse.storedTallies()));
          dropped.forEach(id -> warehouse.storedTallies().remove(id.toString()));
        });
    tallies.keySet().forEach(warehouse::forgetTally);
    dropped.forEach(warehouse::forgetObject);
  }

  @Override
  public void rollback() {
    try {
      undo.undoTo(0);
    } finally {
      undo.forgetAll();
      end();
    }
  }

  private void end() {
    lastDraft = null;
    waiting.clear();
    afterCommit.clear();
    journal.clear();
    counters.pending().clear();
    lastColumnIds.clear();
    drafts.settle(catalog).forEach(table -> counters.forget(table.id()));
    claims.release();
  }

  @Override
  public boolean hasChanges() {
    return !undo.isEmpty() || claims.owner().holdsAny();
  }

  @Override
  public boolean isWanted() {
    return claims.owner().isWanted();
  }

  @Override
  public void refresh() {
    claims.suspectOutsideChanges();
    claims.renew();
  }

  @Override
  public void cancel() {
    claims.owner().cancel();
  }

  @Override
  public Transaction branch() {
    if (branch == null) {
      branch = new WarehouseTransaction(warehouse, scopes.another(), claims.owner().branch());
    }
    return branch;
  }

  @Override
  public void close() {
    if (branch != null) {
      branch.close();
    }
    rollback();
    claims.owner().close();
    scopes.closeAll();
    drafts.discardAll();
  }
}
