package io.tarn.analysis.rules;

import io.tarn.ir.plan.Expr;

/**
 * A dialect's function: a name mapped onto entries of the registry.
 *
 * <p>The rule of an aggregate or window function returns any expression over {@link Expr.Aggregate}
 * nodes, such as a sum divided by a count. The binder then groups or windows each of them.
 */
public record BuiltIn(Kind kind, int fewestArguments, int mostArguments, Rule rule) {
  public static final int MANY = Integer.MAX_VALUE;

  /** Whether a call has OVER. */
  public enum Kind {
    /** Never. */
    SCALAR,
    /** Optionally. */
    AGGREGATE,
    /** Always. */
    WINDOW,
    /** Never. The rule gives an array, and the function returns the set of its elements. */
    SET
  }

  /** Types a call, and writes its meaning out. */
  @FunctionalInterface
  public interface Rule {
    Expr bind(Arguments arguments);
  }
}
