package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.FromItem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Binds PIVOT as a grouping with filtered aggregates, and UNPIVOT as a join with the columns'
 * names.
 */
final class Pivots {
  private static final Type NAME = Type.Text.nvarchar(128);

  private final Context context;
  private final TypeRules rules;
  private final Input input;
  private final Scope scope;

  Pivots(Context context, Input input, Scope outer) {
    this.context = context;
    this.rules = context.rules();
    this.input = input;
    this.scope = outer.nested(input.ranges());
  }

  Input pivot(FromItem.Pivot pivot) {
    String name = pivot.aggregate().name().last();
    BuiltIn function = context.language().functions().find(name.toLowerCase(Locale.ROOT));
    if (function == null || function.kind() != BuiltIn.Kind.AGGREGATE) {
      throw NameError.WRONG_KIND.error(name, "built-in aggregate function");
    }
    Expr value =
        new CallBinder(new ExpressionBinder(context, scope), pivot.aggregate()).apply(function);
    Column spread = scope.require(pivot.column());
    Set<Column> used = new HashSet<>(Contents.of(value).freeColumns());
    used.add(spread);

    Aggregation aggregation = new Aggregation(rules, scope, input.plan());
    List<Computed> outputs = new ArrayList<>();
    others(used)
        .forEach(
            field -> outputs.add(Computed.fresh(field.name(), aggregation.key(field.column()))));
    for (String heading : pivot.values()) {
      Type type =
          spread.type() instanceof Type.Text text ? text.withLength(Type.UNLIMITED) : spread.type();
      Expr matches =
          rules.compare(
              Comparison.EQUAL,
              spread,
              rules.convert(rules.text(heading, true), type, TypeRules.Conversion.CAST));
      outputs.add(
          Computed.fresh(
              heading,
              CallBinder.replaceAggregates(
                  value,
                  call ->
                      aggregation.add(
                          new Expr.Aggregate(
                              call.function(),
                              call.arguments(),
                              call.distinct(),
                              call.order(),
                              call.filter() == null
                                  ? matches
                                  : new Expr.And(List.of(call.filter(), matches)),
                              call.type())))));
    }
    return result(new Plan.Project(aggregation.plan(), outputs), pivot.alias());
  }

  Input unpivot(FromItem.Unpivot unpivot) {
    List<Column> columns = unpivot.columns().stream().map(scope::require).toList();
    Type type = columns.getFirst().type();
    Column index = Column.fresh("", Type.Int.INT32);
    Column name = Column.fresh(unpivot.nameColumn(), NAME);
    List<List<Expr>> headings = new ArrayList<>();
    List<Expr.When> branches = new ArrayList<>();
    for (Column column : columns) {
      String heading =
          fields()
              .filter(field -> field.column().equals(column))
              .map(Range.Field::name)
              .findFirst()
              .orElse(column.name());
      if (!column.type().equals(type)) {
        throw QueryError.UNPIVOT_TYPES_DIFFER
            .error(heading)
            .withHint("Cast the columns to one type in a subquery.");
      }
      Expr number = Expr.integer(headings.size());
      headings.add(List.of(number, new Expr.Constant(heading, NAME)));
      branches.add(new Expr.When(new Expr.Compare(Comparison.EQUAL, index, number), column));
    }
    Computed value =
        Computed.fresh(unpivot.valueColumn(), new Expr.Case(branches, Expr.nullOf(type), type));
    List<Computed> outputs = new ArrayList<>();
    others(Set.copyOf(columns))
        .forEach(field -> outputs.add(Computed.fresh(field.name(), field.column())));
    outputs.addAll(List.of(value, new Computed(name, name)));
    Plan pairs =
        new Plan.Join(
            Plan.JoinKind.INNER,
            input.plan(),
            new Plan.Values(List.of(index, name), headings),
            Expr.TRUE,
            false);
    return result(
        new Plan.Filter(
            new Plan.Project(pairs, outputs), new Expr.Not(new Expr.IsNull(value.column()))),
        unpivot.alias());
  }

  private Stream<Range.Field> fields() {
    return input.ranges().stream()
        .flatMap(range -> range.fields().stream())
        .filter(field -> field.visibility() != Range.Visibility.NAMED);
  }

  private Stream<Range.Field> others(Set<Column> used) {
    return fields()
        .filter(field ->
            field.visibility() == Range.Visibility.EVERYWHERE && !used.contains(field.column()));
  }

  private static Input result(Plan plan, FromItem.Alias alias) {
    return new Input(
        plan, Range.of(List.of(), plan.columns()).as(alias).requireNames(alias.position()));
  }
}
