package io.tarn.analysis.function;

import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.json.JsonReading;
import io.tarn.ir.function.json.JsonWriting;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Set;

/** Expressions that write SQL values as JSON. */
public final class JsonValues {
  private static final Set<ScalarFunction> MAKERS =
      Set.of(JsonWriting.FRAGMENT, JsonWriting.MODIFY, JsonReading.QUERY);

  private JsonValues() {}

  /**
   * Whether a value, which may read the columns of these rows, is JSON already and not mere text.
   */
  public static boolean isJson(Expr value, Plan rows) {
    return value.type() instanceof Type.Text && Pieces.comesFrom(MAKERS, value, rows);
  }

  public static Expr fragment(Expr json) {
    return JsonWriting.FRAGMENT.call(Pieces.TEXT, json);
  }

  public static Expr quoted(Expr text) {
    return Pieces.enclose("\"", JsonWriting.ESCAPE.call(Pieces.TEXT, text), "\"");
  }

  public static Expr of(TypeRules rules, Expr value, boolean isJson, boolean writesNull) {
    Expr json =
        value.type() instanceof Type.Document
            ? fragment(Lengths.relabel(value, Pieces.TEXT))
            : isJson ? fragment(value) : scalar(rules, value);
    return writesNull ? Pieces.orElse(json, "null") : json;
  }

  private static Expr scalar(TypeRules rules, Expr value) {
    if (value.type() == Type.Simple.ANY) {
      throw GeneralError.UNSUPPORTED.error("sql_variant in JSON");
    }
    if (value.type() == Type.Simple.BIT) {
      Expr set = rules.compare(Comparison.EQUAL, value, new Expr.Constant(true, Type.Simple.BIT));
      return new Expr.Case(
          List.of(
              new Expr.When(set, Pieces.literal("true")),
              new Expr.When(new Expr.Not(set), Pieces.literal("false"))),
          Expr.nullOf(Pieces.TEXT),
          Pieces.TEXT);
    }
    Expr text = Pieces.text(rules, value);
    return Operands.isNumber(value.type()) ? text : quoted(text);
  }
}
