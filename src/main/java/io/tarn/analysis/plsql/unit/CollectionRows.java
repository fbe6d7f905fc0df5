package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.Input;
import io.tarn.analysis.query.QueryBinder;
import io.tarn.analysis.query.Range;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.error.UnitError;
import io.tarn.ir.function.TableFunction;
import io.tarn.ir.function.array.Constructors;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Query;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds TABLE(collection) in FROM. */
final class CollectionRows {
  private static final String SOLE_COLUMN = "COLUMN_VALUE";

  private CollectionRows() {}

  static Input of(ExpressionBinder binder, FromItem.TableFunction item) {
    Expr collection =
        binder.bind(
            item.name().last().equals("table")
                ? item.arguments().getFirst()
                : Expression.Call.of(item.name(), item.arguments()));
    if (!(collection.type() instanceof Type.Array array)) {
      throw UnitError.NOT_A_COLLECTION.error().at(item.position());
    }
    boolean spreads = array.element() instanceof Type.Row;
    List<Column> columns =
        array.element() instanceof Type.Row row
            ? row.fields().stream().map(field -> Column.fresh(field.name(), field.type())).toList()
            : List.of(Column.fresh(SOLE_COLUMN, array.element()));
    TableFunction.RowsBody rows =
        arguments -> rows((List<?>) arguments[0], spreads, columns.size());
    Contents contents = Contents.of(collection);
    // Rows that the connection gives need not pass through the engine's SQL as a literal.
    Plan plan =
        contents.isVolatile()
                || !contents.freeColumns().isEmpty()
                || contents.plans().findAny().isPresent()
            ? new Plan.TableCall(
                new TableFunction("collection_rows", _ -> rows, _ -> null),
                List.of(collection),
                columns)
            : new Plan.SessionScan(
                (_, arguments) -> rows.apply(arguments), List.of(collection), columns);
    Range.Whole whole =
        new Range.Whole(
            array.element() instanceof Type.Row row ? row.name() : null, !spreads, null, null);
    return new Input(plan, Range.of(item.name().parts(), columns).with(whole).as(item.alias()));
  }

  /** MULTISET: a query's rows as the elements of a collection. */
  static Expr collected(ExpressionBinder binder, Query query, DeclaredType type) {
    if (!(type.type() instanceof Type.Array array)) {
      throw Mistakes.wrongType();
    }
    Plan rows = new QueryBinder(binder.context()).nested(query, binder.scope());
    Expr element =
        Destination.spread(
                binder.context(), rows.columns(), type.parts(), _ -> Mistakes.wrongType())
            .getFirst();
    Expr all = Composites.collected(new Plan.Project(rows, List.of(Computed.fresh("", element))));
    return new Expr.Coalesce(
        List.of(all, Constructors.array(array.element(), List.of())), all.type());
  }

  private static List<@Nullable Object[]> rows(
      @Nullable List<?> elements, boolean spreads, int width) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (Object element : elements == null ? List.of() : elements) {
      rows.add(
          !spreads
              ? new @Nullable Object[] {element}
              : element instanceof List<?> fields
                  ? fields.toArray(new Object[0])
                  : new Object[width]);
    }
    return rows;
  }
}
