package io.tarn.runtime.remote;

import io.tarn.engine.rewrite.Decorrelation;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Runs each turn of a recursive query as a statement of its own, whose rows stay in files. Trino's
 * own recursion takes minutes to plan ten turns, and Spark's allows only some forms of step.
 */
final class Recursions extends Rewriter implements AutoCloseable {
  /** A turn costs an engine up to a second, so deeper recursion is better left to DuckDB. */
  private static final int MOST_TURNS = 32;

  private final String engine;
  private final Function<Plan, FileRelation> hold;
  private final List<FileRelation> held = new ArrayList<>();

  /** The function runs a plan on the engine. */
  Recursions(String engine, Function<Plan, FileRelation> hold) {
    this.engine = engine;
    this.hold = hold;
  }

  @Override
  public Plan plan(Plan plan) {
    if (!(plan instanceof Plan.Recursive recursive)) {
      return super.plan(plan);
    } else if (!Contents.of(recursive).freeColumns().isEmpty()) {
      throw GeneralError.INEXPRESSIBLE.error(
          engine, "a recursive query that reads an outer query's columns");
    }
    List<FileRelation> turns = new ArrayList<>();
    FileRelation last = turn(recursive, recursive.anchor(), turns);
    while (last.rowCount() > 0) {
      if (turns.size() == MOST_TURNS) {
        throw GeneralError.INEXPRESSIBLE.error(
            engine, "a recursive query of more than " + MOST_TURNS + " turns");
      }
      turns.add(last);
      last = turn(recursive, step(recursive, last), turns);
    }
    return all(turns, recursive.columns());
  }

  private FileRelation turn(Plan.Recursive recursive, Plan rows, List<FileRelation> before) {
    // A union of one input keeps no order, which would be costly to store.
    Plan unordered = new Plan.UnionAll(recursive.columns(), List.of(rows));
    held.add(hold.apply(recursive.distinct() ? unseen(recursive, unordered, before) : unordered));
    return held.getLast();
  }

  private static Plan step(Plan.Recursive recursive, FileRelation previous) {
    return new Rewriter() {
      @Override
      public Plan plan(Plan plan) {
        return plan instanceof Plan.PreviousRows(long id, var columns) && id == recursive.id()
            ? all(List.of(previous), columns)
            : super.plan(plan);
      }
    }.plan(recursive.step());
  }

  /** One row for each key that no turn before has given. */
  private static Plan unseen(Plan.Recursive recursive, Plan rows, List<FileRelation> before) {
    List<Column> seen = recursive.columns().stream().map(Column::copy).toList();
    Expr isSame =
        Expr.and(
            recursive.keys().stream()
                .<Expr>map(key ->
                    new Expr.Compare(
                        Comparison.NOT_DISTINCT, key, seen.get(recursive.columns().indexOf(key))))
                .toList());
    Plan fresh =
        before.isEmpty()
            ? rows
            : new Plan.Join(Plan.JoinKind.ANTI, rows, all(before, seen), isSame, false);
    return Decorrelation.numbered(
        new Plan.Limit(fresh, null, Expr.bigint(1)), recursive.keys(), List.of());
  }

  private static Plan all(List<FileRelation> turns, List<Column> columns) {
    return FileRelation.read(
        turns.stream().flatMap(turn -> turn.paths().stream()).toList(), columns);
  }

  @Override
  public void close() {
    held.forEach(FileRelation::close);
  }
}
