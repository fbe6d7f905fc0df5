package io.tarn.analysis.tsql;

import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.type.Type;
import java.util.UUID;

/** The groups of types that convert alike, in rising order of precedence. */
enum Family {
  NULL,
  BINARY,
  TEXT,
  UUID,
  EXACT,
  FLOATING,
  TIME,
  DATE,
  /** datetime and smalldatetime, which are also numbers of days. */
  DAYS,
  /** datetime2 and datetimeoffset. */
  TIMESTAMP,
  XML,
  VARIANT,
  /** The types that only other dialects have. */
  FOREIGN;

  /** How a value of one family may become one of another. */
  enum Route {
    IMPLICIT,
    EXPLICIT,
    NONE
  }

  static Family of(Type type) {
    return switch (type) {
      case Type.Text text -> text.equals(Type.XML) ? XML : TEXT;
      case Type.Int _, Type.Decimal _, Type.Money _ -> EXACT;
      case Type.Binary _ -> BINARY;
      case Type.Time _ -> TIME;
      case Type.Timestamp _, Type.TimestampWithOffset _ -> TIMESTAMP;
      case Type.Simple simple ->
          switch (simple) {
            case NULL -> NULL;
            case BIT, BOOLEAN -> EXACT;
            case REAL, DOUBLE -> FLOATING;
            case DATE -> DATE;
            case DATETIME, SMALL_DATETIME -> DAYS;
            case UUID -> UUID;
            case ANY -> VARIANT;
            case NUMBER, DYNAMIC, INTERVAL, JSON, JSONB, JSON_PATH, VOID, UNKNOWN -> FOREIGN;
          };
      case Type.Pseudo _,
          Type.Instant _,
          Type.TimeWithOffset _,
          Type.Spelled _,
          Type.Enumeration _ ->
          FOREIGN;
      case Type.ObjectId _, Type.Array _, Type.Document _, Type.Row _ -> FOREIGN;
    };
  }

  /** The one of two types to which the other is converted when they meet. */
  static Type higher(Type left, Type right) {
    int order = of(left).compareTo(of(right));
    return (order == 0 ? rank(left) >= rank(right) : order > 0) ? left : right;
  }

  boolean isNumber() {
    return this == EXACT || this == FLOATING;
  }

  boolean isTemporal() {
    return this == TIME || this == DATE || this == DAYS || this == TIMESTAMP;
  }

  /** The chart in the reference's page on CAST and CONVERT. */
  Route to(Family target) {
    if (this == FOREIGN || target == FOREIGN) {
      return Route.NONE;
    }
    if (this == XML && target != XML) {
      return target == TEXT || target == BINARY ? Route.EXPLICIT : Route.NONE;
    }
    if (target == XML) {
      return this == NULL || this == TEXT || this == BINARY || this == XML
          ? Route.IMPLICIT
          : Route.NONE;
    }
    if (this == target || target == VARIANT || (target == TEXT && this != VARIANT)) {
      return Route.IMPLICIT;
    }
    return switch (this) {
      case NULL -> Route.IMPLICIT;
      case VARIANT -> Route.EXPLICIT;
      case TEXT -> target == BINARY ? Route.EXPLICIT : Route.IMPLICIT;
      case BINARY ->
          target == FLOATING
              ? Route.NONE
              : target.isTemporal() && target != DAYS ? Route.EXPLICIT : Route.IMPLICIT;
      case UUID -> target == BINARY ? Route.IMPLICIT : Route.NONE;
      case EXACT, FLOATING ->
          target.isNumber() || target == BINARY || target == DAYS ? Route.IMPLICIT : Route.NONE;
      default -> fromTemporal(target);
    };
  }

  private Route fromTemporal(Family target) {
    if (target == BINARY || (this == DAYS && target.isNumber())) {
      return Route.EXPLICIT;
    }
    boolean disjoint = (this == DATE && target == TIME) || (this == TIME && target == DATE);
    return target.isTemporal() && !disjoint ? Route.IMPLICIT : Route.NONE;
  }

  /** The precedence within a family. */
  private static int rank(Type type) {
    return switch (type) {
      case Type.Int integer -> Numbers.bytes(integer);
      case Type.Money money -> 10 + Numbers.bytes(Numbers.units(money));
      case Type.Decimal _, Type.TimestampWithOffset _ -> 20;
      case Type.Simple.DOUBLE, Type.Simple.DATETIME -> 1;
      default -> 0;
    };
  }
}
