package io.tarn.runtime;

import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells which of a query's numbers with no precision have a scale that follows from declared ones.
 */
final class DeclaredScales {
  private static final Set<ScalarFunction> FIXING = Set.of(Numerics.OF_EXACT, Numerics.ROUND);
  private static final Set<ScalarFunction> KEEPING =
      Set.of(
          Numerics.ADD,
          Numerics.SUBTRACT,
          Numerics.MULTIPLY,
          Numerics.REMAINDER,
          Numerics.NEGATE,
          Numerics.ABSOLUTE);

  /** The values that each computed column can take. */
  private final Map<Column, List<Expr>> origins = new HashMap<>();

  private final Map<Column, Boolean> known = new HashMap<>();

  DeclaredScales(Plan plan) {
    Contents.of(plan).plans().forEach(this::note);
  }

  private void note(Plan node) {
    switch (node) {
      case Plan.Project project -> project.outputs().forEach(this::note);
      case Plan.Aggregate aggregate -> aggregate.aggregates().forEach(this::note);
      case Plan.Window window -> window.functions().forEach(this::note);
      case Plan.Values(var columns, var rows) -> rows.forEach(row -> note(columns, row));
      case Plan.UnionAll(var columns, var inputs) ->
          inputs.forEach(input -> note(columns, input.columns()));
      default -> {}
    }
  }

  private void note(List<Column> columns, List<? extends Expr> values) {
    for (int i = 0; i < columns.size(); i++) {
      note(new Computed(columns.get(i), values.get(i)));
    }
  }

  private void note(Computed computed) {
    if (!computed.column().equals(computed.value())) {
      origins.computeIfAbsent(computed.column(), _ -> new ArrayList<>()).add(computed.value());
    }
  }

  boolean decide(Expr value) {
    return value.type() != Type.Simple.NUMBER
        || switch (value) {
          case Expr.Constant _ -> true;
          case Column column -> ofColumn(column);
          case Expr.Call(var function, var arguments, _) ->
              FIXING.contains(function) || (KEEPING.contains(function) && all(arguments));
          case Expr.Aggregate call -> !call.arguments().isEmpty() && all(call.arguments());
          case Expr.Window window -> decide(window.call());
          case Expr.Coalesce(var operands, _) -> all(operands);
          case Expr.Case(var branches, Expr otherwise, _) ->
              decide(otherwise) && all(branches.stream().map(Expr.When::result).toList());
          case Expr.Subquery(Plan query, _) -> all(query.columns());
          default -> false;
        };
  }

  private boolean ofColumn(Column column) {
    if (!known.containsKey(column)) {
      known.put(column, false);
      known.put(column, origins.get(column) instanceof List<Expr> values && all(values));
    }
    return known.getOrDefault(column, false);
  }

  private boolean all(List<? extends Expr> values) {
    return values.stream().allMatch(this::decide);
  }
}
