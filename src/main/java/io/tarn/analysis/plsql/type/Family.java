package io.tarn.analysis.plsql.type;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;

/** The kinds of type within which Oracle lets values meet without a conversion being asked for. */
public enum Family {
  NUMBER,
  TEXT,
  DATETIME,
  INTERVAL,
  BYTES,
  BOOLEAN,
  /** A bare NULL, or a client's parameter that has no type yet. */
  UNTYPED,
  /** Records, collections, and the types of other dialects. */
  OTHER;

  public static Family of(Expr value) {
    return of(value.type());
  }

  public static Family of(Type type) {
    return switch (type) {
      case Type.Int _, Type.Decimal _ -> NUMBER;
      case Type.Simple.NUMBER, Type.Simple.REAL, Type.Simple.DOUBLE -> NUMBER;
      case Type.Text _ -> TEXT;
      case Type.Timestamp _, Type.TimestampWithOffset _, Type.Instant _ -> DATETIME;
      case Type.Simple.INTERVAL -> INTERVAL;
      case Type.Binary _ -> BYTES;
      case Type.Simple.BOOLEAN -> BOOLEAN;
      case Type.Simple.NULL, Type.Simple.UNKNOWN -> UNTYPED;
      default -> OTHER;
    };
  }

  /** Whether a value is written NULL or {@code ''}, and so fits anywhere. */
  public static boolean isAbsent(Expr value) {
    return value instanceof Expr.Constant(Object held, Type type)
        ? held == null && (type == Type.Simple.NULL || type.equals(OracleTypes.EMPTY_TEXT.type()))
        : value instanceof Column && value.type() == Type.Simple.NULL;
  }
}
