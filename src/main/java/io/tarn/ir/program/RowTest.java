package io.tarn.ir.program;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A condition on a row and on the tables' rows that have its keys. In this form it can be answered
 * through hash indexes, as well as by joins.
 */
public record RowTest(Expr condition, List<Lookup> lookups) {
  /** How many rows a look-up must find. */
  public enum Count {
    NONE,
    SOME,
    SEVERAL
  }

  /**
   * A search in a table.
   *
   * @param key over the table's row
   * @param value over the tested row
   * @param equality EQUAL, or NOT_DISTINCT where values may be NULL
   */
  public record Lookup(
      Plan.Scan table, List<Expr> key, List<Expr> value, Comparison equality, Count count) {
    /** Whether a row of the table is one that is searched for. */
    public Expr matches() {
      return equal(key, value);
    }

    private Expr equal(List<? extends Expr> left, List<Expr> right) {
      return Expr.and(
          IntStream.range(0, left.size())
              .<Expr>mapToObj(i -> new Expr.Compare(equality, left.get(i), right.get(i)))
              .toList());
    }

    private Plan filter(Plan rows, boolean areFew) {
      return switch (count) {
        case NONE -> new Plan.Join(Plan.JoinKind.ANTI, rows, table, matches(), false);
        case SOME -> new Plan.Join(Plan.JoinKind.SEMI, rows, table, matches(), false);
        case SEVERAL -> {
          Plan repeated =
              repeatedKeys(
                  areFew ? new Plan.Join(Plan.JoinKind.SEMI, table, rows, matches(), false) : table,
                  key);
          yield new Plan.Join(
              Plan.JoinKind.SEMI, rows, repeated, equal(repeated.columns(), value), false);
        }
      };
    }
  }

  /**
   * Keeps the rows that meet the test.
   *
   * @param areFew whether it pays to narrow a table down to their keys before grouping it
   */
  public Plan filter(Plan rows, boolean areFew) {
    Plan kept = condition.equals(Expr.TRUE) ? rows : new Plan.Filter(rows, condition);
    for (Lookup lookup : lookups) {
      kept = lookup.filter(kept, areFew);
    }
    return kept;
  }

  /** The values of a key that several rows have. */
  public static Plan repeatedKeys(Plan candidates, List<Expr> key) {
    List<Computed> parts = key.stream().map(part -> Computed.fresh("", part)).toList();
    List<Column> keys = Computed.columnsOf(parts);
    Computed rows = Computed.rowCount();
    return Plan.select(
        new Plan.Filter(
            new Plan.Aggregate(new Plan.Project(candidates, parts), keys, List.of(), List.of(rows)),
            new Expr.Compare(Comparison.GREATER, rows.column(), Expr.bigint(1))),
        keys);
  }
}
