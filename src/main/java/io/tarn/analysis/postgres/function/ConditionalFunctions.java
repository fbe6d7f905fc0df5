package io.tarn.analysis.postgres.function;

import io.tarn.analysis.function.Choices;
import io.tarn.analysis.postgres.Coercion;
import io.tarn.analysis.postgres.PostgresTypes;
import io.tarn.analysis.rules.Arguments;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.arithmetic.Arithmetic;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.text.PostgresType;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.ObjectName;
import io.tarn.ir.type.Type;
import java.util.List;

/** The functions that choose among their arguments, or say something of them. */
final class ConditionalFunctions {
  private ConditionalFunctions() {}

  static void define(Signatures all) {
    all.special("coalesce", 1, BuiltIn.MANY, Choices::coalesce);
    all.special("nullif", 2, 2, ConditionalFunctions::nullIf);
    all.special("greatest|least", 1, BuiltIn.MANY, Choices::extreme);
    all.define("num_nulls(any...) int4", call -> count(call, 1));
    all.define("num_nonnulls(any...) int4", call -> count(call, 0));
    all.special("pg_typeof", 1, 1, call -> typeOf(call.get(0).type()));
  }

  /** The result has the type that the first argument has when it is compared. */
  private static Expr nullIf(Arguments call) {
    PostgresTypes rules = (PostgresTypes) call.rules();
    return Expr.Let.of(rules.own(call.get(0)), first -> nullIf(rules, first, call.get(1)));
  }

  private static Expr nullIf(PostgresTypes rules, Expr first, Expr second) {
    Expr equal = rules.compare(Comparison.EQUAL, first, second);
    Expr value = rules.implicit(first, comparedAs(first.type(), second.type()));
    return Expr.choose(equal, Expr.nullOf(value.type()), value);
  }

  /**
   * There are operators for any two integers, for any two floats, and for any two of dates and
   * timestamps.
   */
  private static Type comparedAs(Type first, Type second) {
    if (Coercion.isUntyped(first)) {
      return Coercion.isUntyped(second)
          ? Type.STRING
          : comparedAs(TypeIdentity.unmodified(second), second);
    }
    PostgresType own = PostgresType.of(first);
    PostgresType other = Coercion.isUntyped(second) ? own : PostgresType.of(second);
    if (own == PostgresType.VARCHAR) {
      return other == PostgresType.BPCHAR ? Type.BLANK_PADDED : Type.STRING;
    }
    if (own == PostgresType.BPCHAR && other == PostgresType.TEXT) {
      return Type.STRING;
    }
    if (Numbers.isFloating(second) && !Numbers.isFloating(first)) {
      return Type.Simple.DOUBLE;
    }
    return first instanceof Type.Int && other == PostgresType.NUMERIC ? Type.Simple.NUMBER : first;
  }

  private static Expr count(Applied call, int ofNull) {
    if (call.spread()) {
      return ScalarFunction.of(
              call.name(),
              a ->
                  ((List<?>) a[0]).stream().filter(each -> (each == null) == (ofNull == 1)).count())
          .call(call.result(), call.variadicArray());
    }
    return call.arguments().stream()
        .map(value ->
            Expr.choose(new Expr.IsNull(value), Expr.integer(ofNull), Expr.integer(1L - ofNull)))
        .reduce((sum, next) -> Arithmetic.ADD.call(Type.Int.INT32, sum, next))
        .orElseThrow();
  }

  private static Expr typeOf(Type type) {
    return new Expr.Constant(
        new ObjectName(TypeIdentity.oid(type), TypeIdentity.name(type)), Type.ObjectId.TYPE);
  }
}
