package io.tarn.engine.rewrite;

import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a closed plan so that NUMBERs that come from integers, decimals, constants and short
 * stored values are computed as decimals. A column that holds one gets companions for its decimal
 * and its scale, which the nodes above read in its place; {@link Narrowing} then drops the text
 * that nothing reads.
 */
public final class FixedPoint extends Rewriter {
  /** What stands for each column in sight that has companions. */
  private final Map<Column, Expr> standIns;

  /** A NUMBER column of a leaf as a decimal, if all its values fit one. */
  private final BiFunction<Plan, Column, @Nullable Fixed> stored;

  /** A plan that gives the columns that it gave, and the companions that its stand-ins read. */
  private record Lowered(Plan plan, Map<Column, Expr> standIns) {}

  private FixedPoint(Map<Column, Expr> standIns, BiFunction<Plan, Column, @Nullable Fixed> stored) {
    this.standIns = standIns;
    this.stored = stored;
  }

  /**
   * Takes and gives a narrowed plan.
   *
   * @param extents measures a column of a leaf that is stored, if it can
   */
  public static Plan of(Plan root, BiFunction<Plan, Column, @Nullable Extent> extents) {
    Contents contents = Contents.of(root);
    List<Expr> numbers =
        contents.exprs().filter(expr -> expr.type() == Type.Simple.NUMBER).toList();
    if (numbers.isEmpty()) {
      return root;
    }
    // Measuring is of no use to a plan that only passes numbers on, or looks them up.
    boolean computes = contents.exprs().anyMatch(FixedPoint::computes);
    Set<Expr> read = numbers.stream().filter(Column.class::isInstance).collect(Collectors.toSet());
    BiFunction<Plan, Column, @Nullable Fixed> stored =
        (leaf, column) ->
            computes
                    && read.contains(column)
                    && (leaf instanceof Plan.Values values
                            ? Extent.ofConstants(values.rows(), values.columns().indexOf(column))
                            : extents.apply(leaf, column))
                        instanceof Extent extent
                ? extent.of(column)
                : null;
    return Narrowing.of(new FixedPoint(Map.of(), stored).plan(root));
  }

  private static boolean computes(Expr expr) {
    Expr inner = expr instanceof Expr.Window window ? window.call() : expr;
    List<Expr> arguments =
        switch (inner) {
          case Expr.Call call when !call.function().equals(Numerics.TRIM) -> call.arguments();
          case Expr.Aggregate call when call.function() == AggregateFunction.SUM ->
              call.arguments();
          default -> List.of();
        };
    return arguments.stream().anyMatch(argument -> argument.type() == Type.Simple.NUMBER);
  }

  @Override
  public Expr expr(Expr expr) {
    return expr instanceof Column column
        ? standIns.getOrDefault(column, column)
        : FixedExpressions.lower(super.expr(expr));
  }

  /** Gives exactly the plan's columns, for whatever takes them by their places. */
  @Override
  public Plan plan(Plan plan) {
    return Plan.select(lower(plan).plan(), plan.columns());
  }

  private Lowered lower(Plan plan) {
    return switch (plan) {
      case Plan.Project project -> project(project);
      case Plan.Join join -> join(join);
      case Plan.Aggregate aggregate -> aggregate(aggregate);
      case Plan.Window window -> window(window);
      case Plan.Filter(var input, var condition) ->
          above(input, (rows, inner) -> new Plan.Filter(rows, inner.expr(condition)));
      case Plan.Sort(var input, var keys) ->
          above(
              input,
              (rows, inner) -> new Plan.Sort(rows, FixedExpressions.order(inner.keys(keys))));
      case Plan.Limit limit ->
          above(limit.input(), (rows, _) -> new Plan.Limit(rows, limit.offset(), limit.count()));
      case Plan.UnionAll union -> union(union);
      case Plan.DataFiles _, Plan.Held _, Plan.Values _ -> leaf(super.plan(plan));
      default -> new Lowered(super.plan(plan), Map.of());
    };
  }

  private Lowered leaf(Plan leaf) {
    List<Computed> companions = new ArrayList<>();
    Map<Column, Expr> standIns = new HashMap<>();
    for (Column column : leaf.columns()) {
      if (stored.apply(leaf, column) instanceof Fixed number) {
        standIns.put(column, inColumns(number, companions).asNumber());
      }
    }
    return new Lowered(Plan.extend(leaf, companions), standIns);
  }

