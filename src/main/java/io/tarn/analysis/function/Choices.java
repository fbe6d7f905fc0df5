package io.tarn.analysis.function;

import io.tarn.analysis.rules.Arguments;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.maths.Extremes;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The functions that choose among their arguments, as the standard defines them. */
public final class Choices {
  private Choices() {}

  public static Expr coalesce(Arguments call) {
    List<Expr> values = call.rules().unify(call.all());
    return new Expr.Coalesce(values, values.getFirst().type());
  }

  public static Expr nullIf(Arguments call) {
    Expr value = call.get(0);
    Expr equal = call.rules().compare(Comparison.EQUAL, value, call.get(1));
    return Expr.choose(equal, Expr.nullOf(value.type()), value);
  }

  /** Chooses between the second and third arguments. */
  public static Expr branch(Arguments call, Expr condition) {
    List<Expr> results = call.rules().unify(Operands.from(call, 1));
    return Expr.choose(condition, results.getFirst(), results.getLast());
  }

  /** The result of the first condition that holds; a surplus result stands for none. */
  public static Expr firstOf(TypeRules rules, List<Expr> conditions, List<Expr> results) {
    List<Expr> unified = rules.unify(results);
    Type type = unified.getFirst().type();
    return new Expr.Case(
        IntStream.range(0, conditions.size())
            .mapToObj(i -> new Expr.When(conditions.get(i), unified.get(i)))
            .toList(),
        unified.size() > conditions.size() ? unified.getLast() : Expr.nullOf(type),
        type);
  }

  /** GREATEST or LEAST, by the call's name, of the arguments that are not NULL. */
  public static Expr extreme(Arguments call) {
    ScalarFunction function = call.name().equals("greatest") ? Extremes.GREATEST : Extremes.LEAST;
    return Expr.Let.ofAll(
        call.rules().unify(call.all()),
        values -> {
          List<Expr> operands = new ArrayList<>(values);
          operands.addAll(call.rules().comparisonKeys(values, true));
          return new Expr.Call(function, operands, values.getFirst().type());
        });
  }
}
