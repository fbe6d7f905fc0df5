package io.tarn.analysis.postgres;

import io.tarn.analysis.type.Vectors;
import io.tarn.ir.text.PostgresType;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.Arrays;
import java.util.List;

/**
 * Where PostgreSQL lets a value of one type become one of another. Each allows what those before it
 * do.
 */
public enum Coercion {
  /** In any expression. */
  IMPLICIT,
  /** When it is stored or assigned. */
  ASSIGNMENT,
  /** Only by a cast. */
  EXPLICIT,
  NEVER;

  /** The numbers, each of which becomes those after it unasked. */
  private static final List<PostgresType> NUMBERS =
      List.of(
          PostgresType.INT2,
          PostgresType.INT4,
          PostgresType.INT8,
          PostgresType.NUMERIC,
          PostgresType.FLOAT4,
          PostgresType.FLOAT8);

  /** What pg_cast says of two types, whatever their modifiers. */
  public static Coercion between(Type source, Type target) {
    if (isUntyped(source)
        || isSame(source, target)
        || (source == Type.Pseudo.RECORD && target instanceof Type.Row)) {
      return IMPLICIT;
    }
    if (Vectors.asArray(source) instanceof Type.Array(Type from, _)
        && target instanceof Type.Array(Type to, _)) {
      return between(from, to);
    }
    if (source instanceof Type.Row from
        && (target instanceof Type.Row || target == Type.Pseudo.RECORD)) {
      return from.name() == null || PostgresType.of(target) == PostgresType.RECORD
          ? IMPLICIT
          : EXPLICIT;
    }
    PostgresType from = PostgresType.of(source);
    PostgresType to = PostgresType.of(target);
    Coercion listed = from == null || to == null ? NEVER : listed(from, to);
    if (listed != NEVER) {
      return listed;
    }
    return isString(target) ? ASSIGNMENT : isString(source) ? EXPLICIT : NEVER;
  }

  /** Whether the type is that of a bare NULL or of a quoted literal. */
  public static boolean isUntyped(Type type) {
    return type == Type.Simple.UNKNOWN || type == Type.Simple.NULL;
  }

  /** Whether two types differ in their modifiers at most. */
  public static boolean isSame(Type left, Type right) {
    return TypeIdentity.oid(left) == TypeIdentity.oid(right);
  }

  public static boolean isString(Type type) {
    return TypeIdentity.category(type) == 'S';
  }

  public static boolean isNumber(Type type) {
    return PostgresType.of(type) instanceof PostgresType builtIn && NUMBERS.contains(builtIn);
  }

  public boolean allows(Type source, Type target) {
    return between(source, target).compareTo(this) <= 0;
  }

  private static Coercion listed(PostgresType from, PostgresType to) {
    if (NUMBERS.contains(from) && NUMBERS.contains(to)) {
      return NUMBERS.indexOf(from) < NUMBERS.indexOf(to) ? IMPLICIT : ASSIGNMENT;
    }
    if (to.type() instanceof Type.ObjectId) {
      boolean isName =
          to == PostgresType.REGCLASS
              && (from == PostgresType.TEXT || from == PostgresType.VARCHAR);
      boolean isId =
          from.type() instanceof Type.ObjectId
              && (from == PostgresType.OID || to == PostgresType.OID);
      return isName || isId || from.type() instanceof Type.Int ? IMPLICIT : NEVER;
    }
    return switch (from) {
      case OID, REGCLASS, REGTYPE, REGPROC, REGPROCEDURE, REGNAMESPACE, REGROLE ->
          among(to, ASSIGNMENT, PostgresType.INT4, PostgresType.INT8);
      case TEXT, VARCHAR, BPCHAR ->
          to.category() == 'S' ? IMPLICIT : among(to, ASSIGNMENT, PostgresType.CHAR);
      case NAME -> among(to, IMPLICIT, PostgresType.TEXT);
      case CHAR -> to == PostgresType.TEXT ? IMPLICIT : among(to, EXPLICIT, PostgresType.INT4);
      case BOOL -> among(to, EXPLICIT, PostgresType.INT4);
      case INT4 ->
          to == PostgresType.MONEY
              ? ASSIGNMENT
              : among(to, EXPLICIT, PostgresType.BOOL, PostgresType.CHAR, PostgresType.BIT);
      case INT8 -> to == PostgresType.MONEY ? ASSIGNMENT : among(to, EXPLICIT, PostgresType.BIT);
      case NUMERIC -> among(to, ASSIGNMENT, PostgresType.MONEY);
      case MONEY -> among(to, ASSIGNMENT, PostgresType.NUMERIC);
      case BIT ->
          to == PostgresType.VARBIT
              ? IMPLICIT
              : among(to, EXPLICIT, PostgresType.INT4, PostgresType.INT8);
      case VARBIT -> among(to, IMPLICIT, PostgresType.BIT);
      case CIDR -> among(to, IMPLICIT, PostgresType.INET);
      case INET -> among(to, ASSIGNMENT, PostgresType.CIDR);
      case DATE -> among(to, IMPLICIT, PostgresType.TIMESTAMP, PostgresType.TIMESTAMPTZ);
      case TIME -> among(to, IMPLICIT, PostgresType.INTERVAL, PostgresType.TIMETZ);
      case TIMESTAMP ->
          to == PostgresType.TIMESTAMPTZ
              ? IMPLICIT
              : among(to, ASSIGNMENT, PostgresType.DATE, PostgresType.TIME);
      case TIMESTAMPTZ -> to.category() == 'D' ? ASSIGNMENT : NEVER;
      case INTERVAL, TIMETZ -> among(to, ASSIGNMENT, PostgresType.TIME);
      case JSON -> among(to, ASSIGNMENT, PostgresType.JSONB);
      case JSONB ->
          NUMBERS.contains(to) || to == PostgresType.BOOL
              ? EXPLICIT
              : among(to, ASSIGNMENT, PostgresType.JSON);
      default -> NEVER;
    };
  }

  private static Coercion among(PostgresType type, Coercion coercion, PostgresType... targets) {
    return Arrays.asList(targets).contains(type) ? coercion : NEVER;
  }
}
