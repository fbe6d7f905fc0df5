package io.tarn.runtime;

import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.result.Rows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a plan that take one row at a time, from the first that calls a function with
 * effects. An engine gives the rows before that; the runtime takes each through all the steps in
 * turn, so a function runs once for each row that reaches it, in order, and may do anything.
 */
public final class CallChain {
  private final Plan top;
  private final Plan source;

  /** Lowest first. */
  private final List<Plan> steps;

  /** Takes a row, and returns whether more are wanted. */
  @FunctionalInterface
  private interface Step {
    boolean take(@Nullable Object[] row);
  }

  private CallChain(Plan top, Plan source, List<Plan> steps) {
    this.top = top;
    this.source = source;
    this.steps = steps;
  }

  /** Whether a plan's last steps are such a chain, so that its rows come one by one. */
  public static boolean ends(Plan plan) {
    return at(CallOrder.of(plan)) != null;
  }

  /**
   * The chain that ends in a node; null if there is none, or if its rows depend on other nodes'.
   */
  static @Nullable CallChain at(Plan top) {
    Deque<Plan> above = new ArrayDeque<>();
    CallChain chain = null;
    for (Plan node = top; inputOf(node) instanceof Plan input; node = input) {
      above.push(node);
      chain = calls(node) ? new CallChain(top, input, List.copyOf(above)) : chain;
    }
    if (chain == null) {
      return null;
    }
    Contents contents = Contents.of(top);
    return contents.freeColumns().isEmpty()
            && contents.plans().noneMatch(Plan.PreviousRows.class::isInstance)
        ? chain
        : null;
  }

  private static @Nullable Plan inputOf(Plan node) {
    return switch (node) {
      case Plan.Project project -> project.input();
      case Plan.Filter filter -> filter.input();
      case Plan.Limit limit -> limit.input();
      case Plan.Join join when join.lateral() && calls(join) -> join.left();
      case Plan.Values _, Plan.RoutineScan _, Plan.TableCall _ -> calls(node) ? Plan.ONE_ROW : null;
      default -> null;
    };
  }

  /** Whether a node makes such calls itself, rather than in the rows that it is given. */
  static boolean calls(Plan node) {
    return switch (node) {
      case Plan.Project project ->
          project.outputs().stream().anyMatch(output -> CallOrder.acts(output.value()));
      case Plan.Filter filter -> CallOrder.acts(filter.condition());
      case Plan.Join join ->
          join.lateral()
              && (join.kind() == Plan.JoinKind.INNER || join.kind() == Plan.JoinKind.LEFT)
              && CallOrder.acts(join.right());
      case Plan.Values _, Plan.RoutineScan _, Plan.TableCall _ -> CallOrder.acts(node);
      default -> false;
    };
  }

  List<Column> columns() {
    return top.columns();
  }

  List<@Nullable Object[]> rows(Frame frame) {
    List<@Nullable Object[]> result = new ArrayList<>();
    List<Plan> remaining = new ArrayList<>(steps);
    Plan input = source;
    if (steps.getFirst() instanceof Plan.Project first && !source.equals(Plan.ONE_ROW)) {
      input = narrowed(first);
      remaining.set(
          0,
          new Plan.Project(
              input,
              first.outputs().stream()
                  .map(output ->
                      CallOrder.acts(output.value())
                          ? output
                          : new Computed(output.column(), output.column()))
                  .toList()));
    }
    Step all = result::add;
    for (Plan node : remaining.reversed()) {
      all = step(node, frame, all);
    }
    try (Rows rows = new Queries(input).open(frame)) {
      while (rows.next() && all.take(rows.row(input.columns().size()))) {
        frame.connection().poll();
      }
    }
    return result;
  }

  /** The engine computes the plain values, and gives only the columns that the calls read. */
  private Plan narrowed(Plan.Project first) {
    Map<Column, Computed> wanted = new LinkedHashMap<>();
    for (Computed output : first.outputs()) {
      if (CallOrder.acts(output.value())) {
        Contents.of(output.value())
            .freeColumns()
            .forEach(column -> wanted.put(column, new Computed(column, column)));
      } else {
        wanted.put(output.column(), output);
      }
    }
    return new Plan.Project(
        source,
        wanted.isEmpty() ? List.of(Computed.fresh("", Expr.TRUE)) : List.copyOf(wanted.values()));
  }

  private static Step step(Plan node, Frame frame, Step next) {
    return switch (node) {
      case Plan.Project(Plan input, var outputs) -> {
        Evaluation[] values =
            compile(outputs.stream().map(Computed::value).toList(), input.columns());
        yield row -> next.take(Evaluator.values(values, frame, row));
      }
      case Plan.Filter(Plan input, Expr condition) -> {
        Evaluation test = Evaluator.compile(condition, input.columns());
        yield row -> !test.holds(frame, row) || next.take(row);
      }
      case Plan.Limit limit -> limit(limit, frame, next);
      case Plan.Join join -> join(join, frame, next);
      case Plan.Values values ->
          _ -> values.rows().stream().allMatch(cells -> next.take(evaluate(cells, frame)));
      case Plan.RoutineScan call ->
          _ ->
              Invocation.rows(frame, call, evaluate(call.arguments(), frame)).stream()
                  .allMatch(next::take);
      case Plan.TableCall call ->
          _ ->
              call.function().java().bodyFor(call).apply(evaluate(call.arguments(), frame)).stream()
                  .allMatch(next::take);
      default -> throw new IllegalArgumentException("not a step: " + node);
    };
  }

  private static Step limit(Plan.Limit limit, Frame frame, Step next) {
    @Nullable Object[] bounds =
        evaluate(
            List.of(
                Objects.requireNonNullElse(limit.offset(), Expr.bigint(0)),
                Objects.requireNonNullElse(limit.count(), Expr.bigint(Long.MAX_VALUE))),
            frame);
    long[] left = {
      (Long) Objects.requireNonNull(bounds[0]), (Long) Objects.requireNonNull(bounds[1])
    };
    return row -> left[0]-- > 0 || (left[1]-- > 0 && next.take(row) && left[1] > 0);
  }

  /** The right side runs for each row, with that row's values in the place of its columns. */
  private static Step join(Plan.Join join, Frame frame, Step next) {
    List<Column> left = join.left().columns();
    Evaluation condition = Evaluator.compile(join.condition(), join.columns());
    int width = join.columns().size();
    return row -> {
      Map<Column, Expr> values = new HashMap<>();
      left.forEach(
          column -> values.put(column, new Expr.Constant(row[values.size()], column.type())));
      boolean matched = false;
      for (@Nullable Object[] right :
          new Queries(Rewriter.substituting(values).plan(join.right())).list(frame)) {
        @Nullable Object[] both = Arrays.copyOf(row, width);
        System.arraycopy(right, 0, both, row.length, right.length);
        if (condition.holds(frame, both)) {
          matched = true;
          if (!next.take(both)) {
            return false;
          }
        }
      }
      return matched || join.kind() == Plan.JoinKind.INNER || next.take(Arrays.copyOf(row, width));
    };
  }

  private static Evaluation[] compile(List<Expr> exprs, List<Column> layout) {
    return exprs.stream().map(expr -> Evaluator.compile(expr, layout)).toArray(Evaluation[]::new);
  }

  private static @Nullable Object[] evaluate(List<Expr> exprs, Frame frame) {
    return Evaluator.values(compile(exprs, List.of()), frame, Evaluation.NO_ROW);
  }
}
