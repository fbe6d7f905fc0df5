package io.tarn.analysis.plsql.function;

import io.tarn.analysis.function.Choices;
import io.tarn.analysis.plsql.type.Family;
import io.tarn.analysis.plsql.type.OracleTypes;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.function.maths.Extremes;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;

/** The functions that choose among their arguments. Most convert the others to suit the first. */
final class ChoiceFunctions {
  private ChoiceFunctions() {}

  static void define(Declarations all) {
    all.function("coalesce(first, second, ...)", call -> Choices.coalesce(call.written()));
    all.function("nullif(value, other)", call -> Choices.nullIf(call.written()));
    all.function("nvl(value, otherwise)", call -> firstPresent(suited(call, call.all())));
    all.function("nvl2(value, present, absent)", ChoiceFunctions::byPresence);
    all.function(
        "decode(value, search, result, ...)",
        call -> Expr.Let.of(call.get(0), value -> decoded(call, value)));
    all.function("greatest|least(value, ...)", ChoiceFunctions::extreme);
    all.function(
        "lnnvl(condition)",
        call -> new Expr.Compare(Comparison.DISTINCT, call.as(0, Type.Simple.BOOLEAN), Expr.TRUE));
    all.function(
        "diutil.bool_to_int(b)",
        call -> call.rules().convert(call.get(0), Type.Int.INT32, TypeRules.Conversion.CAST));
  }

  /** The results are never CHARs, and so compare without padding. */
  private static List<Expr> suited(Given call, List<Expr> values) {
    Type leading = call.rules().leadingType(values);
    Type type =
        leading instanceof Type.Text text && text.padded()
            ? text.length() == Type.UNLIMITED ? Type.VARCHAR : Type.Text.varchar(text.length())
            : leading;
    return values.stream().map(value -> call.rules().implicit(value, type)).toList();
  }

  private static Expr firstPresent(List<Expr> values) {
    return new Expr.Coalesce(values, values.getFirst().type());
  }

  private static Expr byPresence(Given call) {
    List<Expr> results = suited(call, List.of(call.get(1), call.get(2)));
    return Expr.choose(new Expr.IsNull(call.get(0)), results.getLast(), results.getFirst());
  }

  /** NULL matches NULL. A first result that is NULL makes them all text. */
  private static Expr decoded(Given call, Expr value) {
    List<Expr> searches = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    for (int i = 1; call.has(i); i += 2) {
      if (call.has(i + 1)) {
        searches.add(call.get(i));
      }
      results.add(call.get(call.has(i + 1) ? i + 1 : i));
    }
    if (Family.isAbsent(results.getFirst()) && !call.rules().isProcedural()) {
      results.set(0, Expr.nullOf(Type.VARCHAR));
    }
    Family family =
        Family.isAbsent(searches.getFirst()) ? Family.of(value) : Family.of(searches.getFirst());
    return Choices.firstOf(
        call.rules(),
        searches.stream().map(search -> matches(call.rules(), value, search, family)).toList(),
        suited(call, results));
  }

  private static Expr matches(OracleTypes rules, Expr value, Expr search, Family family) {
    if (Family.isAbsent(search)) {
      return new Expr.IsNull(value);
    }
    Comparison operator =
        search instanceof Expr.Constant(Object known, _) && known != null
            ? Comparison.EQUAL
            : Comparison.NOT_DISTINCT;
    return family == Family.TEXT
        ? rules.compare(operator, rules.implicit(value, Type.VARCHAR), rules.asText(search))
        : rules.compare(operator, value, search);
  }

  /** NULL if any argument is. */
  private static Expr extreme(Given call) {
    List<Expr> values = suited(call, call.all());
    Type type = values.getFirst().type();

    List<Expr> operands = new ArrayList<>(values);
    values.forEach(value -> operands.add(call.rules().orderKey(value)));
    return new Expr.Call(
        call.name().equals("greatest") ? Extremes.GREATEST_OF_ALL : Extremes.LEAST_OF_ALL,
        operands,
        type);
  }
}
