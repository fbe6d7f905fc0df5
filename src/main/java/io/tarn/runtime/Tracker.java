package io.tarn.runtime;

import io.tarn.ir.error.RoutineError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.TrackedQuery;
import io.tarn.tables.StatementScope;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shows an open cursor the changes that its own connection has made to its table. */
final class Tracker {
  private final TrackedQuery query;
  private final Frame variables;
  private final long writesAtOpen;
  private final Set<Long> checkedForNewRows = new HashSet<>();
  private long greatestKey = Long.MIN_VALUE;

  Tracker(TrackedQuery query, Frame variables) {
    this.query = query;
    this.variables = variables;
    this.writesAtOpen = writes();
    checkedForNewRows.add(writesAtOpen);
  }

  int width() {
    return query.width();
  }

  boolean skipsMissing() {
    return query.skipsMissing();
  }

  /** Null if the row has been deleted, or has left a dynamic cursor's query. */
  @Nullable Object @Nullable [] asItIsNow(@Nullable Object[] row) {
    if (row[width()] instanceof Long key) {
      greatestKey = Math.max(greatestKey, key);
    }
    if (query.again() == null || writes() == writesAtOpen) {
      return row;
    }
    List<Column> columns = query.rows().columns();
    List<@Nullable Object[]> now =
        rows(
            query
                .again()
                .apply(
                    IntStream.range(width(), row.length)
                        .<Expr>mapToObj(i -> new Expr.Constant(row[i], columns.get(i).type()))
                        .toList()));
    return now.isEmpty() ? null : now.getFirst();
  }

  List<@Nullable Object[]> laterRows() {
    if (query.later() == null
        || !checkedForNewRows.add(writes())
        || greatestKey == Long.MIN_VALUE) {
      return List.of();
    }
    return rows(
        query
            .later()
            .apply(new Expr.Constant(greatestKey, query.rows().columns().get(width()).type())));
  }

  @Nullable Object identifyingValue(@Nullable Object[] row, long table, int place) {
    if (table != query.table().id() || !query.places().contains(place)) {
      throw RoutineError.CURSOR_OTHER_TABLE.error();
    }
    return row[width() + query.places().indexOf(place)];
  }

  /** Gives a cursor's row the identifying values of a table's. */
  void identify(@Nullable Object[] own, @Nullable Object[] stored) {
    for (int i = 0; i < query.places().size(); i++) {
      own[width() + i] = stored[query.places().get(i)];
    }
  }

  private long writes() {
    return variables.connection().transactions().writesTo(query.table());
  }

  private List<@Nullable Object[]> rows(Plan plan) {
    try (StatementScope _ = variables.connection().tables().beginStatement()) {
      return new Queries(plan).list(variables);
    }
  }
}
