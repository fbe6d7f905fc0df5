package io.tarn.analysis;

import io.tarn.engine.EngineConnection;
import io.tarn.ir.error.Condition;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.eval.Bindings;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.TableFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import io.tarn.sqlfile.TypeSpelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Evaluates one expression over sample rows, in Java and in an engine. */
public final class Trial {
  private final EngineConnection connection;
  private final Expr expr;
  private final List<Column> columns;
  private final List<Evaluation> evaluations;

  Trial(EngineConnection connection, Expr expr) {
    this.connection = connection;
    this.expr = expr;
    this.columns =
        parts(expr).stream()
            .filter(Column.class::isInstance)
            .map(Column.class::cast)
            .distinct()
            .toList();
    this.evaluations =
        parts(expr).stream()
            .filter(part -> !(part instanceof Expr.Fail))
            .map(part -> Evaluator.compile(part, columns))
            .toList();
  }

  static List<Expr> parts(Expr expr) {
    List<Expr> parts = new ArrayList<>();
    var _ =
        new Rewriter() {
          @Override
          public Expr expr(Expr part) {
            parts.add(part);
            return super.expr(part);
          }
        }.expr(expr);
    return parts;
  }

  /** The rows that succeed in Java go to the engine together, and one for each error alone. */
  Optional<String> difference(RandomGenerator random, int count) {
    Evaluation java = Evaluator.compile(expr, columns);
    List<@Nullable Object[]> good = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    Map<String, @Nullable Object[]> bad = new LinkedHashMap<>();
    for (@Nullable Object[] row : rows(random, count)) {
      try {
        expected.add(show(java.evaluate(Bindings.NONE, row)));
        good.add(row);
      } catch (SqlException error) {
        if (errorsIn(row) == 1) {
          bad.putIfAbsent(error.condition().name(), row);
        }
      }
    }
    Optional<String> first = Optional.empty();
    if (!good.isEmpty() && !inEngine(good).equals(expected)) {
      first =
          IntStream.range(0, good.size())
              .mapToObj(i -> alone(good.get(i), expected.get(i)))
              .flatMap(Optional::stream)
              .findFirst()
              .or(() -> Optional.of(describe(expr) + " differs only on many rows"));
    }
    return first.or(() ->
        bad.entrySet().stream()
            .flatMap(error -> alone(error.getValue(), error.getKey()).stream())
            .findFirst());
  }

  /** How many errors the row holds. Which of several comes first is left open. */
  private int errorsIn(@Nullable Object[] row) {
    Set<Condition> errors = new HashSet<>();
    for (Evaluation part : evaluations) {
      try {
        var _ = part.evaluate(Bindings.NONE, row);
      } catch (SqlException error) {
        errors.add(error.condition());
      }
    }
    return errors.size();
  }

  private List<@Nullable Object[]> rows(RandomGenerator random, int count) {
    List<List<@Nullable Object>> samples =
        columns.stream()
            .map(column ->
                Samples.of(column.type(), random).stream().filter(this::isAffordable).toList())
            .toList();
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int i = 0; i < (samples.size() == 1 ? samples.getFirst().size() : count); i++) {
      @Nullable Object[] row = new Object[samples.size()];
      for (int j = 0; j < row.length; j++) {
        int size = samples.get(j).size();
        row[j] = samples.get(j).get(j == 0 ? i % size : random.nextInt(size));
      }
      rows.add(row);
    }
    return rows;
  }

  /** A number may be the length of the result, which could then take gigabytes. */
  private boolean isAffordable(@Nullable Object value) {
    if (expr.type() instanceof Type.Array && value instanceof Number number) {
      return Math.abs(number.doubleValue()) <= 100;
    }
    return !(expr.type() instanceof Type.Text
        && value instanceof Number number
        && number.doubleValue() > 1e4
        && number.doubleValue() < 1e9);
  }

  private Optional<String> alone(@Nullable Object[] row, String expected) {
    String actual = inEngine(Collections.singletonList(row)).getFirst();
    return actual.equals(expected)
        ? Optional.empty()
        : Optional.of(
            "%s on %s: Java %s, SQL %s"
                .formatted(describe(expr), Arrays.deepToString(row), expected, actual));
  }

  private List<String> inEngine(List<@Nullable Object[]> rows) {
    List<String> results = new ArrayList<>();
    Plan given =
        new Plan.TableCall(
            new TableFunction("rows", _ -> _ -> rows, _ -> null), List.of(), columns);
    try (Rows result =
        connection.query(new Plan.Project(given, List.of(Computed.fresh("", expr))))) {
      while (result.next()) {
        results.add(show(result.get(0)));
      }
      return results;
    } catch (SqlException error) {
      return List.of(error.condition().name());
    }
  }

  /** Libraries of mathematics may differ in the last digits, and SQL has one zero. */
  public static String show(@Nullable Object value) {
    return switch (value) {
      case null -> "NULL";
      case List<?> parts -> parts.stream().map(Trial::show).toList().toString();
      case byte[] bytes -> HexFormat.of().formatHex(bytes);
      case Double number -> String.format(Locale.ROOT, "%.11e", number + 0.0);
      case Float number -> Float.toString(number + 0.0f);
      default -> "'" + value + "'";
    };
  }

  public static String describe(Expr expr) {
    return switch (expr) {
      case Column column -> TypeSpelling.of(column.type());
      case Expr.Constant constant -> show(constant.value());
      case Expr.Call(var function, var arguments, var type) ->
          function
              + arguments.stream().map(Trial::describe).toList().toString()
              + ":"
              + TypeSpelling.of(type);
      default ->
          parts(expr).stream()
              .filter(Expr.Call.class::isInstance)
              .map(Trial::describe)
              .toList()
              .toString();
    };
  }
}
