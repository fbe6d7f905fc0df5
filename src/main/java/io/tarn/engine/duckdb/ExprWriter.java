package io.tarn.engine.duckdb;

import io.tarn.engine.sql.Scope;
import io.tarn.engine.sql.Select;
import io.tarn.engine.sql.SqlText;
import io.tarn.engine.sql.Template;
import io.tarn.engine.sql.TermWriter;
import io.tarn.ir.error.Condition;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes expressions for DuckDB. */
final class ExprWriter extends TermWriter {
  /** An argument whose SQL is longer than this is not written twice. */
  private static final int LONGEST_REPEATED = 300;

  private final PlanWriter plans;
  private final Callbacks.Lease callbacks;

  /** Counts the terms written so far that are volatile, run in Java, or hold a query. */
  private int costlyTerms;

  ExprWriter(PlanWriter plans, Callbacks.Lease callbacks) {
    this.plans = plans;
    this.callbacks = callbacks;
  }

  @Override
  public String write(Expr expr, Scope scope) {
    return switch (expr) {
      case Column column -> scope.sqlOf(column);
      case Expr.Constant(var value, var type) -> Sql.literal(value, type);
      case Expr.Call call -> call((Expr.Call) JavaArrays.fused(call), scope);
      case Expr.Case choice -> choice(choice, scope);
      case Expr.Coalesce first -> coalesce(first, scope);
      case Expr.Fail fail ->
          Sql.cast(raise(fail.condition(), all(fail.arguments(), scope)), fail.type());
      case Expr.Subquery(var query, _) -> scalar(query, scope);
      case Expr.Aggregate call -> aggregate(call, List.of(), scope);
      case Expr.Window window -> window(window, List.of(), scope);
      case Expr.Compare(var operator, var left, var right) ->
          "(" + write(left, scope) + symbol(operator) + write(right, scope) + ")";
      case Expr.And(var operands) -> SqlText.balanced(all(operands, scope), " AND ");
      case Expr.Or(var operands) -> SqlText.balanced(all(operands, scope), " OR ");
      case Expr.Not(var operand) -> "(NOT " + write(operand, scope) + ")";
      case Expr.IsNull(var operand) -> "(" + write(operand, scope) + " IS NULL)";
      case Expr.InList test -> inList(test, scope);
      case Expr.Exists(var query) -> "(EXISTS " + subquery(query, scope) + ")";
      case Expr.AnyRow any -> anyRow(any, scope);
      case Expr.Field(var row, int index, _) ->
          "struct_extract(" + write(row, scope) + ", '" + Templates.fieldName(index) + "')";
      case Expr.Let(var name, var value, var body) -> {
        String alias = plans.alias();
        yield "invoke(lambda "
            + alias
            + ": "
            + write(body, scope.with(Map.of(name, alias)))
            + ", "
            + write(value, scope)
            + ")";
      }
      case Expr.Each each ->
          JavaArrays.fused(each) instanceof Expr.Call fused
              ? call(fused, scope)
              : each(each, scope);
      case Expr.Variable _, Expr.SessionCall _, Expr.RoutineCall _ ->
          throw new IllegalArgumentException("not closed: " + expr.getClass());
    };
  }

  @Override
  public String window(Expr.Window window, List<Select.Key> arrival, Scope scope) {
    return new AggregateWriter(this, arrival).window(window, scope);
  }

  @Override
  public String aggregate(Expr.Aggregate call, List<Select.Key> arrival, Scope scope) {
    return new AggregateWriter(this, arrival).aggregate(call, scope);
  }

  static String raise(Condition condition, List<String> arguments) {
    StringBuilder sql = new StringBuilder("error(concat('" + Errors.TAG + condition.name() + "'");
    for (String argument : arguments) {
      sql.append(", chr(31), COALESCE(CAST(").append(argument).append(" AS VARCHAR), 'NULL')");
    }
    return sql.append("))").toString();
  }

  /** Where branches differ, DuckDB picks a type of its own, and may round decimals to it. */
  @Override
  protected String branch(Expr result, Type type, Scope scope) {
    String sql = write(result, scope);
    return Sql.type(result.type()).equals(Sql.type(type)) ? sql : Sql.cast(sql, type);
  }

  /** The operands get names outside the body, which can hold no subquery. */
  private String each(Expr.Each each, Scope scope) {
    List<String> operands = all(each.operands(), scope);
    Map<Column, String> names = new LinkedHashMap<>();
    each.parameters().forEach(parameter -> names.put(parameter, plans.alias()));
    String element = names.values().iterator().next();
    String lambda = ", lambda " + element + ": " + write(each.body(), Scope.NONE.with(names)) + ")";
    return operands.size() == 1
        ? "list_transform(" + operands.getFirst() + lambda
        : "invoke(lambda "
            + String.join(", ", names.values())
            + ": list_transform("
            + element
            + lambda
            + ", "
            + String.join(", ", operands)
            + ")";
  }

