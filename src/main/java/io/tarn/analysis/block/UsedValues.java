package io.tarn.analysis.block;

import io.tarn.analysis.Context;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lists the variables that a statement has used, for the detail of an error. */
final class UsedValues {
  private UsedValues() {}

  static Expr of(Context context, Procedural.Work work) {
    Map<String, Expr> used = new LinkedHashMap<>();
    switch (work) {
      case Procedural.Dynamic dynamic ->
          dynamic
              .using()
              .forEach(value -> used.put("$" + (used.size() + 1), Computing.value(context, value)));
      case Procedural.Written(Statement statement, _) -> {
        for (Expression.Reference reference : Nodes.within(statement, Expression.Reference.class)) {
          if (((BlockScope) context.variables()).lookUp(reference.name().parts()) != null) {
            used.put(reference.name().last(), Computing.value(context, reference));
          }
        }
      }
    }
    List<String> names = List.copyOf(used.keySet());
    return new Expr.SessionCall(
        Reports.effect(
            "used_values", (_, values) -> names.isEmpty() ? null : listed(names, values)),
        used.values().stream().map(value -> context.rules().output(value)).toList(),
        Type.STRING);
  }

  private static String listed(List<String> names, @Nullable Object[] values) {
    return IntStream.range(0, values.length)
        .mapToObj(i ->
            names.get(i)
                + " = "
                + (values[i] instanceof String text ? "'" + text.replace("'", "''") + "'" : "NULL"))
        .collect(Collectors.joining(", ", "parameters: ", ""));
  }
}
