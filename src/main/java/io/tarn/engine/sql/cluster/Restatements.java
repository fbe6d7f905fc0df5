package io.tarn.engine.sql.cluster;

import io.tarn.engine.rewrite.Decorrelation;
import io.tarn.engine.rewrite.PlainGroupings;
import io.tarn.engine.sql.form.ArrayForms;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.array.Progressions;
import io.tarn.ir.function.collation.OrderKeys;
import io.tarn.ir.function.maths.Series;
import io.tarn.ir.function.text.Searches;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Restates the nodes that an engine lacks, or would answer wrongly, in terms of those that it has.
 */
final class Restatements extends Rewriter {
  /** The name of a table function that is a user's. */
  private static final String CALLBACK = "callback";

  /** About how many characters the rows of one table function may add to a statement. */
  private static final int MOST_LISTED = 300_000;

  private static final int LITERAL_SIZE = 30;

  private final Grammar grammar;

  private Restatements(Grammar grammar) {
    this.grammar = grammar;
  }

  static Plan of(Plan root, Grammar grammar) {
    return new Restatements(grammar).plan(root);
  }

  @Override
  public Plan plan(Plan original) {
    Plan plan = super.plan(original);
    return switch (plan) {
      case Plan.Values values
          when !values.rows().stream()
              .flatMap(List::stream)
              .allMatch(Expr.Constant.class::isInstance) ->
          selected(values);
      case Plan.TableCall call -> listed(called(call));
      case Plan.Sort(Plan input, var keys) ->
          new Plan.Sort(input, keys.stream().map(Restatements::comparable).toList());
      case Plan.Limit limit -> limited(limit);
      case Plan.Aggregate groups -> grouped(groups);
      case Plan.Join join
          when (join.kind() == Plan.JoinKind.SEMI || join.kind() == Plan.JoinKind.ANTI)
              && (!grammar.has(Grammar.Trait.SEMI_JOINS)
                  || join.lateral()
                  || !Contents.of(join.condition()).isRepeatable()) -> {
        Expr matches = new Expr.Exists(new Plan.Filter(join.right(), join.condition()));
        yield new Plan.Filter(
            join.left(), join.kind() == Plan.JoinKind.SEMI ? matches : new Expr.Not(matches));
      }
      default -> plan;
    };
  }

  /** Spark's VALUES takes only constants. */
  private static Plan selected(Plan.Values values) {
    boolean isSingle = values.rows().size() == 1;
    List<Plan> rows = new ArrayList<>();
    for (List<Expr> row : values.rows()) {
      rows.add(
          new Plan.Project(
              Plan.ONE_ROW,
              IntStream.range(0, row.size())
                  .mapToObj(i ->
                      new Computed(
                          isSingle ? values.columns().get(i) : values.columns().get(i).copy(),
                          row.get(i)))
                  .toList()));
    }
    return isSingle ? rows.getFirst() : new Plan.UnionAll(values.columns(), rows);
  }

  static boolean isConstantSeries(Plan.TableCall call) {
    return call.arguments().size() == 3
        && call.arguments().stream().allMatch(each -> each instanceof Expr.Constant(Long _, _));
  }

  private static Plan called(Plan.TableCall call) {
    List<Expr> given = call.arguments();
    Column first = call.columns().isEmpty() ? null : call.columns().getFirst();
    if (first != null
        && call.function().equals(Searches.SPLIT)
        && given.get(1) instanceof Expr.Constant(String separator, _)
        && separator.length() == 1) {
      Expr parts =
          ArrayForms.PARTS.call(new Type.Array(first.type()), given.getFirst(), given.get(1));
      return new Plan.Expand(
          Plan.ONE_ROW,
          List.of(new Computed(first, parts)),
          call.columns().size() > 1 ? call.columns().get(1) : null);
    }
    if (first == null
        || !(call.function().equals(Series.NUMBERS) || call.function().equals(Progressions.ROWS))) {
      return call;
    }
    if (!(first.type() instanceof Type.Int)) {

      return call;
    }
    Expr step =
        given.size() > 2
            ? given.get(2)
            : folded(
                Expr.choose(
                    new Expr.Compare(Comparison.GREATER, given.getFirst(), given.get(1)),
                    Expr.integer(-1),
                    Expr.integer(1)));
    Plan.TableCall series =
        new Plan.TableCall(
            Series.NUMBERS,
            List.of(folded(given.getFirst()), folded(given.get(1)), step),
            call.columns());
    if (isConstantSeries(series) && !Objects.equals(Evaluator.constant(step), 0L)) {
      long[] bounds =
          series.arguments().stream()
              .mapToLong(each -> (Long) Objects.requireNonNull(Evaluator.constant(each)))
              .toArray();
      return Long.compare(bounds[0], bounds[1]) == Long.signum(bounds[2])
          ? new Plan.Values(call.columns(), List.of())
          : series;
    }
    boolean failsAlike =
        call.function().equals(Progressions.ROWS)
            || given.size() == 2
            || (step instanceof Expr.Constant(Long size, _) && size != 0);
    return failsAlike
        ? expanded(
            first,
            new Expr.Call(Progressions.NUMBERS, series.arguments(), new Type.Array(first.type())))
        : call;
  }