  /** A column has companions if it has them in every input. */
  private Lowered union(Plan.UnionAll union) {
    List<Lowered> inputs = union.inputs().stream().map(this::lower).toList();
    List<Column> columns = new ArrayList<>(union.columns());
    List<List<Computed>> outputs =
        union.inputs().stream()
            .<List<Computed>>map(input -> new ArrayList<>(Computed.passing(input.columns())))
            .toList();
    Map<Column, Expr> standIns = new HashMap<>();
    for (int place = 0; place < union.columns().size(); place++) {
      List<Fixed> numbers = new ArrayList<>();
      for (int i = 0; i < inputs.size(); i++) {
        if (inputs.get(i).standIns().get(outputs.get(i).get(place).column()) instanceof Expr standIn
            && Fixed.of(standIn) instanceof Fixed number) {
          numbers.add(number);
        }
      }
      if (!numbers.isEmpty()
          && numbers.size() == inputs.size()
          && Fixed.common(numbers) instanceof Type.Decimal type) {
        Function<Function<Fixed, Expr>, Column> joined =
            part -> {
              IntStream.range(0, inputs.size())
                  .forEach(i -> companion(part.apply(numbers.get(i)), outputs.get(i)));
              columns.add(outputs.getFirst().getLast().column().copy());
              return columns.getLast();
            };
        Expr scale = numbers.getFirst().scale();
        boolean agree =
            scale instanceof Expr.Constant
                && numbers.stream().allMatch(number -> number.scale().equals(scale));
        standIns.put(
            columns.get(place),
            new Fixed(
                    joined.apply(number -> number.as(type)),
                    agree ? scale : joined.apply(Fixed::scale))
                .asNumber());
      }
    }
    List<Plan> parts =
        IntStream.range(0, inputs.size())
            .mapToObj(i ->
                standIns.isEmpty()
                    ? Plan.select(inputs.get(i).plan(), union.inputs().get(i).columns())
                    : new Plan.Project(inputs.get(i).plan(), outputs.get(i)))
            .toList();
    return new Lowered(new Plan.UnionAll(columns, parts), standIns);
  }

  private Lowered above(Plan input, BiFunction<Plan, FixedPoint, Plan> node) {
    Lowered rows = lower(input);
    return new Lowered(node.apply(rows.plan(), seeing(rows.standIns())), rows.standIns());
  }

  private FixedPoint seeing(Map<Column, Expr> more) {
    return more.isEmpty() ? this : new FixedPoint(merged(standIns, more), stored);
  }

  private static Map<Column, Expr> merged(Map<Column, Expr> first, Map<Column, Expr> second) {
    Map<Column, Expr> both = new HashMap<>(first);
    both.putAll(second);
    return both;
  }

  private Lowered join(Plan.Join join) {
    Lowered left = lower(join.left());
    Lowered right = (join.lateral() ? seeing(left.standIns()) : this).lower(join.right());
    Map<Column, Expr> both = merged(left.standIns(), right.standIns());
    boolean keepsRight = join.kind() != Plan.JoinKind.SEMI && join.kind() != Plan.JoinKind.ANTI;
    return new Lowered(
        new Plan.Join(
            join.kind(),
            left.plan(),
            right.plan(),
            seeing(both).expr(join.condition()),
            join.lateral()),
        keepsRight ? both : left.standIns());
  }

  /**
   * Computes the companions first and the columns from them, so that nothing is evaluated twice. A
   * column that is only passed on keeps its text.
   */
  private Lowered project(Plan.Project project) {
    Lowered input = lower(project.input());
    FixedPoint inner = seeing(input.standIns());
    List<Computed> first = new ArrayList<>();
    Map<Column, Expr> standIns = new HashMap<>();
    Map<Column, Expr> restored = new LinkedHashMap<>();
    for (Computed output : project.outputs()) {
      Expr value = inner.expr(output.value());
      Fixed keyed = Fixed.under(value, Numerics.TRIM, Numerics.ORDER_KEY);
      Fixed number = keyed == null ? Fixed.of(value) : keyed;
      if (number == null || output.column().type() instanceof Type.Decimal) {
        first.add(new Computed(output.column(), value));
        continue;
      }
      Expr standIn = like(value, inColumns(number, first));
      standIns.put(output.column(), standIn);
      if (output.value() instanceof Column) {
        first.add(output);
      } else {
        restored.put(output.column(), standIn);
      }
    }
    return new Lowered(restoring(new Plan.Project(input.plan(), first), restored), standIns);
  }

