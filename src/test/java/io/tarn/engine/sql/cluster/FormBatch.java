package io.tarn.engine.sql.cluster;

import io.tarn.analysis.Samples;
import io.tarn.analysis.Trial;
import io.tarn.engine.RealEngine;
import io.tarn.engine.sql.form.Forms;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.eval.Bindings;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.arithmetic.Arithmetic;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.result.Rows;
import io.tarn.ir.schema.RemoteEngine;
import io.tarn.ir.type.Type;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates many expressions over the same sample rows, in Java and in one query. So that a value
 * that is left to Java does not end the query, each expression is written twice, with NULL and with
 * some value in the place of its failures: where the two differ, it would have failed.
 */
final class FormBatch {
  private static final int ROWS = 72;

  /** These reach each level of a dictionary's order, and each way to read a number or a date. */
  private static final List<String> MORE_TEXTS =
      List.of(
          "O'Brien-Smith",
          "a@b.c <d> 1+1=2",
          "Ærø Straße",
          "Łódź Åsa Würz",
          "Ёлка й",
          "Άλφας",
          "€5 — ½",
          "中文",
          "03/05/2024",
          "-0",
          "12345678901234.123456",
          "\u017Fk $1");

  private static final String FAILS = "an error";

  /** What became of the values. */
  static final class Tally {
    final List<String> differences = new ArrayList<>();
    int expressions;
    int agreed;
    int refused;

    @Override
    public String toString() {
      return "in %d expressions, %d values agreed, %d were refused by name, and %d expressions differed"
          .formatted(expressions, agreed, refused, differences.size());
    }
  }

  /** An expression over the batch's columns, with Java's answer for each row. */
  private record Call(Expr expr, List<String> expected) {}

  private final Statement statement;
  private final Grammar grammar;
  private final Forms forms;
  private final Random random;
  private final Tally tally;
  private final Column number = Column.fresh("", Type.Int.INT64);
  private final Map<List<Object>, Column> inputs = new LinkedHashMap<>();
  private final List<Expr> expressions;
  private final List<Column> columns = new ArrayList<>(List.of(number));
  private final List<@Nullable Object[]> rows = new ArrayList<>();

  FormBatch(
      Statement statement,
      Grammar grammar,
      Forms forms,
      List<Expr> given,
      Random random,
      Tally tally) {
    this.statement = statement;
    this.grammar = grammar;
    this.forms = forms;
    this.random = random;
    this.tally = tally;
    expressions = given.stream().map(this::overInputs).toList();
    columns.addAll(inputs.values());
    for (long i = 0; i < ROWS; i++) {
      rows.add(Arrays.copyOf(new Object[] {i}, columns.size()));
    }
    inputs.forEach((key, column) -> {
      List<@Nullable Object> samples = samples(column.type());
      for (int i = 0; i < ROWS; i++) {
        rows.get(i)[columns.indexOf(column)] =
            samples.get(
                key.getLast().equals(0) ? i % samples.size() : random.nextInt(samples.size()));
      }
    });
  }

  static List<Type> inputsOf(Expr expr) {
    return Contents.of(expr).freeColumns().stream().map(Column::type).toList();
  }

  private Expr overInputs(Expr expr) {
    Map<Column, Column> shared = new HashMap<>();
    for (Column column : Contents.of(expr).freeColumns()) {
      shared.put(
          column,
          inputs.computeIfAbsent(List.of(column.type(), shared.size()), _ -> column.copy()));
    }
    return Rewriter.substituting(shared).expr(expr);
  }

  private List<@Nullable Object> samples(Type type) {
    List<@Nullable Object> samples = new ArrayList<>(Samples.of(type, random));
    if (Numbers.isFloating(type)) {
      samples.add(type == Type.Simple.REAL ? (Object) 0.125f : (Object) 1.005);
    }
    if (type instanceof Type.Text text
        && !text.padded()
        && (text.length() == Type.UNLIMITED || text.length() >= 20)) {
      MORE_TEXTS.stream()
          .filter(each -> text.length() == Type.UNLIMITED || each.length() <= text.length())
          .forEach(samples::add);
    }
    samples.removeIf(value -> {
      try {
        return grammar.literal(value, type).isEmpty();
      } catch (SqlException _) {
        return true;
      }
    });
    return samples;
  }

