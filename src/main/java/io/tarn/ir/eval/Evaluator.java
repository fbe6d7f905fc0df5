package io.tarn.ir.eval;

import io.tarn.ir.error.Condition;
import io.tarn.ir.function.Body;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns expressions into trees of closures. */
public final class Evaluator {
  private final List<Column> layout;

  private Evaluator(List<Column> layout) {
    this.layout = layout;
  }

  /** Compiles an expression over rows that hold these columns. */
  public static Evaluation compile(Expr expr, List<Column> layout) {
    return expr instanceof Column || expr instanceof Expr.Constant || expr instanceof Expr.Variable
        ? closures(expr, layout)
        : new Warming(expr, layout);
  }

  static Evaluation closures(Expr expr, List<Column> layout) {
    return new Evaluator(layout).compile(expr);
  }

  /** Evaluates an expression of constants. */
  public static @Nullable Object constant(Expr expr) {
    return compile(expr, List.of()).evaluate(Bindings.NONE);
  }

  private Evaluation compile(Expr expr) {
    return switch (expr) {
      case Expr.Constant constant -> {
        Object value = constant.value();
        yield (_, _) -> value;
      }
      case Expr.Variable(int slot, _) -> (bindings, _) -> bindings.variable(slot);
      case Column column -> column(column);
      case Expr.Field(var row, int index, _) -> field(compile(row), index);
      case Expr.Each each -> each(all(each.operands()), compile(each.body(), each.parameters()));
      case Expr.Let let -> let(let);
      case Expr.Call call ->
          call(
              call.function().java().bodyFor(call),
              call.function().acceptsNulls(),
              all(call.arguments()));
      case Expr.SessionCall(var function, var arguments, _) -> {
        Evaluation[] operands = all(arguments);
        yield (bindings, row) ->
            function.body().apply(bindings.session(), values(operands, bindings, row));
      }
      case Expr.RoutineCall(var routine, var arguments, _) -> {
        Evaluation[] operands = all(arguments);
        yield (bindings, row) -> bindings.call(routine, arguments, values(operands, bindings, row));
      }
      case Expr.Case choice -> choice(choice);
      case Expr.Coalesce(var operands, _) -> coalesce(all(operands));
      case Expr.Fail(var condition, var arguments, _) -> fail(condition, all(arguments));
      case Expr.Compare(var operator, var left, var right) ->
          call(comparing(operator), true, all(List.of(left, right)));
      case Expr.And(var operands) -> connective(all(operands), false);
      case Expr.Or(var operands) -> connective(all(operands), true);
      case Expr.Not(var operand) -> not(compile(operand));
      case Expr.IsNull(var operand) -> {
        Evaluation value = compile(operand);
        yield (bindings, row) -> value.evaluate(bindings, row) == null;
      }
      case Expr.InList(var value, var candidates) -> inList(compile(value), all(candidates));
      case Expr.Subquery _, Expr.Exists _, Expr.AnyRow _ -> subquery(expr);
      case Expr.Aggregate _, Expr.Window _ ->
          throw new IllegalArgumentException("not a scalar: " + expr);
    };
  }

  private Evaluation[] all(List<Expr> exprs) {
    Evaluation[] compiled = new Evaluation[exprs.size()];
    Arrays.setAll(compiled, i -> compile(exprs.get(i)));
    return compiled;
  }

  private Evaluation column(Column column) {
    int index = layout.indexOf(column);
    if (index < 0) {
      throw new IllegalArgumentException("not in the row: " + column);
    }
    return (_, row) -> row[index];
  }

  private static Evaluation each(Evaluation[] operands, Evaluation body) {
    return (bindings, row) -> {
      @Nullable Object[] parameters = values(operands, bindings, row);
      if (!(parameters[0] instanceof List<?> array)) {
        return null;
      }
      List<@Nullable Object> results = new ArrayList<>(array.size());
      for (Object element : array) {
        parameters[0] = element;
        results.add(body.evaluate(bindings, parameters));
      }
      return ShapedArray.like(array, results);
    };
  }

  private Evaluation let(Expr.Let let) {
    Evaluation value = compile(let.value());
    Evaluation body =
        closures(let.body(), Stream.concat(layout.stream(), Stream.of(let.name())).toList());
    int place = layout.size();
    return (bindings, row) -> {
      @Nullable Object[] longer = Arrays.copyOf(row, place + 1);
      longer[place] = value.evaluate(bindings, row);
      return body.evaluate(bindings, longer);
    };
  }

  private static Evaluation field(Evaluation whole, int index) {
    return (bindings, row) ->
        whole.evaluate(bindings, row) instanceof List<?> fields ? fields.get(index) : null;
  }

