package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.program.Command;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Binds the select list of T-SQL's {@code SELECT @variable = …}. */
final class SelectedVariables {
  private SelectedVariables() {}

  /**
   * A value that reads an assigned variable, as in {@code @list = @list + name}, must see what the
   * row before left there. So the query gives only its columns, and the runtime works it out.
   */
  static List<Computed> outputs(
      Context context, SelectList list, Plan rows, List<Command.Assign> assignments) {
    List<Variables.Slot> slots =
        list.items().stream()
            .map(item -> context.variables().assignable(item.name(), item.position()))
            .toList();
    Set<Integer> assigned = slots.stream().map(Variables.Slot::index).collect(Collectors.toSet());
    List<Computed> outputs = new ArrayList<>();
    for (SelectList.Item item : list.items()) {
      Contents contents = Contents.of(item.value());
      boolean sequential =
          contents
              .exprs()
              .anyMatch(part ->
                  part instanceof Expr.Variable variable && assigned.contains(variable.slot()));
      Map<Expr, Column> fetched = new HashMap<>();
      for (Expr part :
          sequential
              ? contents.freeColumns().stream().filter(rows.columns()::contains).toList()
              : List.of(item.value())) {
        outputs.add(Computed.fresh("", part));
        fetched.put(part, outputs.getLast().column());
      }
      Expr value =
          sequential
              ? Rewriter.substituting(fetched).expr(item.value())
              : outputs.getLast().column();
      Variables.Slot slot = slots.get(assignments.size());
      assignments.add(
          new Command.Assign(
              slot.index(),
              ExpressionBinder.at(item.position(), () -> slot.fit(context.rules(), value)),
              false));
    }
    return outputs.isEmpty() ? List.of(Computed.fresh("", Expr.TRUE)) : outputs;
  }
}
