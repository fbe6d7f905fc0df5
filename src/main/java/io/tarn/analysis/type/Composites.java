package io.tarn.analysis.type;

import io.tarn.ir.error.ArrayError;
import io.tarn.ir.error.Suggestion;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.array.Constructors;
import io.tarn.ir.function.array.Subscripts;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes out the making, reading and changing of arrays and rows. */
public final class Composites {
  private Composites() {}

  /**
   * A row of no named type, whose fields are called f1, f2 and so on. A quoted literal in it counts
   * as text until it is cast.
   */
  public static Expr row(List<Expr> values) {
    List<Type.Field> fields =
        IntStream.range(0, values.size())
            .mapToObj(i -> {
              Type type = values.get(i).type();
              return new Type.Field(
                  "f" + (i + 1), type == Type.Simple.UNKNOWN ? Type.STRING : type);
            })
            .toList();
    return row(new Type.Row(fields), values);
  }

  public static Expr row(Type.Row type, List<? extends Expr> values) {
    return new Expr.Call(Constructors.ROW, List.copyOf(values), type);
  }

  /** The values of a row that is written out; null for any other expression. */
  public static @Nullable List<Expr> written(Expr row) {
    return row instanceof Expr.Call(var function, var values, _)
            && function.equals(Constructors.ROW)
        ? values
        : null;
  }

  public static Expr field(Expr row, int index) {
    Type type = ((Type.Row) row.type()).fields().get(index).type();
    if (written(row) instanceof List<Expr> values) {
      return values.get(index) instanceof Expr.Constant constant
          ? new Expr.Constant(constant.value(), type)
          : values.get(index);
    }
    return new Expr.Field(row, index, type);
  }

  public static List<Expr> fields(Expr row) {
    if (!(row.type() instanceof Type.Row type)) {
      throw ArrayError.NOT_COMPOSITE.error(TypeIdentity.name(row.type()));
    }
    return IntStream.range(0, type.fields().size()).mapToObj(i -> field(row, i)).toList();
  }

  /** The index of a row's field. Its name is matched without case, an exact match first. */
  public static int indexOf(Type type, String name) {
    if (!(type instanceof Type.Row row)) {
      throw ArrayError.FIELD_OF_SCALAR.error(name, TypeIdentity.name(type));
    }
    List<String> names = row.fields().stream().map(Type.Field::name).toList();
    if (names.contains(name)) {
      return names.indexOf(name);
    }
    return IntStream.range(0, names.size())
        .filter(i -> names.get(i).equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() ->
            (row.name() == null
                    ? ArrayError.UNKNOWN_RECORD_FIELD.error(name)
                    : ArrayError.UNKNOWN_TYPE_FIELD.error(name, row.name().name()))
                .withHint(Suggestion.didYouMean(name, names)));
  }

  /** The row with another value, of the field's own type, in one field. */
  public static Expr withField(Expr row, int index, Expr value) {
    return Subscripts.WITH_FIELD.call(row.type(), row, value, Expr.integer(index));
  }

  /**
   * Applies something that uses its operands more than once, so that each is still evaluated only
   * once.
   */
  public static Expr once(List<Expr> operands, Function<List<? extends Expr>, Expr> use) {
    if (operands.stream().allMatch(operand -> Contents.of(operand).isRepeatable())) {
      return use.apply(operands);
    }
    List<Expr> wrapped = new ArrayList<>(operands);
    wrapped.set(0, Constructors.array(operands.getFirst().type(), List.of(operands.getFirst())));
    Expr results = Expr.Each.of(wrapped, use::apply);
    return Subscripts.ELEMENT.call(elementOf(results), results, Expr.integer(1));
  }

  public static Type elementOf(Expr array) {
    return ((Type.Array) array.type()).element();
  }

  /** A row is NULL if it has no value or none of its fields has. */
  public static Expr isNull(Expr value) {
    return value.type() instanceof Type.Row
        ? allFields(value, Expr.IsNull::new)
        : new Expr.IsNull(value);
  }

  /** A row is not NULL only if all its fields have values. */
  public static Expr isNotNull(Expr value) {
    UnaryOperator<Expr> present = part -> new Expr.Not(new Expr.IsNull(part));
    return value.type() instanceof Type.Row row && !row.fields().isEmpty()
        ? allFields(value, present)
        : present.apply(value);
  }

  private static Expr allFields(Expr row, UnaryOperator<Expr> test) {
    Function<Expr, Expr> all = whole -> Expr.and(fields(whole).stream().map(test).toList());
    return written(row) != null
        ? all.apply(row)
        : once(List.of(row), only -> all.apply(only.getFirst()));
  }

  /** The values of a query's one column as an array, in the query's order; NULL for no rows. */
  public static Expr collected(Plan rows) {
    Column only = rows.columns().getFirst();
    Computed all =
        Computed.fresh(
            "", Expr.Aggregate.of(AggregateFunction.COLLECT, new Type.Array(only.type()), only));
    return new Expr.Subquery(
        new Plan.Aggregate(rows, List.of(), List.of(), List.of(all)), all.column().type());
  }

  /** Collected values as PostgreSQL's array: arrays among them make another dimension. */
  public static Expr accumulated(Expr collected) {
    return elementOf(collected) instanceof Type.Array inner
        ? Constructors.ACCUMULATE.call(inner, collected)
        : collected;
  }
}
