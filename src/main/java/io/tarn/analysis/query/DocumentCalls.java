package io.tarn.analysis.query;

import io.tarn.analysis.rules.Arguments;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.type.DocumentRules;
import io.tarn.ir.error.TypeError;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.jsonb.DocumentParts;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The functions of ANY, MAP and ARRAY values, which every dialect has. */
final class DocumentCalls {
  /** PostgreSQL's functions that give one of their arguments, which they would see as json. */
  private static final Set<String> CHOOSING =
      Set.of("lag", "lead", "first_value", "last_value", "nth_value");

  private DocumentCalls() {}

  /**
   * A call of {@code value_type}; null for any other function, or if a user has one of that name.
   */
  static @Nullable Expr function(ExpressionBinder binder, Expression.Call call) {
    if (!call.name().toString().equalsIgnoreCase("value_type")
        || binder.context().names().callee(call.name()) != null) {
      return null;
    } else if (call.arguments().size() != 1) {
      throw TypeError.ARGUMENT_COUNT.error(call.name(), 1);
    }
    return DocumentParts.KIND.call(
        Type.STRING,
        binder.convert(call.arguments().getFirst(), Type.Document.ANY, TypeRules.Conversion.CAST));
  }

  /** Applies the rule of one of a dialect's own functions. */
  static Expr apply(BuiltIn function, Arguments arguments) {
    String name = arguments.name();
    if (name.equals("unnest")
        && arguments.count() == 1
        && arguments.get(0).type() instanceof Type.Document) {
      return elements(arguments.rules(), arguments.get(0));
    }
    if (name.equals("nullif") && DocumentRules.isAmong(arguments.all())) {
      return Expr.Let.of(
          arguments.get(0),
          first ->
              Expr.choose(
                  arguments.rules().compare(Comparison.EQUAL, first, arguments.get(1)),
                  Expr.nullOf(first.type()),
                  first));
    }
    Expr value = function.rule().bind(arguments);
    if (name.equals("array_agg")
        && value instanceof Expr.Aggregate
        && arguments.get(0).type() instanceof Type.Document own) {
      return Lengths.relabel(value, new Type.Array(own));
    }
    return value.type() == Type.Simple.JSON
            && CHOOSING.contains(name)
            && arguments.get(0).type() instanceof Type.Document own
        ? Lengths.relabel(value, own)
        : value;
  }

  static boolean isUnnest(FromItem.TableFunction item) {
    return item.name().toString().equalsIgnoreCase("unnest");
  }

  /**
   * UNNEST in a dialect that has none of its own: each element's {@code value}, and its {@code
   * ordinal} from 1.
   */
  static Plan unnest(ExpressionBinder binder, FromItem.TableFunction item) {
    if (item.arguments().size() != 1) {
      throw TypeError.ARGUMENT_COUNT.error(item.name(), 1);
    }
    Expr array = binder.bind(item.arguments().getFirst());
    if (array.type() instanceof Type.Document) {
      array = elements(binder.context().rules(), array);
    }
    if (!(array.type() instanceof Type.Array(Type element, _))) {
      throw TypeError.ARGUMENT_TYPE.error(
          binder.context().rules().nameOf(array.type()), 1, "unnest");
    }
    return new Plan.Expand(
        Plan.ONE_ROW,
        List.of(new Computed(Column.fresh("value", element), array)),
        Column.fresh("ordinal", Type.Int.INT64));
  }

  private static Expr elements(TypeRules rules, Expr array) {
    Type element = ((Type.Document) array.type()).memberType();
    return Expr.Each.of(
        DocumentRules.elements(array),
        each -> rules.convert(each, element, TypeRules.Conversion.CAST));
  }
}
