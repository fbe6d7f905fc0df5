package io.tarn.analysis.postgres;

import io.tarn.analysis.rules.TypeRules.Operator;
import io.tarn.analysis.type.Constants;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.arithmetic.Arithmetic;
import io.tarn.ir.function.numeric.Floats;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arithmetic operators on numbers. They are too common to be looked up among signatures. */
public final class Operators {
  private Operators() {}

  /**
   * Null unless the operator is one of arithmetic, and both operands are numbers, or one is and the
   * other has no type.
   */
  public static @Nullable Expr onNumbers(
      PostgresTypes rules, Operator operator, Expr left, Expr right) {
    Type one = Coercion.isUntyped(left.type()) ? right.type() : left.type();
    Type other = Coercion.isUntyped(right.type()) ? left.type() : right.type();
    if (!Coercion.isNumber(one) || !Coercion.isNumber(other)) {
      return null;
    }
    Type type = TypeIdentity.unmodified(CommonTypes.of(List.of(one, other)));
    if (type == Type.Simple.REAL && !one.equals(other)) {
      type = Type.Simple.DOUBLE;
    }
    ScalarFunction entry = entry(operator, type);
    if (entry == null) {
      return null;
    }
    return Constants.fold(
        entry.call(type, operand(rules, left, other, type), operand(rules, right, one, type)));
  }

  /** A literal is read as the type of the other operand. */
  private static Expr operand(PostgresTypes rules, Expr value, Type other, Type type) {
    return rules.implicit(
        Coercion.isUntyped(value.type())
            ? rules.implicit(value, TypeIdentity.unmodified(other))
            : value,
        type);
  }

  public static Expr negate(PostgresTypes rules, Expr operand) {
    Type type = TypeIdentity.unmodified(operand.type());
    ScalarFunction entry = type == Type.Simple.NUMBER ? Numerics.NEGATE : Arithmetic.NEGATE;
    return Constants.fold(entry.call(type, rules.implicit(operand, type)));
  }

  public static String symbol(Operator operator) {
    return switch (operator) {
      case ADD -> "+";
      case SUBTRACT -> "-";
      case MULTIPLY -> "*";
      case DIVIDE, INTEGER_DIVIDE -> "/";
      case REMAINDER -> "%";
      case CONCATENATE -> "||";
      case BIT_AND -> "&";
      case BIT_OR -> "|";
      case BIT_XOR -> "#";
      case SHIFT_LEFT -> "<<";
      case SHIFT_RIGHT -> ">>";
    };
  }

  private static @Nullable ScalarFunction entry(Operator operator, Type type) {
    boolean whole = type instanceof Type.Int;
    boolean exact = type == Type.Simple.NUMBER;
    return switch (operator) {
      case ADD -> whole ? Arithmetic.ADD : exact ? Numerics.ADD : Floats.ADD;
      case SUBTRACT -> whole ? Arithmetic.SUBTRACT : exact ? Numerics.SUBTRACT : Floats.SUBTRACT;
      case MULTIPLY -> whole ? Arithmetic.MULTIPLY : exact ? Numerics.MULTIPLY : Floats.MULTIPLY;
      case DIVIDE -> whole ? Arithmetic.DIVIDE : exact ? Numerics.DIVIDE : Floats.DIVIDE;
      case REMAINDER -> whole ? Arithmetic.REMAINDER : exact ? Numerics.REMAINDER : null;
      default -> null;
    };
  }
}
