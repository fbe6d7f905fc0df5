package io.tarn.runtime.memory;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.SortKey;
import io.tarn.tables.ResidentTable;
import io.tarn.tables.RowKey;
import io.tarn.tables.RowOrder;
import io.tarn.tables.StoredRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads one of Tarn's tables for a query. Each run takes the first way that suits its values: a key
 * that few rows have, a search that finds few, an index in the wanted order, or the whole table.
 */
final class TableSource {
  /** Going through this many rows takes about as long as one call of the engine. */
  static final int MOST_LISTED_ROWS = 4096;

  /** After a search has found too many rows, so many runs do without. */
  private static final int RUNS_WITHOUT_SEARCH = 16;

  private final MemoryQuery query;
  private final Registers registers;
  private final Plan.Scan scan;
  private final RowKey key;
  private final Evaluation[] given;
  private final boolean keyMayFail;
  private final boolean isOrdered;
  private final RowOrder order;
  private final Evaluation first;
  private final Evaluation last;
  private final List<Searches.Search> searches;

  /** Tests all conditions. */
  private final ResidentTable.Visitor ofAnyRow;

  /** Tests those that are no part of the key. */
  private final ResidentTable.Visitor ofKeyedRow;

  private @Nullable ResidentTable table;
  private int runsWithoutSearch;

  TableSource(
      MemoryQuery query,
      Plan.Scan scan,
      boolean locks,
      List<Expr> conditions,
      List<SortKey> sortKeys,
      Step next) {
    this.query = query;
    this.registers = query.registers;
    this.scan = scan;
    Searches finder = new Searches(query, scan);
    Evaluation[] tests =
        query.compile(conditions.stream().map(new Subqueries(query)::hoisting).toList());
    List<Conditions.Key> keys = new ArrayList<>();
    List<Expr> others = new ArrayList<>();
    List<Evaluation> otherTests = new ArrayList<>();
    for (int i = 0; i < tests.length; i++) {
      if (finder.key(conditions.get(i)) instanceof Conditions.Key part) {
        keys.add(part);
      } else {
        others.add(conditions.get(i));
        otherTests.add(tests[i]);
      }
    }
    this.key = new RowKey(scan.values(), keys.stream().map(Conditions.Key::own).toList());
    this.given = query.compile(keys.stream().map(Conditions.Key::given).toList());
    this.keyMayFail = keys.stream().anyMatch(part -> !(part.own() instanceof Column));
    this.isOrdered = !sortKeys.isEmpty();
    this.order = new RowOrder(scan.values(), key, sortKeys);
    SortKey leading = isOrdered ? sortKeys.getFirst() : new SortKey(Expr.TRUE, false, false);
    this.first = finder.limit(leading.value(), others, !leading.descending());
    this.last = finder.limit(leading.value(), others, leading.descending());
    this.searches = query.repeats ? finder.all(others, key, leading.value()) : List.of();
    this.ofAnyRow = visitor(query.testing(tests, next));
    this.ofKeyedRow = visitor(query.testing(otherTests.toArray(Evaluation[]::new), next));
    query.atStart(() -> open(locks));
    query.atEnd(this::close);
  }

  private boolean open(boolean locks) {
    Fit fit = query.fit;
    boolean readsFew =
        given.length > 0 || !searches.isEmpty() || (fit.stopsEarly() && fit.bounded());
    long mostRows =
        readsFew
            ? Long.MAX_VALUE
            : fit.bounded() && query.repeats ? MemoryQuery.MOST_ROWS : MOST_LISTED_ROWS;
    ResidentTable rows = query.host().resident(scan.table(), locks, mostRows);
    // Code that the query calls may change the table, which the query must not see.
    table = rows != null && fit.mayWrite() ? rows.pinned() : rows;
    return table != null;
  }

  private void close() {
    if (table != null && query.fit.mayWrite()) {
      table.unpin();
    }
    table = null;
  }

