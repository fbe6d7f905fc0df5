package io.tarn.runtime;

import io.tarn.ir.error.DataError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.SortKey;
import io.tarn.runtime.memory.Accumulator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a simple plan over rows that are already in the JVM: constants, the catalog, and small
 * tables. A call of the engine costs as much as a thousand such statements.
 */
final class LocalPlan {
  private final List<TableRows> tables = new ArrayList<>();

  /** The rows of each table, in the innermost run. */
  private List<List<@Nullable Object[]>> fetched = List.of();

  private @Nullable Operator root;
  private boolean mayComputeUnread;
  private boolean isVolatile;

  @FunctionalInterface
  private interface Operator {
    Stream<@Nullable Object[]> rows(Frame frame);
  }

  private LocalPlan() {}

  static @Nullable LocalPlan of(Plan plan) {
    if (!isSimple(plan)) {
      return null;
    }
    LocalPlan local = new LocalPlan();
    local.root = local.compile(plan);
    Contents contents = Contents.of(plan);
    local.isVolatile = contents.isVolatile();
    local.mayComputeUnread =
        contents.plans().anyMatch(LocalPlan::dropsComputed)
            && contents.plans().noneMatch(Plan.Numbered.class::isInstance);
    return local;
  }

  /** The rows, or null if only the engine can give them. */
  @Nullable List<@Nullable Object[]> rows(Frame frame) {
    Connection connection = frame.connection();
    List<List<@Nullable Object[]>> inputs = new ArrayList<>(tables.size());
    for (TableRows table : tables) {
      List<@Nullable Object[]> rows = table.fetch(frame);
      if (rows == null) {
        return null;
      }
      inputs.add(rows);
    }
    if (isVolatile) {
      connection.outcome().usedVolatile();
    }
    List<List<@Nullable Object[]>> outer = fetched;
    fetched = inputs;
    try {
      return Objects.requireNonNull(root).rows(frame).toList();
    } catch (SqlException e) {
      // The error may lie in a row or column that nothing reads, which an engine leaves out.
      if (mayComputeUnread
          && e.condition() instanceof DataError
          && !connection.outcome().hasEscaped(e)) {
        return null;
      }
      throw e;
    } finally {
      fetched = outer;
    }
  }

  private static boolean isSimple(Plan plan) {
    return switch (plan) {
      case Plan.Values _, Plan.SessionScan _, Plan.RoutineScan _ -> true;
      case Plan.Scan scan -> scan.asOf() == null;
      case Plan.Project(var input, var outputs) ->
          isSimple(input)
              && outputs.stream().allMatch(output -> fitsEachRow(output.value(), input));
      case Plan.Filter(var input, var condition) ->
          isSimple(input) && fitsEachRow(condition, input);
      case Plan.Sort(var input, var keys) ->
          isSimple(input) && keys.stream().allMatch(key -> fitsEachRow(key.value(), input));
      case Plan.Limit limit -> isSimple(limit.input());
      case Plan.Join(var kind, var left, var right, var condition, var lateral) ->
          (kind == Plan.JoinKind.INNER || kind == Plan.JoinKind.LEFT)
              && !lateral
              && condition.equals(Expr.TRUE)
              && isOneRow(left)
              && isSimple(left)
              && isSimple(right);
      case Plan.Numbered numbered -> isSimple(numbered.input());
      case Plan.UnionAll union -> union.inputs().stream().allMatch(LocalPlan::isSimple);
      case Plan.Aggregate(var input, var keys, var sets, var calls) ->
          keys.isEmpty()
              && sets.isEmpty()
              && isSimple(input)
              && calls.stream()
                  .allMatch(call ->
                      call.value() instanceof Expr.Aggregate each
                          && Accumulator.supports(each)
                          && !each.distinct()
                          && fitsEachRow(call.value(), input));
      default -> false;
    };
  }

  /** Whether a node leaves out rows or columns that were computed below it. */
  private static boolean dropsComputed(Plan plan) {
    Plan input =
        switch (plan) {
          case Plan.Filter filter -> filter.input();
          case Plan.Limit limit -> limit.input();
          case Plan.Aggregate aggregate -> aggregate.input();
          case Plan.Project(var source, var outputs)
              when !Contents.of(new Plan.Project(Plan.ONE_ROW, outputs))
                  .freeColumns()
                  .containsAll(source.columns()) ->
              source;
          default -> Plan.ONE_ROW;
        };
    return Contents.of(input)
        .plans()
        .anyMatch(below ->
            below instanceof Plan.Project project
                && !project.outputs().stream()
                    .allMatch(output -> output.value() instanceof Column));
  }

  /** A subquery would run once for each row. */
  private static boolean fitsEachRow(Expr expr, Plan input) {
    return expr instanceof Column
        || isOneRow(input)
        || Contents.of(expr).plans().findAny().isEmpty();
  }

  private static boolean isOneRow(Plan plan) {
    return switch (plan) {
      case Plan.Values values -> values.rows().size() == 1;
      case Plan.Project project -> isOneRow(project.input());
      case Plan.Filter filter -> isOneRow(filter.input());
      case Plan.Numbered numbered -> isOneRow(numbered.input());
      default -> false;
    };
  }

