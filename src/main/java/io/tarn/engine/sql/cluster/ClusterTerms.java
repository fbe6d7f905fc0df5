package io.tarn.engine.sql.cluster;

import io.tarn.engine.sql.Scope;
import io.tarn.engine.sql.Select;
import io.tarn.engine.sql.SqlText;
import io.tarn.engine.sql.Template;
import io.tarn.engine.sql.TermWriter;
import io.tarn.engine.sql.form.Forms;
import io.tarn.engine.sql.form.Vocabulary;
import io.tarn.engine.sql.form.Word;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.collation.OrderKeys;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes expressions. {@link Subqueries} has left only the queries that engines take as they are.
 */
final class ClusterTerms extends TermWriter {
  /** An operand whose SQL is longer than this is not written twice. */
  private static final int LONGEST_REPEATED = 400;

  private final ClusterBlocks blocks;
  private final Grammar grammar;
  private final Forms forms;
  private final Deferrals deferrals;

  ClusterTerms(ClusterBlocks blocks, Grammar grammar, Forms forms, Deferrals deferrals) {
    this.blocks = blocks;
    this.grammar = grammar;
    this.forms = forms;
    this.deferrals = deferrals;
  }

  @Override
  public String write(Expr expr, Scope scope) {
    return switch (expr) {
      case Column column -> scope.sqlOf(column);
      case Expr.Constant(var value, var type) -> grammar.literal(value, type);
      case Expr.Call call -> call(call, scope);
      case Expr.Case choice -> choice(choice, scope);
      case Expr.Coalesce first -> coalesce(first, scope);
      case Expr.Fail fail -> fail(fail, scope);
      case Expr.Subquery(var query, _) -> blocks.subquery(query, scope);
      case Expr.Aggregate call -> aggregate(call, List.of(), scope);
      case Expr.Window window -> window(window, List.of(), scope);
      case Expr.Compare(var operator, var left, var right) -> compare(operator, left, right, scope);
      case Expr.And(var operands) -> SqlText.balanced(all(operands, scope), " AND ");
      case Expr.Or(var operands) -> SqlText.balanced(all(operands, scope), " OR ");
      case Expr.Not(var operand) -> "(NOT " + write(operand, scope) + ")";
      case Expr.IsNull(var operand) -> "(" + write(operand, scope) + " IS NULL)";
      case Expr.InList test -> among(test, scope);
      case Expr.Exists(var query) -> "(EXISTS " + blocks.subquery(query, scope) + ")";
      case Expr.AnyRow(_, var value, var query) ->
          "(" + write(value, scope) + " IN " + blocks.subquery(query, scope) + ")";
      case Expr.Field(var row, int index, _) ->
          "(" + write(row, scope) + ")." + Templates.fieldName(index);
      case Expr.Let(var name, var value, var body) -> {
        String alias = blocks.alias();
        yield grammar.let(alias, write(value, scope), write(body, scope.with(Map.of(name, alias))));
      }
      case Expr.Each each -> each(each, scope);
      case Expr.Variable _, Expr.SessionCall _, Expr.RoutineCall _ ->
          throw new IllegalArgumentException("not closed: " + expr.getClass());
    };
  }

  @Override
  public String aggregate(Expr.Aggregate call, List<Select.Key> arrival, Scope scope) {
    return new ClusterAggregates(this, grammar, scope).aggregate(call, arrival);
  }

  @Override
  public String window(Expr.Window window, List<Select.Key> arrival, Scope scope) {
    return new ClusterAggregates(this, grammar, scope).window(window, arrival);
  }

  @Override
  protected String branch(Expr result, Type type, Scope scope) {
    String sql = write(result, scope);
    return grammar.type(result.type()).equals(grammar.type(type)) ? sql : grammar.cast(sql, type);
  }

  private String fail(Expr.Fail fail, Scope scope) {
    Operands operands = new Operands();
    Expr rest = operands.expr(fail);
    return deferrals.raise(rest, operands.columns(), all(operands.values(), scope));
  }