  private String subquery(Plan query, Scope scope) {
    costlyTerms++;
    return plans.subquery(query, scope);
  }

  /**
   * DuckDB's own check for a second row also fails for the rows whose CASE or WHERE never asks for
   * the value. So the subquery only counts, and the error is raised where its value is used.
   */
  private String scalar(Plan query, Scope scope) {
    if (hasAtMostOneRow(query)) {
      return subquery(query, scope);
    }
    String counted =
        "(SELECT {n: count(*), v: first(v)} FROM "
            + subquery(query, scope)
            + " AS "
            + plans.alias()
            + "(v))";
    return "invoke(lambda found: CASE WHEN found.n > 1 THEN "
        + raise(QueryError.MANY_ROWS, List.of())
        + " ELSE found.v END, "
        + counted
        + ")";
  }

  private String anyRow(Expr.AnyRow any, Scope scope) {
    if (any.operator() == Comparison.DISTINCT || any.operator() == Comparison.NOT_DISTINCT) {
      Expr match = new Expr.Compare(any.operator(), any.value(), any.query().columns().getFirst());
      return write(new Expr.Exists(new Plan.Filter(any.query(), match)), scope);
    }
    return "("
        + write(any.value(), scope)
        + symbol(any.operator())
        + "ANY "
        + subquery(any.query(), scope)
        + ")";
  }

  private String call(Expr.Call call, Scope scope) {
    String text = call.function().duckDbForm().templateFor(call);
    if (text == null || call.function().isVolatile()) {
      costlyTerms++;
    }
    if (text == null) {
      Expr.Call carried = ExactArguments.of(call);
      return callbacks.call(carried, all(carried.arguments(), scope));
    }
    Template template =
        new Template(
            text.contains(Templates.JAVA) ? text.replace(Templates.JAVA, javaCall(call)) : text);
    List<String> arguments = new ArrayList<>();
    Map<String, String> bound = bind(template, call.arguments(), scope, "", arguments);
    String sql = template.fill(arguments);
    return bound.isEmpty()
        ? "(" + sql + ")"
        : "invoke(lambda "
            + String.join(", ", bound.keySet())
            + ": "
            + sql
            + ", "
            + String.join(", ", bound.values())
            + ")";
  }

  /** A template that calls the entry's Java body. */
  private String javaCall(Expr.Call call) {
    return callbacks.call(
        call, IntStream.range(0, call.arguments().size()).mapToObj(i -> "{" + i + "}").toList());
  }

  /** Writes a table function's query, in parentheses. */
  String fillQuery(String text, List<Expr> values, Scope scope) {
    Template template = new Template(text);
    String alias = plans.alias();
    List<String> arguments = new ArrayList<>();
    Map<String, String> bound = bind(template, values, scope, alias + ".", arguments);
    String query = "(" + template.fill(arguments) + ")";
    if (bound.isEmpty()) {
      return query;
    }
    String items = SqlText.list(bound.entrySet(), item -> item.getValue() + " AS " + item.getKey());
    return "(SELECT called.* FROM (SELECT "
        + items
        + ") AS "
        + alias
        + ", LATERAL "
        + query
        + " AS called)";
  }

  /**
   * Writes a template's arguments. If one must not be repeated, all that are computed get a name,
   * since a lambda's body can hold no subquery.
   *
   * @param arguments receives what stands for each argument in the template
   * @return the SQL of each name
   */
  private Map<String, String> bind(
      Template template, List<Expr> values, Scope scope, String qualifier, List<String> arguments) {
    int[] uses = template.uses(values.size());
    boolean binds = false;
    for (int i = 0; i < uses.length; i++) {
      int before = costlyTerms;
      String sql = uses[i] == 0 ? "" : write(values.get(i), scope);
      boolean costly = costlyTerms > before;
      binds |=
          uses[i] > 1
              && (costly || sql.length() > LONGEST_REPEATED)
              && !(values.get(i) instanceof Expr.Constant);
      binds |= costly && template.text().contains("lambda ");
      arguments.add(sql);
    }
    Map<String, String> bound = new LinkedHashMap<>();
    for (int i = 0; binds && i < uses.length; i++) {
      if (uses[i] > 0 && !(values.get(i) instanceof Expr.Constant)) {
        bound.put("a_" + i, arguments.set(i, qualifier + "a_" + i));
      }
    }
    return bound;
  }
}
