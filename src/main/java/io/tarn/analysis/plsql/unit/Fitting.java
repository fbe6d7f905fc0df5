package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.block.Computing;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.collection.Members;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Makes values fit PL/SQL's variables, parameters, fields and elements. */
final class Fitting {
  private static final ScalarFunction RENAMED =
      ScalarFunction.of("renamed_row", a -> a[0]).duckDb("{0}");

  private Fitting() {}

  static Expr fit(Context context, Expr value, DeclaredType target) {
    Expr fitted = convert(context, value, target.type());
    if (!target.range().isEmpty()) {
      fitted =
          Expr.Let.of(
              fitted,
              number ->
                  Expr.choose(
                      Expr.or(
                          List.of(
                              new Expr.Compare(
                                  Comparison.LESS,
                                  number,
                                  new Expr.Constant(target.range().getFirst(), number.type())),
                              new Expr.Compare(
                                  Comparison.GREATER,
                                  number,
                                  new Expr.Constant(target.range().getLast(), number.type())))),
                      valueError(number.type()),
                      number));
    }
    return target.notNull()
        ? new Expr.Coalesce(List.of(fitted, valueError(target.type())), target.type())
        : fitted;
  }

  static Expr valueError(Type type) {
    return new Expr.Fail(OracleError.VALUE_ERROR, List.of(Expr.string("")), type);
  }

  static Expr convert(Context context, Expr value, Type target) {
    Type given = value.type();
    if (given.equals(target)) {
      return value;
    } else if (!isComposite(given) && !isComposite(target)) {
      return context.procedural(true).rules().convert(value, target, TypeRules.Conversion.ASSIGN);
    } else if (value instanceof Expr.Constant constant
        && constant.value() == null
        && !isComposite(given)) {
      return Expr.nullOf(target);
    } else if (!areAlike(given, target)) {
      throw Mistakes.wrongType();
    }
    return target instanceof Type.Row row
        ? record(context, value, row)
        : collection(context, value, (Type.Array) target);
  }

  static boolean isComposite(Type type) {
    return type instanceof Type.Row || type instanceof Type.Array || type == Type.Simple.DYNAMIC;
  }

  /** Whether the values of one type can be made into those of another. */
  static boolean areAlike(Type given, Type target) {
    if (given instanceof Type.Row from && target instanceof Type.Row to) {
      return from.fields().size() == to.fields().size()
          && IntStream.range(0, to.fields().size())
              .allMatch(i -> areAlike(from.fields().get(i).type(), to.fields().get(i).type()));
    } else if (given instanceof Type.Array from && target instanceof Type.Array to) {
      return Objects.equals(Members.kindOf(from).key(), Members.kindOf(to).key())
          && areAlike(from.element(), to.element());
    }
    return given.equals(target)
        || given == Type.Simple.NULL
        || (!isComposite(given) && !isComposite(target));
  }

  private static Expr record(Context context, Expr value, Type.Row target) {
    List<Type> wanted = target.fields().stream().map(Type.Field::type).toList();
    if (((Type.Row) value.type()).fields().stream().map(Type.Field::type).toList().equals(wanted)) {
      return RENAMED.call(target, value);
    }
    return Expr.Let.of(
        value,
        whole ->
            Expr.choose(
                new Expr.IsNull(whole),
                Expr.nullOf(target),
                Composites.row(
                    target,
                    IntStream.range(0, wanted.size())
                        .mapToObj(i -> convert(context, Composites.field(whole, i), wanted.get(i)))
                        .toList())));
  }

  private static Expr collection(Context context, Expr value, Type.Array target) {
    if (Composites.elementOf(value).equals(target.element())) {
      return Members.ADOPTED.call(target, value);
    } else if (Members.kindOf(target).key() != null) {
      throw Mistakes.wrongType();
    }
    return Members.ADOPTED.call(
        target,
        Expr.Each.of(
            value, (UnaryOperator<Expr>) element -> convert(context, element, target.element())));
  }

  /** A record that is made of one value for each of its fields. */
  static Expr record(Context context, List<? extends Expr> values, DeclaredType target) {
    return Composites.row(
        (Type.Row) target.type(),
        IntStream.range(0, values.size())
            .mapToObj(i -> fit(context, values.get(i), target.parts().get(i)))
            .toList());
  }

  static Expr integer(Context context, Expression value) {
    return convert(context, Computing.value(context, value), Type.Int.INT32);
  }

  /** The value of an integer that must be known when its unit is compiled. */
  static long constant(Context context, Expression value) {
    Expr number = integer(context, value);
    if (Contents.of(number)
            .exprs()
            .allMatch(part -> part instanceof Expr.Constant || part instanceof Expr.Call)
        && Evaluator.constant(number) instanceof Long known) {
      return known;
    }
    throw Mistakes.of(491, "numeric literal required").at(value.position());
  }
}