  void run() {
    List<Call> calls = expressions.stream().map(this::inJava).toList();
    tally.expressions += calls.size();
    // An engine's own check, such as that of a sum, ends a query, so those errors are tried alone.
    Map<Boolean, List<Call>> byOwnChecks =
        calls.stream().collect(Collectors.partitioningBy(call -> mayFailByItself(call.expr())));
    compare(
        calls,
        call ->
            row ->
                !(byOwnChecks.get(true).contains(call) && call.expected().get(row).equals(FAILS)));
    for (Call call : byOwnChecks.get(true)) {
      int row = call.expected().indexOf(FAILS);
      if (row >= 0 && random.nextInt(4) == 0) {
        compareError(call, row);
      }
    }
  }

  private static boolean mayFailByItself(Expr expr) {
    Set<ScalarFunction> entries =
        Set.of(Arithmetic.ADD, Arithmetic.SUBTRACT, Arithmetic.MULTIPLY, Arithmetic.NEGATE);
    return Contents.of(expr)
        .exprs()
        .anyMatch(part -> part instanceof Expr.Call call && entries.contains(call.function()));
  }

  /**
   * A row is left out if a number in it may be the length of a result that would take gigabytes.
   */
  private Call inJava(Expr expr) {
    Evaluation java = Evaluator.compile(expr, columns);
    Set<Column> read = Contents.of(expr).freeColumns();
    boolean grows =
        Contents.of(expr)
            .exprs()
            .anyMatch(part ->
                part instanceof Expr.Call
                    && (part.type() instanceof Type.Text || part.type() instanceof Type.Array));
    List<String> expected = new ArrayList<>();
    for (@Nullable Object[] row : rows) {
      if (grows
          && read.stream()
              .anyMatch(column ->
                  row[columns.indexOf(column)] instanceof Number size
                      && Math.abs(size.doubleValue()) > 300
                      && (expr.type() instanceof Type.Array
                          || Math.abs(size.doubleValue()) < 3e9))) {
        expected.add("");
        continue;
      }
      try {
        expected.add(Trial.show(java.evaluate(Bindings.NONE, row)));
      } catch (SqlException _) {
        // An engine need not compute an operand beside one that is NULL.
        expected.add(
            read.stream().anyMatch(column -> row[columns.indexOf(column)] == null) ? "" : FAILS);
      }
    }
    return new Call(expr, expected);
  }

  private void compare(List<Call> calls, Function<Call, IntPredicate> tried) {
    List<Expr> masked = new ArrayList<>();
    for (Call call : calls) {
      List<Expr> skipped =
          IntStream.range(0, ROWS)
              .filter(row -> call.expected().get(row).isEmpty() || !tried.apply(call).test(row))
              .<Expr>mapToObj(Expr::bigint)
              .toList();
      masked.add(
          skipped.isEmpty()
              ? call.expr()
              : Expr.choose(
                  new Expr.InList(number, skipped), Expr.nullOf(call.expr().type()), call.expr()));
    }
    List<List<String>> withNulls;
    List<List<String>> withValues;
    try {
      withNulls = inEngine(masked, rows, failingAs(_ -> null));
      withValues =
          withNulls.equals(calls.stream().map(Call::expected).toList())
              ? withNulls
              : inEngine(masked, rows, failingAs(type -> samples(type).getLast()));
    } catch (SqlException failure) {
      if (calls.size() == 1) {
        tally.differences.add(
            Trial.describe(calls.getFirst().expr()) + ": " + failure.getMessage());
      } else {
        compare(calls.subList(0, calls.size() / 2), tried);
        compare(calls.subList(calls.size() / 2, calls.size()), tried);
      }
      return;
    }
    for (int i = 0; i < calls.size(); i++) {
      judge(calls.get(i), tried.apply(calls.get(i)), withNulls.get(i), withValues.get(i));
    }
  }