  /** Gives the rows that meet the conditions, and returns whether more are wanted. */
  boolean run() {
    ResidentTable rows = Objects.requireNonNull(table);
    Object value;
    try {
      value = RowKey.valueOf(given, registers.bindings(), registers.row());
      if (keyMayFail) {
        rows.prepare(key);
      }
    } catch (SqlException e) {
      requireDataError(e);
      return withoutIndex(rows);
    }
    if (RowKey.hasNull(value)) {
      return true;
    }
    boolean isKeyed = given.length > 0;
    boolean mayWalk = query.repeats && isKeyed && query.fit.stopsEarly() && !query.fit.mayWrite();
    boolean hasChoice = isOrdered || mayWalk || !searches.isEmpty();
    if (isKeyed && !(hasChoice && rows.isCommon(key, value))) {
      if (!isOrdered) {
        return rows.find(key, value, ofKeyedRow);
      }
      List<StoredRow> found = new ArrayList<>();
      rows.find(key, value, collecting(found));
      return give(rows, found);
    }
    if (search(rows, value) instanceof List<StoredRow> found) {
      return give(rows, found);
    }
    if (isOrdered || mayWalk) {
      return walk(rows, value);
    }
    return isKeyed ? rows.find(key, value, ofKeyedRow) : rows.scan(ofAnyRow);
  }

  /**
   * An index computes its key for every row, and a look-up its value for none in particular, though
   * another condition may be there to guard them. So their errors count only if they come again
   * when the conditions are tested in turn.
   */
  private static void requireDataError(SqlException error) {
    if (!error.isAboutValue()) {
      throw error;
    }
  }

  private boolean withoutIndex(ResidentTable rows) {
    if (isOrdered) {
      throw new MemoryQuery.TooLarge();
    }
    return rows.scan(ofAnyRow);
  }

  /** The rows in the table's order, on which code that was tested on a heap tends to rely. */
  private @Nullable List<StoredRow> search(ResidentTable rows, Object group) {
    if (runsWithoutSearch > 0) {
      runsWithoutSearch--;
      return null;
    }
    boolean foundTooMany = false;
    for (Searches.Search search : searches) {
      List<StoredRow> found = new ArrayList<>();
      try {
        if (search.visit(rows, group, collecting(found))) {
          found.sort(Comparator.comparingLong(StoredRow::id));
          return distinct(found);
        }
      } catch (SqlException e) {
        requireDataError(e);
      }
      foundTooMany |= found.size() > MOST_LISTED_ROWS;
    }
    runsWithoutSearch = foundTooMany && (isOrdered || given.length > 0) ? RUNS_WITHOUT_SEARCH : 0;
    return null;
  }

  private static List<StoredRow> distinct(List<StoredRow> sorted) {
    List<StoredRow> kept = new ArrayList<>(sorted.size());
    for (StoredRow row : sorted) {
      if (kept.isEmpty() || kept.getLast().id() != row.id()) {
        kept.add(row);
      }
    }
    return kept;
  }

  private boolean walk(ResidentTable rows, Object group) {
    Object from;
    Object to;
    try {
      from = registers.value(first);
      to = registers.value(last);
      rows.prepare(order);
    } catch (SqlException e) {
      requireDataError(e);
      return withoutIndex(rows);
    }
    return rows.ordered(order, group, from, to, ofAnyRow);
  }

  private static ResidentTable.Visitor collecting(List<StoredRow> rows) {
    return (id, values) -> rows.add(new StoredRow(id, values)) && rows.size() <= MOST_LISTED_ROWS;
  }

  private boolean give(ResidentTable rows, List<StoredRow> found) {
    if (isOrdered) {
      try {
        order.sort(found);
      } catch (SqlException e) {
        requireDataError(e);
        return withoutIndex(rows);
      }
    }
    for (StoredRow row : found) {
      if (!ofAnyRow.visit(row.id(), row.values())) {
        return false;
      }
    }
    return true;
  }

  private ResidentTable.Visitor visitor(Step next) {
    int[] places = registers.placesOf(scan.values());
    int idPlace = scan.rowId() == null ? -1 : registers.placesOf(List.of(scan.rowId()))[0];
    return (id, values) -> {
      query.spend();
      registers.set(places, values);
      if (idPlace >= 0) {
        registers.row()[idPlace] = id;
      }
      return next.run();
    };
  }
}
