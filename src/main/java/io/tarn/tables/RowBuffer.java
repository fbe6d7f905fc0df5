package io.tarn.tables;

import io.tarn.engine.EngineConnection;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Relation;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rows that only one connection sees. An open buffer is a Java list that takes single rows at once,
 * and the engine gets a copy when a query needs one. A sealed buffer lies in the engine alone.
 */
final class RowBuffer extends Segment {
  /** A buffer takes the budget in steps of this size, and may pass it by one. */
  private static final long RESERVED_AT_ONCE = 1 << 18;

  private final List<TableColumn> columns;
  private final MemoryBudget budget;
  private final Mirror mirror;
  private final Removals removals = new Removals();
  private final UndoLog.Undo undoRemoval = this::restoreRemoved;
  private @Nullable ResidentRows open;
  private int rowCount;
  private long reserved;

  RowBuffer(int number, List<TableColumn> columns, MemoryBudget budget) {
    super(number, new RowCache());
    this.budget = budget;
    this.columns = columns;
    List<Type> types = new ArrayList<>(columns.size());
    for (TableColumn column : columns) {
      types.add(column.type());
    }
    this.mirror = new Mirror(types);
    this.open = new ResidentRows(columns, new ArrayList<>());
  }

  /** Takes over a relation. */
  static RowBuffer sealed(
      int number, List<TableColumn> columns, Relation rows, MemoryBudget budget) {
    RowBuffer buffer = new RowBuffer(number, columns, budget);
    buffer.open = null;
    buffer.mirror.add(rows);
    buffer.rowCount = Math.toIntExact(rows.rowCount());
    return buffer;
  }

  @Override
  long rowCount() {
    return rowCount;
  }

  long liveCount() {
    return rowCount() - removals.size();
  }

  Removals removals() {
    return removals;
  }

  UndoLog.Undo undoRemoval() {
    return undoRemoval;
  }

  boolean takes(List<TableColumn> layout) {
    return open != null && open.isLaidOutAs(layout);
  }

  /** Returns false if the budget is spent, so that the buffer must be sealed. */
  boolean append(@Nullable Object[] row) {
    ResidentRows rows = Objects.requireNonNull(open);
    rows.add(row);
    rowCount++;
    long lacking = rows.byteCount() - reserved;
    if (lacking <= RESERVED_AT_ONCE) {
      return true;
    }
    boolean fits = reserved + lacking <= budget.largestShare() && budget.reserve(lacking);
    reserved += fits ? lacking : 0;
    return fits;
  }

  private void giveBackBudget() {
    if (reserved > 0) {
      budget.release(reserved);
      reserved = 0;
    }
  }

  /** Moves the rows to the engine, which can spill them to disk. */
  void seal(EngineConnection engine) {
    if (open != null) {
      mirror.complete(open.rows(), engine);
      giveBackBudget();
      budget.keep(cache(), open);
      open = null;
    }
  }

  /** All rows as Java values, removed ones included, whatever memory that takes. */
  ResidentRows loaded(ReadScopes scopes) {
    ResidentRows rows = resident(columns);
    return rows != null ? rows : Objects.requireNonNull(load(columns, Long.MAX_VALUE, scopes));
  }

  /** Takes back the rows from this position on. */
  void truncate(int size, ReadScopes scopes) {
    if (size == rowCount) {
      return;
    }
    ResidentRows rows = loaded(scopes);
    cache().clear();
    rows.truncate(size);
    mirror.truncate(size);
    open = rows;

    rowCount = size;
  }

  /** Brings back all but the first so many removed rows. */
  private void restoreRemoved(int kept) {
    for (ResidentRows rows : Arrays.asList(open, cache().get())) {
      for (int i = kept; rows != null && i < removals.size(); i++) {
        rows.relink(positionOf(removals.get(i)));
      }
    }
    removals.backTo(kept);
  }

  @Override
  @Nullable ResidentRows resident(List<TableColumn> layout) {
    return takes(layout) ? open : super.resident(layout);
  }

  @Override
  Plan allRows(List<TableColumn> layout, ReadScopes scopes) {
    return Plans.union(rows(layout, true, scopes));
  }

  /** Plans that together give the rows that are not removed, with their ids if asked. */
  List<Plan> liveRows(List<TableColumn> layout, boolean withIds, ReadScopes scopes) {
    if (liveCount() == 0) {
      return List.of();
    }
    return removals.size() == 0
        ? rows(layout, withIds, scopes)
        : List.of(Plans.without(allRows(layout, scopes), removals.plans(scopes), withIds));
  }

  private List<Plan> rows(List<TableColumn> layout, boolean withIds, ReadScopes scopes) {
    List<Plan> plans =
        mirror.plans(open == null ? null : open.rows(), withIds ? firstId() : null, scopes);
    return ResidentRows.areAlike(columns, layout)
        ? plans
        : plans.stream().map(plan -> rearranged(plan, layout)).toList();
  }

  /** Matches columns by id, with NULL in those that were added since. */
  private Plan rearranged(Plan plan, List<TableColumn> layout) {
    List<Integer> ids = columns.stream().map(TableColumn::id).toList();
    List<Computed> outputs = new ArrayList<>();
    for (TableColumn wanted : layout) {
      int index = ids.indexOf(wanted.id());
      outputs.add(
          new Computed(
              Column.fresh("", wanted.type()),
              index < 0 ? Expr.nullOf(wanted.type()) : plan.columns().get(index)));
    }
    outputs.addAll(Computed.passing(plan.columns().subList(ids.size(), plan.columns().size())));
    return new Plan.Project(plan, outputs);
  }

  void release() {
    giveBackBudget();
    cache().clear();
    mirror.truncate(0);
    removals.release();
  }
}