  /**
   * The few rows that Java's body gives for constants are written out. A user's function may never
   * be reached.
   */
  private static Plan listed(Plan plan) {
    if (!(plan instanceof Plan.TableCall call)
        || (call.function().equals(Series.NUMBERS) && isConstantSeries(call))
        || call.function().name().equals(CALLBACK)
        || !call.arguments().stream().allMatch(Expr.Constant.class::isInstance)) {
      return plan;
    }
    List<List<Expr>> rows = new ArrayList<>();
    long size = 0;
    for (@Nullable Object[] row :
        call.function()
            .java()
            .bodyFor(call)
            .apply(call.arguments().stream().map(Evaluator::constant).toArray())) {
      rows.add(
          IntStream.range(0, call.columns().size())
              .<Expr>mapToObj(i -> new Expr.Constant(row[i], call.columns().get(i).type()))
              .toList());
      size +=
          Stream.of(row)
              .mapToLong(value ->
                  LITERAL_SIZE
                      + (value instanceof byte[] bytes
                          ? 2L * bytes.length
                          : String.valueOf(value).length()))
              .sum();
      if (size > MOST_LISTED) {
        return plan;
      }
    }
    return new Plan.Values(call.columns(), rows);
  }

  private static SortKey comparable(SortKey key) {
    return key.value().type() == Type.Simple.INTERVAL
        ? new SortKey(
            OrderKeys.OF_INTERVAL.call(OrderKeys.NUMBER, key.value()),
            key.descending(),
            key.nullsFirst())
        : key;
  }

  /** Spark takes no random value inside an aggregate. */
  private static Plan.Aggregate withNamedOperands(Plan.Aggregate groups) {
    List<Computed> named = new ArrayList<>();
    Rewriter naming =
        new Rewriter() {
          @Override
          public Expr expr(Expr part) {
            if (part instanceof Expr.Aggregate || !Contents.of(part).isVolatile()) {
              return super.expr(part);
            }
            named.add(Computed.fresh("", part));
            return named.getLast().column();
          }
        };
    List<Computed> calls = naming.computed(groups.aggregates());
    return new Plan.Aggregate(
        Plan.extend(groups.input(), named), groups.keys(), groups.groupingSets(), calls);
  }

  private static Expr folded(Expr value) {
    Contents contents = Contents.of(value);
    return contents.isRepeatable()
            && contents
                .exprs()
                .noneMatch(part ->
                    part instanceof Column
                        || part instanceof Expr.Call
                        || part instanceof Expr.Fail)
        ? new Expr.Constant(Evaluator.constant(value), value.type())
        : value;
  }

  private static Plan expanded(Column element, Expr array) {
    return new Plan.Expand(Plan.ONE_ROW, List.of(new Computed(element, array)), null);
  }

  /** LIMIT takes only constants of 32 bits. */
  private static Plan limited(Plan.Limit limit) {
    if (limit.offset() == null && limit.count() == null) {
      return limit.input();
    }
    return Stream.of(limit.offset(), limit.count())
            .allMatch(bound ->
                bound == null
                    || (bound instanceof Expr.Constant(Long rows, _)
                        && rows <= Integer.MAX_VALUE / 2))
        ? limit
        : Decorrelation.numbered(limit, List.of(), List.of());
  }

  private Plan grouped(Plan.Aggregate groups) {
    if (groups.keys().isEmpty() && groups.aggregates().isEmpty()) {
      return new Plan.Values(
          List.of(), Collections.nCopies(Math.max(1, groups.groupingSets().size()), List.of()));
    }
    if (groups.aggregates().stream().anyMatch(each -> Contents.of(each.value()).isVolatile())) {
      return grouped(withNamedOperands(groups));
    }
    if (PlainGroupings.withoutGrouping(groups) instanceof Plan plain) {
      return plain;
    }

    if (groups.keys().isEmpty() && !groups.groupingSets().isEmpty()) {
      Plan total = new Plan.Aggregate(groups.input(), List.of(), List.of(), groups.aggregates());
      Plan copies =
          new Plan.Values(List.of(), Collections.nCopies(groups.groupingSets().size(), List.of()));
      return new Plan.Join(Plan.JoinKind.INNER, total, copies, Expr.TRUE, false);
    }
    return groups.groupingSets().contains(List.of())
            && !grammar.has(Grammar.Trait.TOTALS_OF_NOTHING)
        ? withTotalOfNothing(groups)
        : groups;
  }

  /**
   * Adds a row that no aggregate counts, and drops the groups with keys that have only that row.
   */
  private static Plan withTotalOfNothing(Plan.Aggregate groups) {
    Computed isReal = Computed.fresh("", Expr.TRUE);
    Plan real = Plan.extend(groups.input(), List.of(isReal));
    Plan extra =
        new Plan.Values(
            real.columns().stream().map(Column::copy).toList(),
            List.of(
                real.columns().stream().<Expr>map(column -> Expr.nullOf(column.type())).toList()));
    List<Computed> calls = new ArrayList<>();
    for (Computed each : groups.aggregates()) {
      Expr.Aggregate call = (Expr.Aggregate) each.value();
      calls.add(
          call.function() == AggregateFunction.GROUPING
              ? each
              : new Computed(each.column(), call.filtered(isReal.column())));
    }
    List<Expr> isTotal = new ArrayList<>();
    for (Column key : groups.keys()) {
      calls.add(
          Computed.fresh("", Expr.Aggregate.of(AggregateFunction.GROUPING, Type.Int.INT64, key)));
      isTotal.add(new Expr.Compare(Comparison.EQUAL, calls.getLast().column(), Expr.bigint(1)));
    }
    calls.add(
        Computed.fresh(
            "", Expr.Aggregate.of(AggregateFunction.COUNT, Type.Int.INT64, isReal.column())));
    Expr hasRows = new Expr.Compare(Comparison.GREATER, calls.getLast().column(), Expr.bigint(0));
    Plan all =
        new Plan.Aggregate(
            new Plan.UnionAll(real.columns(), List.of(real, extra)),
            groups.keys(),
            groups.groupingSets(),
            calls);
    return Plan.select(
        new Plan.Filter(all, Expr.or(List.of(hasRows, Expr.and(isTotal)))), groups.columns());
  }
}
