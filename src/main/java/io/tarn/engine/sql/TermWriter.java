package io.tarn.engine.sql;

import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;

/** Writes expressions. Each comes out as one term, which needs no parentheses around it. */
public abstract class TermWriter {
  public abstract String write(Expr expr, Scope scope);

  /** Writes an aggregate whose rows arrive in this order. */
  public abstract String aggregate(Expr.Aggregate call, List<Select.Key> arrival, Scope scope);

  /** Writes a window function whose rows arrive in this order. */
  public abstract String window(Expr.Window window, List<Select.Key> arrival, Scope scope);

  /** Writes one of several alternatives, in the type that they share. */
  protected abstract String branch(Expr result, Type type, Scope scope);

  protected final String coalesce(Expr.Coalesce first, Scope scope) {
    String operands = SqlText.list(first.operands(), each -> branch(each, first.type(), scope));
    return (first.operands().size() == 1 ? "(" : "COALESCE(") + operands + ")";
  }

  protected final String inList(Expr.InList test, Scope scope) {
    return test.candidates().isEmpty()
        ? "FALSE"
        : "(%s IN (%s))"
            .formatted(
                write(test.value(), scope), String.join(", ", all(test.candidates(), scope)));
  }

  public final List<String> all(List<Expr> exprs, Scope scope) {
    List<String> written = new ArrayList<>(exprs.size());
    for (Expr expr : exprs) {
      written.add(write(expr, scope));
    }
    return written;
  }

  public List<Select.Key> keys(List<SortKey> keys, Scope scope) {
    return keys.stream()
        .filter(key -> !(key.value() instanceof Expr.Constant))
        .map(key ->
            new Select.Key(
                write(key.value(), scope),
                (key.descending() ? " DESC" : "")
                    + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST")))
        .toList();
  }

  protected static String symbol(Comparison operator) {
    return switch (operator) {
      case EQUAL -> " = ";
      case NOT_EQUAL -> " <> ";
      case LESS -> " < ";
      case LESS_OR_EQUAL -> " <= ";
      case GREATER -> " > ";
      case GREATER_OR_EQUAL -> " >= ";
      case DISTINCT -> " IS DISTINCT FROM ";
      case NOT_DISTINCT -> " IS NOT DISTINCT FROM ";
    };
  }

  protected final String choice(Expr.Case choice, Scope scope) {
    if (choice.branches().isEmpty()) {
      return branch(choice.otherwise(), choice.type(), scope);
    }
    StringBuilder sql = new StringBuilder("CASE");
    for (Expr.When when : choice.branches()) {
      sql.append(" WHEN ").append(write(when.condition(), scope));
      sql.append(" THEN ").append(branch(when.result(), choice.type(), scope));
    }
    return sql + " ELSE " + branch(choice.otherwise(), choice.type(), scope) + " END";
  }

  public static boolean hasAtMostOneRow(Plan plan) {
    return switch (plan) {
      case Plan.Aggregate aggregate ->
          aggregate.keys().isEmpty() && aggregate.groupingSets().size() < 2;
      case Plan.Limit(_, _, Expr.Constant(Long count, _)) when count <= 1 -> true;
      case Plan.Values values -> values.rows().size() <= 1;
      case Plan.Project project -> hasAtMostOneRow(project.input());
      case Plan.Filter filter -> hasAtMostOneRow(filter.input());
      default -> false;
    };
  }
}
