package io.tarn.ir.program;

import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A constraint on a statement's changed rows: it is broken by any row that meets the test. */
public record RowRule(RowTest broken, Expr.Fail failure, @Nullable Deferral deferral) {
  public RowRule(RowTest broken, Expr.Fail failure) {
    this(broken, failure, null);
  }

  /**
   * Lets a broken rule wait for the commit, when {@code check} holds all the rows to its
   * constraint.
   */
  public record Deferral(long constraint, boolean initiallyDeferred, Deferred<Command> check) {}

  /** A plan that raises the failure for one of the rows, or gives no row. */
  public Plan check(Plan rows, boolean areFew) {
    return new Plan.Project(
        new Plan.Limit(broken.filter(rows, areFew), null, Expr.bigint(1)),
        List.of(Computed.fresh("", failure)));
  }
}
