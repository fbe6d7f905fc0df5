package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.RowPins;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.QueryBody;
import io.tarn.syntax.tree.SelectItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the expressions that make rows and take them apart. */
public final class RowBinder {
  private final ExpressionBinder binder;
  private final TypeRules rules;

  public RowBinder(ExpressionBinder binder) {
    this.binder = binder;
    this.rules = binder.context().rules();
  }

  /** What {@code r.*} means if r is a variable; null if it is a table, or nothing. */
  static Expression.@Nullable AllFields recordOf(ExpressionBinder binder, SelectItem.Star star) {
    Name name = new Name(star.qualifier(), star.position());
    Context context = binder.context();
    return !name.parts().isEmpty()
            && binder.scope().range(name.parts()) == null
            && context.variables().meaning(context, name, null) != null
        ? new Expression.AllFields(new Expression.Reference(name, star.position()), star.position())
        : null;
  }

  /** The rows of VALUES, with the fields that each {@code row.*} stands for in its place. */
  public static QueryBody.Values spread(ExpressionBinder binder, QueryBody.Values values) {
    if (values.rows().stream()
        .flatMap(List::stream)
        .noneMatch(Expression.AllFields.class::isInstance)) {
      return values;
    }
    return new QueryBody.Values(
        values.rows().stream().map(row -> spread(binder, row)).toList(),
        values.names(),
        values.position());
  }

  public static List<Expression> spread(ExpressionBinder binder, List<Expression> row) {
    return row.stream()
        .<Expression>flatMap(cell ->
            cell instanceof Expression.AllFields all
                ? new RowBinder(binder)
                    .fieldsOf(all).stream()
                        .map(field ->
                            new Expression.FieldOf(all.row(), field.name(), all.position()))
                : Stream.of(cell))
        .toList();
  }

  Expr row(Expression.Row row) {
    List<Expr> values = new ArrayList<>();
    for (Expression value : row.values()) {
      if (value instanceof Expression.AllFields all) {
        fieldsOf(all).forEach(field -> values.add(field.value()));
      } else {
        values.add(pending(binder.bind(value)));
      }
    }
    return Composites.row(values);
  }

  /** Only a literal can wait for a cast of its row to give it a type. */
  private Expr pending(Expr value) {
    if (value.type() != Type.Simple.NULL && value.type() != Type.Simple.UNKNOWN) {
      return value;
    }
    return value instanceof Expr.Constant constant
        ? new Expr.Constant(constant.value(), Type.Simple.UNKNOWN)
        : rules.convert(value, Type.STRING, TypeRules.Conversion.IMPLICIT);
  }

  Expr field(Expression.FieldOf field) {
    Expr row = opened(field.row());
    if (row.type() instanceof Type.Document) {
      return new OpenFields(binder).follow(row, List.of(field.name()));
    }
    return Composites.field(row, Composites.indexOf(row.type(), field.name()));
  }

  /** What {@code (row).*} stands for in a list. */
  List<SelectList.Item> fieldsOf(Expression.AllFields all) {
    Expr row = opened(all.row());
    List<Expr> values = ExpressionBinder.at(all.position(), () -> Composites.fields(row));
    List<Type.Field> fields = ((Type.Row) row.type()).fields();
    return IntStream.range(0, values.size())
        .mapToObj(i -> new SelectList.Item(fields.get(i).name(), values.get(i), all.position()))
        .toList();
  }

  /** The fields of a table's row are its columns, whether or not an outer join made the row up. */
  private Expr opened(Expression row) {
    Expr value = binder.bind(row);
    return RowPins.known(
        binder.context(),
        value instanceof Expr.Case(var branches, Expr.Constant _, _)
                && row instanceof Expression.Reference
            ? branches.getFirst().result()
            : value);
  }

  /** In {@code t.*}, a table's name comes before a column's. */
  Expr whole(Expression.AllFields all) {
    return all.row() instanceof Expression.Reference(Name name, _)
            && whole(name) instanceof Expr row
        ? row
        : binder.bind(all.row());
  }

  /** The current row of the table that has this name or alias; null if there is none. */
  public @Nullable Expr whole(Name name) {
    if (!(binder.scope().range(name.parts()) instanceof Range range)) {
      return null;
    }
    List<Range.Field> fields =
        binder.scope().expand(new SelectItem.Star(name.parts(), name.position()));
    fields = Objects.requireNonNullElse(range.whole().fields(), fields);
    if (range.whole().isScalar()) {
      return fields.getFirst().column();
    }
    Type.Row type =
        new Type.Row(
            fields.stream()
                .map(field -> new Type.Field(field.name(), field.column().type()))
                .toList(),
            range.whole().type());
    Expr row = Composites.row(type, fields.stream().map(Range.Field::column).toList());
    return range.whole().present() instanceof Column present
        ? Expr.choose(present, row, Expr.nullOf(type))
        : row;
  }
}
