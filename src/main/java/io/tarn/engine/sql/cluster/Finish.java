package io.tarn.engine.sql.cluster;

import io.tarn.engine.sql.TermWriter;
import io.tarn.ir.eval.Bindings;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.result.Rows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The last steps of a query whose rows come to Tarn anyway. A value that only the result shows, and
 * for which the engine has no SQL that is always exact, is computed here as each row arrives.
 */
final class Finish {
  /**
   * Rows are computed ahead as DuckDB computes them, so a short result fails before its first row.
   */
  private static final int BATCH = 2048;

  private final Predicate<Expr> suitsEngine;

  /** In the order in which they are computed. */
  private final List<Computed> steps = new ArrayList<>();

  private final Set<Column> finished = new HashSet<>();

  /** The engine's columns that the steps read. */
  private final Set<Column> inputs = new LinkedHashSet<>();

  private final List<Column> result;
  private final Plan remote;

  /** The test takes expressions with no subquery. */
  Finish(Plan plan, Predicate<Expr> suitsEngine) {
    this.suitsEngine = suitsEngine;
    result = plan.columns();
    Plan rest = split(plan, Set.of());
    remote =
        Plan.select(
            rest,
            Stream.concat(
                    result.stream().filter(column -> !finished.contains(column)), inputs.stream())
                .distinct()
                .toList());
  }

  /** What the engine runs. */
  Plan remote() {
    return remote;
  }

  /** Takes the columns that the engine must have, since nodes above read them. */
  private Plan split(Plan plan, Set<Column> needed) {
    return switch (plan) {
      case Plan.Project project -> project(project, needed);
      case Plan.Limit limit ->
          new Plan.Limit(split(limit.input(), needed), limit.offset(), limit.count());
      case Plan.Sort(var input, var keys) ->
          new Plan.Sort(split(input, with(needed, keys.stream().map(SortKey::value))), keys);
      case Plan.Filter(var input, var condition) ->
          new Plan.Filter(split(input, with(needed, Stream.of(condition))), condition);
      case Plan.Window(var input, var calls) ->
          new Plan.Window(split(input, with(needed, calls.stream().map(Computed::value))), calls);
      default -> plan;
    };
  }

  private static Set<Column> with(Set<Column> needed, Stream<Expr> readers) {
    Set<Column> all = new HashSet<>(needed);
    readers.forEach(reader -> all.addAll(Contents.of(reader).freeColumns()));
    return all;
  }

  private Plan project(Plan.Project project, Set<Column> needed) {
    Stream<Expr> readers =
        project.outputs().stream()
            .flatMap(output ->
                stays(output, needed) ? Stream.of(output.value()) : queriesIn(output.value()));
    Plan input = split(project.input(), with(Set.of(), readers));
    Map<Column, Expr> outputs = new LinkedHashMap<>();
    inputs.forEach(column -> outputs.put(column, column));
    for (Computed output : project.outputs()) {
      Operands operands = new Operands();
      Expr value = operands.expr(output.value());
      if (stays(output, needed)
          || (operands.columns().stream().noneMatch(finished::contains)
              && suitsEngine.test(value))) {
        outputs.put(output.column(), output.value());
      } else if (finished.add(output.column())) {
        steps.add(new Computed(output.column(), value));
        for (int i = 0; i < operands.columns().size(); i++) {
          Column operand = operands.columns().get(i);
          if (!finished.contains(operand) && inputs.add(operand)) {
            outputs.put(operand, operands.values().get(i));
          }
        }
      }
    }
    return new Plan.Project(
        input,
        outputs.entrySet().stream()
            .map(each -> new Computed(each.getKey(), each.getValue()))
            .toList());
  }

  /**
   * The engine would fail for a second row of a subquery even where no branch asks for its value.
   */
  private static boolean stays(Computed output, Set<Column> needed) {
    Contents contents = Contents.of(output.value());
    return needed.contains(output.column())
        || (contents
                .exprs()
                .anyMatch(part ->
                    part instanceof Expr.Subquery(Plan query, _)
                        && !TermWriter.hasAtMostOneRow(query))
            && contents
                .exprs()
                .anyMatch(part -> part instanceof Expr.Case || part instanceof Expr.Coalesce));
  }

  private static Stream<Expr> queriesIn(Expr value) {
    Operands operands = new Operands();
    operands.expr(value);
    return operands.values().stream().filter(operand -> !(operand instanceof Column));
  }

  /** The plan's rows, from those of {@link #remote}. */
  Rows rows(Rows arriving) {
    List<Column> layout = new ArrayList<>(remote.columns());
    int arrived = layout.size();
    layout.addAll(Computed.columnsOf(steps));
    List<Evaluation> evaluations =
        steps.stream().map(step -> Evaluator.compile(step.value(), layout)).toList();
    int[] places = result.stream().mapToInt(layout::indexOf).toArray();
    Deque<@Nullable Object[]> ready = new ArrayDeque<>();
    return new Rows() {
      private boolean hasEnded;

      @Override
      public boolean next() {
        ready.poll();
        if (ready.isEmpty()) {
          while (!hasEnded && ready.size() < (steps.isEmpty() ? 1 : BATCH)) {
            hasEnded = !arriving.next();
            if (!hasEnded) {
              ready.add(completed());
            }
          }
        }
        return !ready.isEmpty();
      }

      private @Nullable Object[] completed() {
        @Nullable Object[] row = new Object[layout.size()];
        for (int i = 0; i < row.length; i++) {
          row[i] =
              i < arrived
                  ? arriving.get(i)
                  : evaluations.get(i - arrived).evaluate(Bindings.NONE, row);
        }
        return row;
      }

      @Override
      public @Nullable Object get(int column) {
        return ready.getFirst()[places[column]];
      }

      @Override
      public void close() {
        arriving.close();
      }
    };
  }
}
