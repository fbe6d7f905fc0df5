package io.tarn.engine.sql.cluster;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Rewriter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Takes out of an expression what only an engine can give it: its columns and its subqueries. */
final class Operands extends Rewriter {
  private final Map<Expr, Column> taken = new LinkedHashMap<>();
  private final Set<Column> own = new HashSet<>();

  @Override
  public Expr expr(Expr expr) {
    if (expr instanceof Expr.Let let) {
      own.add(let.name());
    }
    return switch (expr) {
      case Column column ->
          own.contains(column) ? column : taken.computeIfAbsent(column, _ -> column);
      case Expr.Subquery _, Expr.Exists _, Expr.AnyRow _ ->
          taken.computeIfAbsent(expr, _ -> Column.fresh("", expr.type()));
      default -> super.expr(expr);
    };
  }

  /** What stands for each of the {@link #values} in the rewritten expressions. */
  List<Column> columns() {
    return List.copyOf(taken.values());
  }

  List<Expr> values() {
    return List.copyOf(taken.keySet());
  }
}
