package io.tarn.tables;

import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.NameLocks;
import io.tarn.tables.iceberg.TableFile;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection's view of the warehouse. Changes accumulate until {@link #commit} or {@link
 * #rollback}, after which the same object serves the next transaction. One thread uses it at a
 * time, except for {@link #cancel}.
 *
 * <p>Rows have a value for each of the table's columns, in order and of exactly their types. No
 * constraint is checked here. Whatever changes a table locks it first, waiting without limit,
 * unless the caller has locked it already.
 */
public interface Transaction extends AutoCloseable {
  /** The time-out that never ends. */
  long FOREVER = -1;

  /**
   * The committed objects, this transaction's changes, and the connection's temporary and variable
   * tables. It is always the same instance.
   */
  Catalog catalog();

  /** Changes whenever {@link #catalog} may answer differently. */
  long catalogVersion();

  CommittedTables committed();

  NameLocks nameLocks();

  long newObjectId();

  /** An id for a temporary or variable table or its constraints: negative, and never stored. */
  long newTemporaryId();

  /** An id that no column of the table has ever had. Each call gives another. */
  int newColumnId(Table table);

  /**
   * Creates an object, or replaces the one with its id. A table keeps its rows, matched by column
   * id, with NULL in new columns. A column can keep its id through a change of type only from text
   * to text or from binary to binary; otherwise give it a new id and {@link #rewrite} the table.
   */
  void put(CatalogObject object);

  /** Drops one object; the caller drops its children and triggers. */
  void drop(CatalogObject object);

  /** Frees the temporary and variable tables of a scope. No rollback brings them back. */
  void discardScope(long parent);

  /** Takes a snapshot of what is committed. Bind inside it, so that names and rows agree. */
  StatementScope beginStatement();

  /** Takes what must be done when the latest scope that is now open closes. */
  Consumer<Runnable> atStatementEnd();

  /**
   * Returns a closed plan with the scan's columns, which lasts as long as the latest scope that is
   * still open. Later writes do not show in it. Its {@code asOf} must be a constant.
   *
   * @param wanted tells which files to read; it is asked only if there is a choice
   */
  Plan read(Plan.Scan scan, Supplier<Predicate<TableFile>> wanted);

  default Plan read(Plan.Scan scan) {
    return read(scan, () -> _ -> true);
  }

  /**
   * The table's rows as Java values, until it next changes. It returns null when the engine should
   * read them: if there are more than so many, until it has been asked often enough to pay for
   * loading them, and always if they would take too much memory.
   */
  @Nullable ResidentTable resident(Table table, long mostRows);

  /** How many rows a table has at most. */
  long estimateRows(Table table);

  /**
   * A stored table's rows as they are now, in portions: its wanted files, and this transaction's
   * changes.
   */
  Portions portions(Plan.Scan scan, Predicate<TableFile> wanted);

  /** The id of the snapshot whose rows a read of a table gives; null if there is none. */
  @Nullable Long snapshotOf(Table table);

  /** Whether a stored table has rows added or removed that are not yet committed. */
  boolean changesRowsOf(Table table);

  /**
   * Locks a table until the transaction ends, then renews the snapshot. Call it before reading the
   * rows that will be removed.
   *
   * @param appendOnly whether rows will only be added, which others may then do too if the table
   *     has no keys
   */
  void lockForWrite(Table table, boolean appendOnly, long timeoutMillis);

  /** Locks as {@link #lockForWrite} does, unless that means waiting. */
  boolean tryLockForWrite(Table table, boolean appendOnly);

  /** Keeps others from removing a table's rows. Returns false if the time ran out. */
  boolean lockForReference(Table table, long timeoutMillis);

  /** Adds the rows of a closed plan, evaluating it once. */
  RowBatch insert(Table table, Plan rows);

  /** Adds rows to the row buffer, which keeps the arrays. */
  void insert(Table table, List<@Nullable Object[]> rows);

  /** Removes rows, given by a closed plan of one column of row ids, and returns how many. */
  long remove(Table table, Plan rowIds);

  /** Keeps inserts from renumbering any rows, until the scope is closed. */
  StatementScope keepRowIds();

  /** Returns false if the row was removed already. */
  boolean remove(Table table, long rowId);

  /**
   * Removes all rows. An identity column counts on, unless it is {@linkplain #restart restarted}.
   */
  void truncate(Table table);

  /** Replaces a table's definition and all its rows. The closed plan may read the old rows. */
  void rewrite(Table definition, Plan rows);

  /** Brings back the rows of a past state, which is given as for a {@link Plan.Scan}. */
  void restore(Table table, Expr.Constant asOf);

  /**
   * Takes values from a sequence or a table's identity column, and returns the first; the rest
   * follow by the counter's step. Take a cycling sequence's values one at a time.
   */
  long reserve(CatalogObject counter, long count);

  /** The last value that a counter gave, if it has given one since it started. */
  @Nullable Long currentValue(CatalogObject counter);

  /** The last value that a counter gave, or else its next. */
  long standing(CatalogObject counter);

  /** Makes {@code next} the next value. Unlike taking values, this rolls back. */
  void restart(CatalogObject counter, long next);

  /** Makes a value the last that a counter gave, or else its next. This never rolls back. */
  void moveCounter(CatalogObject counter, long value, boolean isGiven);

  /** Makes a counter go on from a value that was inserted explicitly, if that lies ahead. */
  void advancePast(CatalogObject counter, long value);

  /** What other holders of many rows, such as cursors, must keep to as well. */
  MemoryBudget budget();

  /** The warehouse's journal with this transaction's changes, which are written by its commit. */
  Journal journal();

  /** Runs an action once the commit is durable, before the locks are released. */
  void afterCommit(Runnable action);

  /** Runs an action if the transaction is rolled back to before this moment. */
  void afterRollback(Runnable action);

  Savepoint savepoint();

  /** Undoes the uncommitted changes since a savepoint, and keeps the locks. */
  void rollbackTo(Savepoint savepoint);

  /** Runs a statement, and undoes all its changes if it throws, even those to table variables. */
  long atomically(LongSupplier statement);

  /** Makes all changes durable and releases the locks. If it fails, all are rolled back. */
  void commit();

  /**
   * Ends the transaction, but keeps its locks and leaves its rows waiting: the next {@link #commit}
   * makes them durable too. A savepoint cannot undo them, but {@link #rollback} loses them. It
   * returns false, and does nothing, unless the lasting changes are a modest number of rows.
   */
  boolean commitLater();

  boolean hasWaitingRows();

  /**
   * Makes the waiting rows durable, and releases the locks that only they needed. Later changes
   * stay uncommitted. If it fails, all are rolled back.
   */
  void commitWaitingRows();

  void rollback();

  /** Whether there are changes or locks, which a commit or rollback must settle. */
  boolean hasChanges();

  /** Whether another connection waits for a lock that this one holds. It costs one read. */
  boolean isWanted();

  /** Notices what other programs have committed to the tables. */
  void refresh();

  /** Ends a wait for a lock, with CANCELLED. Any thread may call this. */
  void cancel();

  /**
   * The transaction that may run while this one waits for it, and that sees none of its changes. It
   * is always the same instance, and is closed with this one.
   */
  Transaction branch();

  /** Rolls back, and frees the temporary tables. */
  @Override
  void close();
}
