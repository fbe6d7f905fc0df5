package io.tarn.engine.rewrite;

import io.tarn.engine.sql.TermWriter;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.array.Constructors;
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
import java.util.function.UnaryOperator;

/**
 * Leaves only the subqueries that Trino and Spark plan well and answer exactly: those that give one
 * row, as whole values of a projection; EXISTS; and IN where NULL is as good as false, or as the
 * whole of a negated condition. They refer to the query around them only in simple ways. Any other,
 * and any lateral join, becomes an ordinary join through {@link Decorrelation}.
 */
public final class Subqueries extends Rewriter {
  private static final Type COUNT = Type.Int.INT64;

  private Subqueries() {}

  public static Plan of(Plan root) {
    return new Subqueries().plan(root);
  }

  /**
   * A node is done before its inputs and subqueries, which then see the outer columns that they
   * need.
   */
  @Override
  public Plan plan(Plan plan) {
    return switch (plan) {
      case Plan.Filter(var input, var condition) when hasQuery(condition) -> {
        Hoisting hoisting = new Hoisting(input);
        Expr rest = hoisting.condition(condition, true);
        yield Plan.select(new Plan.Filter(hoisting.rows(), rest), plan.columns());
      }
      case Plan.Project(var input, var outputs)
          when outputs.stream().anyMatch(each -> hasQuery(each.value())) -> {
        Hoisting hoisting = new Hoisting(input);
        List<Computed> rest = hoisting.computed(outputs);
        yield new Plan.Project(hoisting.rows(), rest);
      }
      case Plan.Sort(var input, var keys) -> {
        Hoisting hoisting = new Hoisting(input);
        List<SortKey> rest = hoisting.keys(keys);
        yield Plan.select(new Plan.Sort(hoisting.rows(), rest), plan.columns());
      }
      case Plan.Aggregate(var input, var keys, var sets, var calls) -> {
        Hoisting hoisting = new Hoisting(input);
        List<Computed> rest = hoisting.computed(calls);
        yield new Plan.Aggregate(hoisting.rows(), keys, sets, rest);
      }
      case Plan.Window(var input, var calls) -> {
        Hoisting hoisting = new Hoisting(input);
        List<Computed> rest = hoisting.computed(calls);
        yield Plan.select(new Plan.Window(hoisting.rows(), rest), plan.columns());
      }
      case Plan.Expand(var input, var arrays, var ordinal) -> {
        Hoisting hoisting = new Hoisting(input);
        List<Computed> rest = hoisting.computed(arrays);
        yield Plan.select(new Plan.Expand(hoisting.rows(), rest, ordinal), plan.columns());
      }
      case Plan.Join join -> join(join);
      default -> super.plan(plan);
    };
  }

  private static boolean hasQuery(Expr value) {
    return !(value instanceof Column) && Contents.of(value).plans().findAny().isPresent();
  }

  private Plan join(Plan.Join join) {
    Plan left = join.left();
    Plan right = join.right();
    if (hasQuery(join.condition())) {
      return switch (join.kind()) {
        case INNER ->
            plan(
                new Plan.Filter(
                    new Plan.Join(join.kind(), left, right, Expr.TRUE, join.lateral()),
                    join.condition()));
        case RIGHT ->
            Plan.select(
                join(new Plan.Join(Plan.JoinKind.LEFT, right, left, join.condition(), false)),
                join.columns());
        case FULL -> plan(OuterJoins.fullAsUnion(join));
        default -> outerWithQuery(join);
      };
    }
    if (!join.lateral()) {
      return super.plan(join);
    }
    if (Collections.disjoint(Contents.of(right).freeColumns(), left.columns())) {
      return super.plan(new Plan.Join(join.kind(), left, right, join.condition(), false));
    }
    return Decorrelation.of(join) instanceof Plan plain ? plan(plain) : super.plan(join);
  }

  /** A query in the condition that reads only one side is computed in that side. */
  private Plan outerWithQuery(Plan.Join join) {
    List<Computed> ofLeft = new ArrayList<>();
    List<Computed> ofRight = new ArrayList<>();
    Expr rest =
        new Rewriter() {
          @Override
          public Expr expr(Expr part) {
            if (!(part instanceof Expr.Subquery
                || part instanceof Expr.Exists
                || part instanceof Expr.AnyRow)) {
              return super.expr(part);
            }
            List<Computed> side =
                Collections.disjoint(Contents.of(part).freeColumns(), join.right().columns())
                    ? ofLeft
                    : ofRight;
            side.add(Computed.fresh("", part));
            return side.getLast().column();
          }
        }.expr(join.condition());
    boolean isLateral =
        join.lateral()
            || ofRight.stream()
                .anyMatch(each ->
                    !Collections.disjoint(
                        Contents.of(each.value()).freeColumns(), join.left().columns()));
    Plan right = Plan.extend(join.right(), ofRight);
    return Plan.select(
        join(new Plan.Join(join.kind(), Plan.extend(join.left(), ofLeft), right, rest, isLateral)),
        join.columns());
  }

  /** Moves the subqueries of one node's expressions into columns of its input. */
  private final class Hoisting extends Rewriter {
    private final Plan input;
    private final List<UnaryOperator<Plan>> additions = new ArrayList<>();

    Hoisting(Plan input) {
      this.input = input;
    }