  private String each(Expr.Each each, Scope scope) {
    List<Column> parameters = each.parameters();
    Map<Column, String> names = new HashMap<>();
    parameters.forEach(parameter -> names.put(parameter, blocks.alias()));
    String sql =
        "transform(%s, %s -> %s)"
            .formatted(
                write(each.operands().getFirst(), scope),
                names.get(parameters.getFirst()),
                write(each.body(), Scope.NONE.with(names)));
    for (int i = 1; i < parameters.size(); i++) {
      sql =
          grammar.let(
              Objects.requireNonNull(names.get(parameters.get(i))),
              write(each.operands().get(i), scope),
              sql);
    }
    return sql;
  }

  private String among(Expr.InList test, Scope scope) {
    if (isNested(test.value().type())
        || test.candidates().stream().anyMatch(this::mayBeUnorderedNaN)) {
      return write(
          Expr.or(
              test.candidates().stream()
                  .<Expr>map(each -> new Expr.Compare(Comparison.EQUAL, test.value(), each))
                  .toList()),
          scope);
    }
    return inList(test, scope);
  }

  /** Whether engines would compare the type's values by their parts, each in its own way. */
  static boolean isNested(Type type) {
    return type instanceof Type.Array || type instanceof Type.Row || type == Type.Simple.INTERVAL;
  }

  /** The keys of an ordering, which engines must be able to compare. */
  void requireOrdered(List<SortKey> keys) {
    keys.stream().map(SortKey::value).forEach(this::requireOrdered);
  }

  void requireOrdered(Expr value) {
    if (isNested(value.type()) && !(value instanceof Expr.Constant)) {
      throw grammar.refusal("the order of arrays, rows or intervals");
    }
  }

  /** Trino sorts NaN after the numbers only in an ascending order with NULL last. */
  @Override
  public List<Select.Key> keys(List<SortKey> keys, Scope scope) {
    List<Select.Key> written = new ArrayList<>();
    for (SortKey key : keys) {
      for (Select.Key plain : super.keys(List.of(key), scope)) {
        if (misplacesNaN(key)) {
          written.add(new Select.Key(grammar.word(Word.IS_NAN, plain.value()), plain.direction()));
        }
        written.add(plain);
      }
    }
    return written;
  }

  boolean misplacesNaN(SortKey key) {
    return mayBeUnorderedNaN(key.value()) && (key.descending() || key.nullsFirst());
  }

  boolean mayBeUnorderedNaN(Expr value) {
    return Numbers.isFloating(value.type())
        && !grammar.has(Grammar.Trait.ORDERS_NAN)
        && !(value instanceof Expr.Constant(Number number, _)
            && !Double.isNaN(number.doubleValue()));
  }

  private String compare(Comparison operator, Expr left, Expr right, Scope scope) {
    if (operator == Comparison.GREATER || operator == Comparison.GREATER_OR_EQUAL) {
      return compare(
          operator == Comparison.GREATER ? Comparison.LESS : Comparison.LESS_OR_EQUAL,
          right,
          left,
          scope);
    }
    if (left.type() == Type.Simple.INTERVAL) {
      Type key = OrderKeys.NUMBER;
      return compare(
          operator,
          OrderKeys.OF_INTERVAL.call(key, left),
          OrderKeys.OF_INTERVAL.call(key, right),
          scope);
    }
    if (operator.needsOrder()) {
      requireOrdered(left);
      requireOrdered(right);
    }
    return fill(comparison(operator, left, right), List.of(left, right), scope);
  }