  private Operator compile(Plan plan) {
    return switch (plan) {
      case Plan.Values(_, var rows) -> {
        List<Evaluation[]> cells = rows.stream().map(row -> all(row, List.of())).toList();
        yield frame -> cells.stream().map(row -> evaluate(row, frame, Evaluation.NO_ROW));
      }
      case Plan.Scan scan -> scan(scan, Expr.TRUE);
      case Plan.SessionScan(var table, var arguments, _) -> {
        Evaluation[] values = all(arguments, List.of());
        yield frame ->
            table.rows(frame.session(), evaluate(values, frame, Evaluation.NO_ROW)).stream();
      }
      case Plan.RoutineScan call -> {
        Evaluation[] values = all(call.arguments(), List.of());
        yield frame ->
            Invocation.rows(frame, call, evaluate(values, frame, Evaluation.NO_ROW)).stream();
      }
      case Plan.Project project -> project(project);
      case Plan.Filter(var input, var condition) -> {
        Operator source = input instanceof Plan.Scan scan ? scan(scan, condition) : compile(input);
        Evaluation test = Evaluator.compile(condition, input.columns());
        yield frame -> source.rows(frame).filter(row -> test.holds(frame, row));
      }
      case Plan.Join join -> join(join);
      case Plan.Sort sort -> sort(sort);

      case Plan.Limit limit -> limit(limit);
      case Plan.Numbered numbered -> numbered(numbered);
      case Plan.UnionAll union -> {
        List<Operator> inputs = union.inputs().stream().map(this::compile).toList();
        yield frame -> inputs.stream().flatMap(input -> input.rows(frame));
      }
      case Plan.Aggregate aggregate -> aggregate(aggregate);
      default -> throw new IllegalArgumentException("not simple: " + plan);
    };
  }

  private Operator scan(Plan.Scan scan, Expr condition) {
    int index = tables.size();
    tables.add(new TableRows(scan, condition));
    return _ -> fetched.get(index).stream();
  }

  /** Puts one row before each of some others. */
  private Operator join(Plan.Join join) {
    Operator left = compile(join.left());
    Operator right = compile(join.right());
    int width = join.columns().size();
    return frame ->
        left.rows(frame)
            .flatMap(first -> {
              List<@Nullable Object[]> rows = new ArrayList<>();
              right
                  .rows(frame)
                  .forEach(second -> {
                    rows.add(Arrays.copyOf(first, width));
                    System.arraycopy(second, 0, rows.getLast(), first.length, second.length);
                  });
              if (rows.isEmpty() && join.kind() == Plan.JoinKind.LEFT) {
                rows.add(Arrays.copyOf(first, width));
              }
              return rows.stream();
            });
  }

  private Operator project(Plan.Project project) {
    Operator source = compile(project.input());
    List<Expr> values = project.outputs().stream().map(Computed::value).toList();
    Evaluation[] outputs = all(values, project.input().columns());
    return frame -> source.rows(frame).map(row -> evaluate(outputs, frame, row));
  }

  private Operator aggregate(Plan.Aggregate aggregate) {
    Operator source = compile(aggregate.input());
    List<Supplier<Accumulator>> calls =
        aggregate.aggregates().stream()
            .map(call ->
                Accumulator.of(
                    (Expr.Aggregate) call.value(),
                    part -> Evaluator.compile(part, aggregate.input().columns())))
            .toList();
    return frame -> {
      List<Accumulator> running = calls.stream().map(Supplier::get).toList();
      source.rows(frame).forEachOrdered(row -> running.forEach(call -> call.add(frame, row)));
      return Stream.<@Nullable Object[]>of(running.stream().map(Accumulator::result).toArray());
    };
  }

  private Operator sort(Plan.Sort sort) {
    @SuppressWarnings("ArrayRecordComponent")
    record Keyed(@Nullable Object[] keys, @Nullable Object[] row) {}
    Operator source = compile(sort.input());
    Evaluation[] keys = all(sort.keys().stream().map(SortKey::value).toList(), sort.columns());
    Comparator<Keyed> order = Comparator.comparing(Keyed::keys, SortKey.order(sort.keys(), 0));
    return frame ->
        source
            .rows(frame)
            .map(row -> new Keyed(evaluate(keys, frame, row), row))
            .sorted(order)
            .map(Keyed::row);
  }

  private Operator limit(Plan.Limit limit) {
    Operator source = compile(limit.input());
    Evaluation offset = Actions.compile(limit.offset() == null ? Expr.bigint(0) : limit.offset());
    Evaluation count =
        Actions.compile(limit.count() == null ? Expr.bigint(Long.MAX_VALUE) : limit.count());
    return frame ->
        source
            .rows(frame)
            .skip((Long) Objects.requireNonNull(offset.evaluate(frame)))
            .limit((Long) Objects.requireNonNull(count.evaluate(frame)));
  }

  private Operator numbered(Plan.Numbered numbered) {
    Operator source = compile(numbered.input());
    return frame ->
        source
            .rows(frame)
            .map(row -> {
              @Nullable Object[] longer = Arrays.copyOf(row, row.length + 1);
              longer[row.length] = Numbering.next(frame, numbered);
              return longer;
            });
  }

  private static Evaluation[] all(List<Expr> exprs, List<Column> layout) {
    return exprs.stream().map(expr -> Evaluator.compile(expr, layout)).toArray(Evaluation[]::new);
  }

  private static @Nullable Object[] evaluate(
      Evaluation[] evaluations, Frame frame, @Nullable Object[] row) {
    return Evaluator.values(evaluations, frame, row);
  }
}