  private void judge(
      Call call, IntPredicate tried, List<String> withNulls, List<String> withValues) {
    boolean isConfirmed = false;
    for (int row = 0; row < ROWS; row++) {
      String expected = call.expected().get(row);
      String actual = withNulls.get(row).equals(withValues.get(row)) ? withNulls.get(row) : FAILS;
      if (expected.isEmpty() || !tried.test(row)) {
        continue;
      } else if (!actual.equals(expected) && !actual.equals(FAILS)) {
        // What surrounds a failure may have hidden it, and then will have in the other rows too.
        actual = isConfirmed && actual.equals("NULL") ? FAILS : alone(call, row);
        if (!actual.equals(expected) && !actual.equals(FAILS)) {
          tally.differences.add(describe(call, row) + ": Java " + expected + ", SQL " + actual);
          return;
        }
        isConfirmed = true;
      }
      tally.agreed += actual.equals(expected) ? 1 : 0;
      tally.refused += actual.equals(expected) ? 0 : 1;
    }
  }

  private String alone(Call call, int row) {
    try {
      return inEngine(List.of(call.expr()), rows.subList(row, row + 1), new Deferrals(grammar))
          .getFirst()
          .getFirst();
    } catch (SqlException error) {
      return error.condition() == GeneralError.ENGINE_FAILED ? error.getMessage() : FAILS;
    }
  }

  private void compareError(Call call, int row) {
    Function<Runnable, String> outcome =
        action -> {
          try {
            action.run();
            return "no error";
          } catch (SqlException error) {
            return error.condition().name();
          }
        };
    String java =
        outcome.apply(
            () -> Evaluator.compile(call.expr(), columns).evaluate(Bindings.NONE, rows.get(row)));
    String sql =
        outcome.apply(() ->
            inEngine(List.of(call.expr()), rows.subList(row, row + 1), new Deferrals(grammar)));
    if (!sql.equals(java) && !sql.equals(GeneralError.INEXPRESSIBLE.name())) {
      tally.differences.add(describe(call, row) + ": Java " + java + ", SQL " + sql);
    }
  }

  private String describe(Call call, int row) {
    return Trial.describe(call.expr())
        + " on "
        + Contents.of(call.expr()).freeColumns().stream()
            .map(column -> Trial.show(rows.get(row)[columns.indexOf(column)]))
            .toList();
  }

  private Deferrals failingAs(Function<Type, @Nullable Object> standIn) {
    return new Deferrals(grammar) {
      @Override
      String raise(Expr value, List<Column> operands, List<String> sql) {
        return grammar.literal(standIn.apply(value.type()), value.type());
      }
    };
  }

  /** The values of each expression. The window keeps Trino from copying them into every row. */
  private List<List<String>> inEngine(
      List<Expr> values, List<@Nullable Object[]> given, Deferrals deferrals) {
    Set<Column> read = new LinkedHashSet<>(List.of(number));
    values.forEach(value -> read.addAll(Contents.of(value).freeColumns()));
    Plan input =
        new Plan.Values(
            List.copyOf(read),
            given.stream()
                .map(row ->
                    read.stream()
                        .<Expr>map(column ->
                            new Expr.Constant(row[columns.indexOf(column)], column.type()))
                        .toList())
                .toList());
    List<Computed> outputs =
        new ArrayList<>(values.stream().map(value -> Computed.fresh("", value)).toList());
    outputs.add(new Computed(number, number));
    if (RealEngine.chosenKind() == RemoteEngine.Kind.TRINO) {
      Expr count =
          new Expr.Window(
              Expr.Aggregate.of(AggregateFunction.COUNT_ROWS, Type.Int.INT64),
              List.of(),
              List.of(),
              null);
      input = new Plan.Window(input, List.of(Computed.fresh("", count)));
      outputs.addAll(Computed.passing(List.of(input.columns().getLast())));
    }
    Plan plan = new Plan.Project(input, outputs);
    Transfer transfer = new Transfer(grammar);
    String sql =
        new ClusterBlocks(grammar, forms, deferrals)
            .query(plan, false, (i, value) -> transfer.item(value, plan.columns().get(i).type()));
    Map<Object, @Nullable Object[]> results = new TreeMap<>();
    try (Rows result = new ResultRows(statement.executeQuery(sql), plan.columns(), deferrals)) {
      while (result.next()) {
        results.put(result.get(values.size()), result.row(values.size()));
      }
    } catch (SQLException e) {
      throw deferrals.explain(e);
    }
    return IntStream.range(0, values.size())
        .mapToObj(i -> results.values().stream().map(row -> Trial.show(row[i])).toList())
        .toList();
  }
}
