package io.tarn.runtime.memory;

import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.type.Values;
import io.tarn.tables.ResidentTable;
import io.tarn.tables.RowKey;
import io.tarn.tables.StoredRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads one of Tarn's tables for a query, through an index where the conditions allow that. */
final class TableSource {
  /** Going through this many rows takes about as long as one call of the engine. */
  private static final int MOST_LISTED_ROWS = 4096;

  private final MemoryQuery query;
  private final Registers registers;
  private final Plan.Scan scan;
  private final boolean locks;
  private @Nullable ResidentTable table;
  private List<StoredRow> listed = List.of();

  /** A way to visit the rows that may be wanted. */
  @FunctionalInterface
  private interface Access {
    boolean visit(ResidentTable rows, ResidentTable.Visitor visitor);
  }

  TableSource(MemoryQuery query, Plan.Scan scan, boolean locks) {
    this.query = query;
    this.registers = query.registers;
    this.scan = scan;
    this.locks = locks;
  }

  /** Whether an index can be built on an expression: it depends on the row, and nothing else. */
  static boolean isIndexable(Expr expr, Plan.Scan scan) {
    Contents contents = Contents.of(expr);
    return !contents.freeColumns().isEmpty()
        && scan.values().containsAll(contents.freeColumns())
        && contents.isRepeatable()
        && contents
            .exprs()
            .noneMatch(part -> part instanceof Expr.Variable || part instanceof Expr.SessionCall);
  }

  /** Code that the query calls may change the table, so then its rows are listed at the start. */
  private boolean isKnownInTime(Expr given) {
    Contents contents = Contents.of(given);
    return !Conditions.reads(given, scan.columns())
        && (query.fit.mayWrite()
            ? contents.isRepeatable() && contents.freeColumns().isEmpty()
            : !contents.isVolatile());
  }

  /** With an order, the rows come in it. */
  Step step(List<Expr> conditions, @Nullable SortKey order, Step next) {
    List<Conditions.Key> keys = new ArrayList<>();
    List<Expr> others = new ArrayList<>();
    for (Expr condition : conditions) {
      if (order == null
          && Conditions.key(condition, scan.columns()) instanceof Conditions.Key key
          && isIndexable(key.own(), scan)
          && isKnownInTime(key.given())) {
        keys.add(key);
      } else {
        others.add(condition);
      }
    }
    Step tested = query.testing(others, next);
    Access indexed =
        order != null ? ordered(order, others) : keys.isEmpty() ? withoutKey(others) : keyed(keys);
    Access access = indexed == null ? ResidentTable::scan : indexed;
    ResidentTable.Visitor visitor = visitor(tested);
    query.atStart(() -> open(indexed != null, access));
    query.atEnd(this::close);
    return query.fit.mayWrite()
        ? () -> giveAll(listed, visitor)
        : () -> access.visit(Objects.requireNonNull(table), visitor);
  }

  private boolean open(boolean isIndexed, Access access) {
    Fit fit = query.fit;
    boolean readsFew = isIndexed || (fit.stopsEarly() && fit.bounded());
    long mostRows =
        readsFew
            ? Long.MAX_VALUE
            : fit.bounded() && query.repeats ? MemoryQuery.MOST_ROWS : MOST_LISTED_ROWS;
    table = query.host().resident(scan.table(), locks, mostRows);
    if (table == null || !fit.mayWrite()) {
      return table != null;
    }
    listed = new ArrayList<>();
    return access.visit(table, collecting(listed));
  }

  private void close() {
    table = null;
    listed = List.of();
  }

  private static ResidentTable.Visitor collecting(List<StoredRow> rows) {
    return (id, values) -> rows.add(new StoredRow(id, values)) && rows.size() <= MOST_LISTED_ROWS;
  }

  private static boolean giveAll(List<StoredRow> rows, ResidentTable.Visitor visitor) {
    for (StoredRow row : rows) {
      if (!visitor.visit(row.id(), row.values())) {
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

  private RowKey keyOf(List<Expr> parts) {
    parts.forEach(query::indexes);
    return new RowKey(scan.values(), parts);
  }

  private Access keyed(List<Conditions.Key> keys) {
    RowKey key = keyOf(keys.stream().map(Conditions.Key::own).toList());
    Evaluation[] given = query.compile(keys.stream().map(Conditions.Key::given).toList());
    return (rows, visitor) -> {
      Object value = RowKey.valueOf(given, registers.bindings(), registers.row());
      return RowKey.hasNull(value) || rows.find(key, value, visitor);
    };
  }

  /** Null if the whole table must be read. The caller still tests all conditions. */
  private @Nullable Access withoutKey(List<Expr> conditions) {
    if (!query.repeats) {
      return null;
    }
    for (Expr condition : conditions) {
      if (condition instanceof Expr.InList(Expr own, List<Expr> candidates)
          && isIndexable(own, scan)
          && candidates.stream().allMatch(this::isKnownInTime)) {
        return inTableOrder(among(own, candidates));
      }
    }
    return conditions.stream()
        .flatMap(Conditions::limits)
        .filter(limit -> isIndexable(limit.own(), scan) && isKnownInTime(limit.given()))
        .findFirst()
        .map(limit -> inTableOrder(range(limit.own(), conditions, false)))
        .orElse(null);
  }

  private Access among(Expr own, List<Expr> candidates) {
    RowKey key = keyOf(List.of(own));
    Evaluation[] given = query.compile(candidates);
    return (rows, visitor) ->
        Arrays.stream(registers.values(given))
            .map(Values::hashKey)
            .filter(Objects::nonNull)
            .distinct()
            .allMatch(value -> rows.find(key, value, visitor));
  }

  /** Code that was tested on a heap tends to rely on its order. */
  private static Access inTableOrder(Access access) {
    return (rows, visitor) -> {
      List<StoredRow> found = new ArrayList<>();
      if (!access.visit(rows, collecting(found))) {
        return rows.scan(visitor);
      }
      found.sort(Comparator.comparingLong(StoredRow::id));
      return giveAll(found, visitor);
    };
  }

  private Access range(Expr own, List<Expr> conditions, boolean descending) {
    RowKey key = keyOf(List.of(own));
    Evaluation low = limit(own, conditions, true);
    Evaluation high = limit(own, conditions, false);
    return (rows, visitor) ->
        rows.range(key, registers.value(low), registers.value(high), descending, visitor);
  }

  private Evaluation limit(Expr own, List<Expr> conditions, boolean lower) {
    return query.compile(
        conditions.stream()
            .flatMap(Conditions::limits)
            .filter(limit -> limit.isLower() == lower && limit.own().equals(own))
            .map(Conditions.Limit::given)
            .filter(this::isKnownInTime)
            .findFirst()
            .orElse(Expr.nullOf(own.type())));
  }

  private Access ordered(SortKey order, List<Expr> conditions) {
    RowKey key = keyOf(List.of(order.value()));
    Access values = range(order.value(), conditions, order.descending());
    return order.nullsFirst()
        ? (rows, visitor) -> rows.findNulls(key, visitor) && values.visit(rows, visitor)
        : (rows, visitor) -> values.visit(rows, visitor) && rows.findNulls(key, visitor);
  }
}