    Plan rows() {
      Plan rows = Subqueries.this.plan(input);
      for (UnaryOperator<Plan> addition : additions) {
        rows = addition.apply(rows);
      }
      return rows;
    }

    /** A part of a filter's condition, in which NULL is as good as false. */
    Expr condition(Expr test, boolean isConjunct) {
      return switch (test) {
        case Expr.And(var operands) ->
            new Expr.And(operands.stream().map(each -> condition(each, isConjunct)).toList());
        case Expr.Or(var operands) ->
            new Expr.Or(operands.stream().map(each -> condition(each, false)).toList());
        case Expr.AnyRow any -> isPlainIn(any) ? kept(any) : condition(matches(any), isConjunct);
        case Expr.Not(Expr.AnyRow any) when isConjunct && isPlainIn(any) -> new Expr.Not(kept(any));
        case Expr.Exists(Plan query) when Correlation.isSimple(query) ->
            new Expr.Exists(Subqueries.this.plan(query));
        case Expr.Not(Expr.Exists(Plan query)) when Correlation.isSimple(query) ->
            new Expr.Not(new Expr.Exists(Subqueries.this.plan(query)));
        default -> expr(test);
      };
    }

    private static boolean isPlainIn(Expr.AnyRow any) {
      Type type = any.value().type();
      return any.operator() == Comparison.EQUAL
          && !(type instanceof Type.Array
              || type instanceof Type.Row
              || type == Type.Simple.INTERVAL
              || Numbers.isFloating(type))
          && Contents.of(any.query()).freeColumns().isEmpty();
    }

    private Expr kept(Expr.AnyRow any) {
      return new Expr.AnyRow(any.operator(), expr(any.value()), Subqueries.this.plan(any.query()));
    }

    private static Expr comparison(Expr.AnyRow any) {
      return new Expr.Compare(any.operator(), any.value(), any.query().columns().getFirst());
    }

    private static Expr matches(Expr.AnyRow any) {
      return new Expr.Exists(new Plan.Filter(any.query(), comparison(any)));
    }

    @Override
    public Expr expr(Expr part) {
      return switch (part) {
        case Expr.Subquery(Plan query, Type type) ->
            TermWriter.hasAtMostOneRow(query) ? value(query, type) : onlyValue(query, type);
        case Expr.Exists(Plan query) when Correlation.isSimple(query) ->
            added(new Expr.Exists(Subqueries.this.plan(query)));
        case Expr.Exists(Plan query) -> {
          Computed count = Computed.rowCount();
          yield new Expr.Compare(
              Comparison.GREATER,
              value(new Plan.Aggregate(query, List.of(), List.of(), List.of(count)), COUNT),
              Expr.bigint(0));
        }
        case Expr.AnyRow any -> threeValued(any);
        default -> super.expr(part);
      };
    }

    private Expr threeValued(Expr.AnyRow any) {
      Expr unknown = Expr.nullOf(Type.Simple.BOOLEAN);
      Expr isNull = new Expr.IsNull(any.query().columns().getFirst());
      Expr mayMatch =
          any.operator() == Comparison.DISTINCT || any.operator() == Comparison.NOT_DISTINCT
              ? Expr.FALSE
              : Expr.choose(
                  new Expr.IsNull(any.value()),
                  new Expr.Exists(any.query()),
                  new Expr.Exists(new Plan.Filter(any.query(), isNull)));
      return new Expr.Case(
          List.of(
              new Expr.When(isPlainIn(any) ? added(kept(any)) : expr(matches(any)), Expr.TRUE),
              new Expr.When(expr(mayMatch), unknown)),
          Expr.FALSE,
          Type.Simple.BOOLEAN);
    }

    /** An engine's own check for a second row also fails for rows that never ask for the value. */
    private Expr onlyValue(Plan query, Type type) {
      Computed count = Computed.rowCount();
      Computed any =
          Computed.fresh(
              "", Expr.Aggregate.of(AggregateFunction.ANY_VALUE, type, query.columns().getFirst()));
      Type pair = new Type.Row(Column.fields(List.of(count.column(), any.column())));
      Plan counted =
          new Plan.Project(
              new Plan.Aggregate(query, List.of(), List.of(), List.of(count, any)),
              List.of(
                  Computed.fresh("", Constructors.ROW.call(pair, count.column(), any.column()))));
      Expr found = value(counted, pair);
      return Expr.choose(
          new Expr.Compare(Comparison.GREATER, new Expr.Field(found, 0, COUNT), Expr.bigint(1)),
          new Expr.Fail(QueryError.MANY_ROWS, List.of(), type),
          new Expr.Field(found, 1, type));
    }

    /** Takes a query of at most one row. */
    private Expr value(Plan query, Type type) {
      Decorrelation joined =
          Correlation.isSimpleValue(query) ? null : Decorrelation.of(input, query);
      if (joined == null) {
        return added(new Expr.Subquery(Subqueries.this.plan(query), type));
      }
      Column value = Column.fresh("", type);
      additions.add(rows -> joined.value(rows, value, Subqueries.this::plan));
      return value;
    }

    private Column added(Expr query) {
      Computed column = Computed.fresh("", query);
      additions.add(rows -> Plan.extend(rows, List.of(column)));
      return column.column();
    }
  }
}
