package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.Input;
import io.tarn.analysis.query.Range;
import io.tarn.analysis.query.Scope;
import io.tarn.ir.function.TableFunction;
import io.tarn.ir.function.json.LaxQueries;
import io.tarn.ir.function.text.Codes;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import java.util.ArrayList;
import java.util.List;

/** Binds JSON_TABLE, from the arguments that its parser describes. */
final class JsonRows {
  static final String NAME = "%json_table";

  private JsonRows() {}

  static Input of(ExpressionBinder binder, FromItem.TableFunction item) {
    List<LaxQueries.Level> levels = new ArrayList<>();
    List<Column> found = new ArrayList<>();
    for (Expression argument : item.arguments().subList(2, item.arguments().size())) {
      if (argument instanceof Expression.Row(List<Expression> level, _)) {
        levels.add(
            new LaxQueries.Level(
                text(level.getFirst()), Integer.parseInt(text(level.getLast())) - 1));
        found.add(Column.fresh("%item" + levels.size(), Type.STRING));
        found.add(Column.fresh("%number" + levels.size(), Type.Int.INT64));
      }
    }
    ExpressionBinder ofItems =
        new ExpressionBinder(
            binder.context(), Scope.EMPTY.nested(List.of(Range.of(List.of(), found))));
    List<Computed> columns =
        item.arguments().stream()
            .filter(Expression.NamedArgument.class::isInstance)
            .map(Expression.NamedArgument.class::cast)
            .map(column -> Computed.fresh(column.name(), ofItems.bind(column.value())))
            .toList();
    Expr given = binder.bind(item.arguments().getFirst());
    Expr document =
        given.type() instanceof Type.Binary
            ? Codes.FROM_UTF8.call(Type.STRING, given)
            : Fitting.convert(binder.context(), given, Type.STRING);
    TableFunction rows = LaxQueries.rows(levels, text(item.arguments().get(1)).equals("ERROR"));
    Plan plan = new Plan.Project(new Plan.TableCall(rows, List.of(document), found), columns);
    return new Input(plan, Range.of(item.name().parts(), plan.columns()).as(item.alias()));
  }

  private static String text(Expression literal) {
    return ((Expression.Literal) literal).text();
  }
}