  // A body that accepts NULLs is handed nulls in its array, which its type cannot say.
  @SuppressWarnings("NullAway")
  private static Evaluation call(Body body, boolean acceptsNulls, Evaluation[] operands) {
    return (bindings, row) -> {
      Object[] arguments = new Object[operands.length];
      boolean anyNull = false;
      for (int i = 0; i < operands.length; i++) {
        arguments[i] = operands[i].evaluate(bindings, row);
        anyNull |= arguments[i] == null;
      }
      return anyNull && !acceptsNulls ? null : body.apply(arguments);
    };
  }

  /** Evaluates several expressions on one row. */
  public static @Nullable Object[] values(
      Evaluation[] operands, Bindings bindings, @Nullable Object[] row) {
    @Nullable Object[] values = new Object[operands.length];
    for (int i = 0; i < operands.length; i++) {
      values[i] = operands[i].evaluate(bindings, row);
    }
    return values;
  }

  private Evaluation choice(Expr.Case choice) {
    Evaluation[] conditions = all(choice.branches().stream().map(Expr.When::condition).toList());
    Evaluation[] results = all(choice.branches().stream().map(Expr.When::result).toList());
    Evaluation otherwise = compile(choice.otherwise());
    return (bindings, row) -> {
      for (int i = 0; i < conditions.length; i++) {
        if (conditions[i].holds(bindings, row)) {
          return results[i].evaluate(bindings, row);
        }
      }
      return otherwise.evaluate(bindings, row);
    };
  }

  private static Evaluation coalesce(Evaluation[] operands) {
    return (bindings, row) -> {
      for (Evaluation operand : operands) {
        Object value = operand.evaluate(bindings, row);
        if (value != null) {
          return value;
        }
      }
      return null;
    };
  }

  private static Evaluation fail(Condition condition, Evaluation[] operands) {
    return (bindings, row) -> {
      throw condition.error(
          Arrays.stream(operands)
              .map(operand -> Objects.toString(operand.evaluate(bindings, row), "NULL"))
              .toArray());
    };
  }

  /** A comparison, as a body that accepts NULLs. */
  static Body comparing(Comparison operator) {
    boolean nullIsAValue = operator == Comparison.DISTINCT || operator == Comparison.NOT_DISTINCT;
    boolean ifLess = operator.holds(-1);
    boolean ifEqual = operator.holds(0);
    boolean ifGreater = operator.holds(1);
    return operands -> {
      if (operands[0] == null || operands[1] == null) {
        boolean answer = (operands[0] == null && operands[1] == null) ? ifEqual : ifLess;
        return nullIsAValue ? answer : null;
      }
      int order =
          operands[0] instanceof Long number
              ? Long.compare(number, (Long) operands[1])
              : Values.compare(operands[0], operands[1]);
      return order < 0 ? ifLess : order == 0 ? ifEqual : ifGreater;
    };
  }

  /** AND and OR: the first operand with the deciding value ends the evaluation. */
  private static Evaluation connective(Evaluation[] operands, boolean deciding) {
    return (bindings, row) -> {
      boolean unknown = false;
      for (Evaluation operand : operands) {
        if (!(operand.evaluate(bindings, row) instanceof Boolean value)) {
          unknown = true;
        } else if (value == deciding) {
          return deciding;
        }
      }
      return unknown ? null : !deciding;
    };
  }

  private static Evaluation not(Evaluation operand) {
    return (bindings, row) ->
        operand.evaluate(bindings, row) instanceof Boolean value ? !value : null;
  }

  private static Evaluation inList(Evaluation needle, Evaluation[] candidates) {
    return (bindings, row) -> {
      Object value = needle.evaluate(bindings, row);
      if (value == null) {
        return null;
      }
      boolean unknown = false;
      for (Evaluation candidate : candidates) {
        Object other = candidate.evaluate(bindings, row);
        if (other != null && Values.compare(value, other) == 0) {
          return true;
        }
        unknown |= other == null;
      }
      return unknown ? null : false;
    };
  }

  /** A correlated subquery runs for each row, with that row's values in place of the columns. */
  private Evaluation subquery(Expr subquery) {
    Set<Column> outer = Contents.of(subquery).freeColumns();
    if (outer.isEmpty()) {
      return (bindings, _) -> bindings.query(subquery);
    }
    return (bindings, row) -> {
      Map<Column, Expr> values = new HashMap<>();
      outer.forEach(column ->
          values.put(column, new Expr.Constant(row[layout.indexOf(column)], column.type())));
      return bindings.query(Rewriter.substituting(values).expr(subquery));
    };
  }
}
