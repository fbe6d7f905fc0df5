package io.tarn.analysis.query;

import com.google.common.collect.Streams;
import io.tarn.analysis.Context;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds PIVOT as a grouping with filtered aggregates, and UNPIVOT as a join with the columns'
 * labels.
 */
final class Pivots {
  private static final Type NAME = Type.Text.nvarchar(128);

  private final Context context;
  private final TypeRules rules;
  private final Input input;
  private final Scope scope;
  private final ExpressionBinder constants;

  Pivots(Context context, Input input, Scope outer) {
    this.context = context;
    this.rules = context.rules();
    this.input = input;
    this.scope = outer.nested(input.ranges());
    this.constants = new ExpressionBinder(context, outer.nested(List.of()));
  }

  Input pivot(FromItem.Pivot pivot) {
    List<Expr> values = pivot.measures().stream().map(each -> aggregate(each.aggregate())).toList();
    List<Column> spread = pivot.columns().stream().map(scope::require).toList();
    Set<Column> used = new HashSet<>(spread);
    values.forEach(value -> used.addAll(Contents.of(value).freeColumns()));
    Aggregation aggregation = new Aggregation(rules, scope, input.plan());
    List<Computed> outputs = new ArrayList<>();
    others(used)
        .forEach(
            field -> outputs.add(Computed.fresh(field.name(), aggregation.key(field.column()))));
    for (FromItem.Pivot.Heading heading : pivot.headings()) {
      Expr matches = matches(spread, heading);
      for (int i = 0; i < values.size(); i++) {
        String suffix = pivot.measures().get(i).alias();
        outputs.add(
            Computed.fresh(
                suffix == null ? heading.name() : heading.name() + "_" + suffix,
                CallBinder.replaceAggregates(
                    values.get(i), call -> aggregation.add(call.filtered(matches)))));
      }
    }
    return result(new Plan.Project(aggregation.plan(), outputs), pivot.alias(), pivot.position());
  }

  private Expr aggregate(Expression.Call call) {
    String name = call.name().last();
    BuiltIn function = context.language().functions().find(name.toLowerCase(Locale.ROOT));
    if (function == null || function.kind() != BuiltIn.Kind.AGGREGATE || call.over() != null) {
      throw NameError.WRONG_KIND.error(name, "built-in aggregate function");
    }
    return new CallBinder(new ExpressionBinder(context, scope), call).apply(function);
  }

  private Expr matches(List<Column> spread, FromItem.Pivot.Heading heading) {
    if (heading.values().isEmpty()) {
      Column column = spread.getFirst();
      Type type =
          column.type() instanceof Type.Text text ? text.withLength(Type.UNLIMITED) : column.type();
      return rules.compare(
          Comparison.EQUAL,
          column,
          rules.convert(rules.text(heading.name(), true), type, TypeRules.Conversion.CAST));
    }
    requireWidth(heading.values(), spread.size());
    return Expr.and(
        Streams.zip(
                spread.stream(),
                heading.values().stream(),
                (column, value) ->
                    rules.compare(Comparison.NOT_DISTINCT, column, constants.bind(value)))
            .toList());
  }

  private static void requireWidth(List<?> given, int width) {
    if (given.size() != width) {
      throw QueryError.ROW_WIDTHS_DIFFER.error();
    }
  }

  Input unpivot(FromItem.Unpivot unpivot) {
    List<FromItem.Unpivot.Group> groups = unpivot.groups();
    groups.forEach(group -> requireWidth(group.columns(), unpivot.valueColumns().size()));
    Column index = Column.fresh("", Type.Int.INT32);
    List<Computed> values = new ArrayList<>();
    for (String name : unpivot.valueColumns()) {
      values.add(Computed.fresh(name, chosen(index, cells(groups, values.size()))));
    }
    List<Computed> labels = new ArrayList<>();
    for (String name : unpivot.nameColumns()) {
      int width = unpivot.nameColumns().size();
      List<Expr> given = groups.stream().map(group -> label(group, labels.size(), width)).toList();
      labels.add(Computed.fresh(name, chosen(index, rules.unify(given))));
    }
    Set<Column> used =
        groups.stream()
            .flatMap(group -> group.columns().stream().map(scope::require))
            .collect(Collectors.toSet());
    // SQL Server has the value before its name, and Oracle after it.
    boolean labelled = !groups.getFirst().labels().isEmpty();
    List<Computed> outputs =
        Streams.concat(
                others(used).map(field -> Computed.fresh(field.name(), field.column())),
                (labelled ? labels : values).stream(),
                (labelled ? values : labels).stream())
            .toList();
    List<List<Expr>> indexes =
        IntStream.range(0, groups.size()).mapToObj(i -> List.<Expr>of(Expr.integer(i))).toList();
    Plan pairs =
        new Plan.Join(
            Plan.JoinKind.INNER,
            input.plan(),
            new Plan.Values(List.of(index), indexes),
            Expr.TRUE,
            false);
    Plan rows = new Plan.Project(pairs, outputs);
    Expr hasValue =
        Expr.or(
            values.stream()
                .<Expr>map(value -> new Expr.Not(new Expr.IsNull(value.column())))
                .toList());
    return result(
        unpivot.keepsNulls() ? rows : new Plan.Filter(rows, hasValue),
        unpivot.alias(),
        unpivot.position());
  }

  /** The columns that become one. SQL Server's, which have no labels, must have one type. */
  private List<Expr> cells(List<FromItem.Unpivot.Group> groups, int place) {
    List<Expr> cells = new ArrayList<>();
    for (FromItem.Unpivot.Group group : groups) {
      Column column = scope.require(group.columns().get(place));
      if (group.labels().isEmpty()
          && !cells.isEmpty()
          && !column.type().equals(cells.getFirst().type())) {
        throw QueryError.UNPIVOT_TYPES_DIFFER
            .error(nameOf(column))
            .withHint("Cast the columns to one type in a subquery.");
      }
      cells.add(column);
    }
    return groups.getFirst().labels().isEmpty() ? cells : rules.unify(cells);
  }

  private Expr label(FromItem.Unpivot.Group group, int place, int width) {
    if (group.labels().isEmpty()) {
      return new Expr.Constant(nameOf(scope.require(group.columns().getFirst())), NAME);
    }
    requireWidth(group.labels(), width);
    return constants.bind(group.labels().get(place));
  }

  private static Expr chosen(Column index, List<Expr> values) {
    Type type = values.getFirst().type();
    return new Expr.Case(
        IntStream.range(0, values.size())
            .mapToObj(i ->
                new Expr.When(
                    new Expr.Compare(Comparison.EQUAL, index, Expr.integer(i)), values.get(i)))
            .toList(),
        Expr.nullOf(type),
        type);
  }

  private String nameOf(Column column) {
    return fields()
        .filter(field -> field.column().equals(column))
        .map(Range.Field::name)
        .findFirst()
        .orElse(column.name());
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

  private static Input result(Plan plan, FromItem.@Nullable Alias alias, Position position) {
    return new Input(
        plan,
        Range.of(List.of(), plan.columns())
            .as(alias)
            .requireNames(alias == null ? position : alias.position()));
  }
}