  private static Fixed inColumns(Fixed number, List<Computed> outputs) {
    Expr scale =
        number.scale() instanceof Expr.Constant
            ? number.scale()
            : companion(number.scale(), outputs);
    return new Fixed(companion(number.value(), outputs), scale);
  }

  /** The number, or its key if the model is one. */
  private static Expr like(Expr model, Fixed number) {
    return Fixed.of(model) == null && model instanceof Expr.Call key
        ? key.function().call(key.type(), number.asNumber())
        : number.asNumber();
  }

  private static Column companion(Expr value, List<Computed> outputs) {
    outputs.add(Computed.fresh("", value));
    return outputs.getLast().column();
  }

  private static Plan restoring(Plan input, Map<Column, Expr> columns) {
    return Plan.extend(
        input,
        columns.entrySet().stream()
            .map(each -> new Computed(each.getKey(), each.getValue()))
            .toList());
  }

  private Lowered aggregate(Plan.Aggregate aggregate) {
    Lowered input = lower(aggregate.input());
    FixedPoint inner = seeing(input.standIns());
    List<Column> keys = new ArrayList<>();
    Map<Column, Expr> replaced = new LinkedHashMap<>();
    for (Column key : aggregate.keys()) {
      Expr standIn = inner.expr(key);
      if (aggregate.groupingSets().isEmpty()
          && Fixed.under(standIn, Numerics.TRIM) instanceof Fixed number
          && number.value() instanceof Column decimal) {
        keys.add(decimal);
        replaced.put(key, like(standIn, Objects.requireNonNull(Fixed.exact(decimal))));
      } else {
        keys.add(key);
      }
    }
    List<Computed> calls = new ArrayList<>();
    List<Computed> inputs = new ArrayList<>();
    for (Computed each : aggregate.aggregates()) {
      Expr.Aggregate written = (Expr.Aggregate) each.value();
      Expr.Aggregate call =
          written.function() == AggregateFunction.GROUPING
              ? written
              : FixedExpressions.ordered((Expr.Aggregate) inner.expr(written));
      if (FixedAggregates.lower(
              call, part -> companion(part, calls), part -> companion(part, inputs))
          instanceof Expr value) {
        replaced.put(each.column(), value);
      } else {
        calls.add(new Computed(each.column(), call));
      }
    }
    return finished(
        new Plan.Aggregate(inTurn(input.plan(), inputs), keys, aggregate.groupingSets(), calls),
        replaced,
        Map.of());
  }

  private Lowered window(Plan.Window window) {
    Lowered input = lower(window.input());
    List<Computed> inputs = new ArrayList<>();
    List<Computed> calls = new ArrayList<>();
    Map<Column, Expr> replaced = new LinkedHashMap<>();
    for (Computed each : seeing(input.standIns()).computed(window.functions())) {
      Expr.Window over = (Expr.Window) each.value();
      List<Expr> partition = over.partition().stream().map(FixedExpressions::key).toList();
      Function<Expr.Aggregate, Expr> windowed =
          call ->
              new Expr.Window(call, partition, FixedExpressions.order(over.order()), over.frame());
      if (FixedAggregates.lower(
              over.call(),
              part -> companion(windowed.apply(part), calls),
              part -> companion(part, inputs))
          instanceof Expr value) {
        replaced.put(each.column(), value);
      } else {
        calls.add(new Computed(each.column(), windowed.apply(over.call())));
      }
    }
    return finished(
        new Plan.Window(inTurn(input.plan(), inputs), calls), replaced, input.standIns());
  }

  /** Each of the added columns may read those before it. */
  private static Plan inTurn(Plan input, List<Computed> added) {
    Plan rows = input;
    for (Computed each : added) {
      rows = Plan.extend(rows, List.of(each));
    }
    return rows;
  }

  private static Lowered finished(Plan node, Map<Column, Expr> replaced, Map<Column, Expr> passed) {
    Map<Column, Expr> standIns = new HashMap<>(passed);
    replaced.forEach((column, value) -> {
      if (Fixed.of(value) != null || Fixed.under(value, Numerics.TRIM) != null) {
        standIns.put(column, value);
      }
    });
    return new Lowered(restoring(node, replaced), standIns);
  }
}