  private String comparison(Comparison operator, Expr left, Expr right) {
    String plain = "{0}" + symbol(operator) + "{1}";
    String leftIsNaN = grammar.word(Word.IS_NAN, "{0}");
    String rightIsNaN = grammar.word(Word.IS_NAN, "{1}");
    return switch (operator) {
      case EQUAL, NOT_EQUAL ->
          isNested(left.type()) || (mayBeUnorderedNaN(left) && mayBeUnorderedNaN(right))
              ? "CASE WHEN {0} IS NOT NULL AND {1} IS NOT NULL THEN {0}%s{1} END"
                  .formatted(
                      symbol(
                          operator == Comparison.EQUAL
                              ? Comparison.NOT_DISTINCT
                              : Comparison.DISTINCT))
              : plain;
      case LESS ->
          mayBeUnorderedNaN(right)
              ? "%s OR (%s AND NOT %s)".formatted(plain, rightIsNaN, leftIsNaN)
              : plain;
      case LESS_OR_EQUAL ->
          mayBeUnorderedNaN(right)
              ? "%s OR (%s AND {0} IS NOT NULL)".formatted(plain, rightIsNaN)
              : plain;
      case NOT_DISTINCT ->
          !grammar.has(Grammar.Trait.HASHES_NULLS)
                  && !(left instanceof Expr.Constant || right instanceof Expr.Constant)
                  && anyValueOf(left.type()) instanceof String filler
              ? "COALESCE({0}, %1$s) = COALESCE({1}, %1$s) AND ({0} IS NULL) = ({1} IS NULL)"
                  .formatted(filler)
              : plain;
      default -> plain;
    };
  }

  private @Nullable String anyValueOf(Type type) {
    if (Numbers.isExact(type) && !Numerics.isHeldAsText(type)) {
      return grammar.cast("0", type);
    }
    if (type == Type.Simple.DATE || grammar.type(type).equals(grammar.type(Vocabulary.TIMESTAMP))) {
      return grammar.cast("DATE '1970-01-01'", type);
    }
    return grammar.type(type).equals(grammar.type(Type.STRING)) ? "''" : null;
  }

  private String call(Expr.Call call, Scope scope) {
    String form = forms.template(call);
    if (form == null) {
      throw grammar.refusal(
          "the function %s(%s)"
              .formatted(
                  call.function().name(),
                  SqlText.list(call.arguments(), each -> TypeIdentity.name(each.type()))));
    }
    Template template = new Template(form);
    if (template.has(Forms.ERROR) || template.has(Forms.RARE)) {
      String deferral = deferral(call);
      template =
          template
              .with(Forms.RARE, deferral)
              .with(
                  Forms.ERROR,
                  forms.givesNullForErrors(call) ? grammar.literal(null, call.type()) : deferral);
    }
    return fill(template.text(), call.arguments(), scope);
  }

  /** A template that leaves a call to Java, unless a NULL argument decides it. */
  private String deferral(Expr.Call call) {
    List<Expr> arguments = new ArrayList<>(call.arguments());
    List<Column> operands = new ArrayList<>();
    List<String> places = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      if (!(arguments.get(i) instanceof Expr.Constant(Object value, _) && value != null)) {
        operands.add(Column.fresh("", arguments.get(i).type()));
        arguments.set(i, operands.getLast());
        places.add("{" + i + "}");
      }
    }
    String raise =
        deferrals.raise(new Expr.Call(call.function(), arguments, call.type()), operands, places);
    return call.function().acceptsNulls() || places.isEmpty()
        ? raise
        : "CASE WHEN %s IS NOT NULL THEN %s END"
            .formatted(String.join(" IS NOT NULL AND ", places), raise);
  }

  /** An operand that is used twice gets a name if it is long or volatile. */
  private String fill(String text, List<Expr> operands, Scope scope) {
    Template template = new Template(text);
    int[] uses = template.uses(operands.size());
    List<String> written = new ArrayList<>();
    Map<String, String> named = new LinkedHashMap<>();
    for (int i = 0; i < uses.length; i++) {
      Expr operand = operands.get(i);
      String sql = uses[i] == 0 ? "" : write(operand, scope);
      if (uses[i] > 1
          && !(operand instanceof Expr.Constant)
          && (sql.length() > LONGEST_REPEATED || Contents.of(operand).isVolatile())) {
        String name = blocks.alias();
        named.put(name, sql);
        sql = name;
      }
      written.add(sql);
    }
    String sql = "(" + template.fill(written) + ")";
    for (Map.Entry<String, String> each : named.entrySet()) {
      sql = grammar.let(each.getKey(), each.getValue(), sql);
    }
    return text.equals("{0}") ? written.getFirst() : sql;
  }
}
