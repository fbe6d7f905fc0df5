package io.tarn.analysis.type;

import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Converts rows, and makes their keys, field by field. */
public final class RowConversions {
  private RowConversions() {}

  /** The target has as many fields as the row. */
  public static Expr convert(
      TypeRules rules, Expr row, Type.Row target, TypeRules.Conversion ofField) {
    List<Type> from = typesOf((Type.Row) row.type());
    List<Type> to = typesOf(target);
    Function<List<Expr>, Expr> converted =
        fields ->
            Composites.row(
                target,
                IntStream.range(0, to.size())
                    .mapToObj(i -> rules.convert(fields.get(i), to.get(i), ofField))
                    .toList());
    if (Composites.written(row) instanceof List<Expr> values) {
      return converted.apply(values);
    }
    return from.equals(to) ? Lengths.relabel(row, target) : rebuilt(row, converted);
  }

  /** A row of the fields' keys, or the row itself if they need none. */
  public static Expr keyOf(Expr row, UnaryOperator<Expr> key) {
    boolean isPlain =
        typesOf((Type.Row) row.type()).stream()
            .map(type -> Column.fresh("", type))
            .allMatch(field -> key.apply(field).equals(field));
    return isPlain
        ? row
        : rebuilt(row, fields -> Composites.row(fields.stream().map(key).toList()));
  }

  private static List<Type> typesOf(Type.Row row) {
    return row.fields().stream().map(Type.Field::type).toList();
  }

  /** Something made of a row's fields, or NULL if the row is NULL. */
  private static Expr rebuilt(Expr row, Function<List<Expr>, Expr> make) {
    return Composites.once(
        List.of(row),
        only -> {
          // Grouping finds a value inside its key, so even a row that is written out stays whole.
          List<Type> types = typesOf((Type.Row) row.type());
          Expr made =
              make.apply(
                  IntStream.range(0, types.size())
                      .<Expr>mapToObj(i -> new Expr.Field(only.getFirst(), i, types.get(i)))
                      .toList());
          return Expr.choose(
              new Expr.Not(new Expr.IsNull(only.getFirst())), made, Expr.nullOf(made.type()));
        });
  }
}
