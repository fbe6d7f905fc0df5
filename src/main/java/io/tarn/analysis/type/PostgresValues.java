package io.tarn.analysis.type;

import io.tarn.analysis.postgres.PostgresTypes;
import io.tarn.analysis.rules.TypeRules.Conversion;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.function.BiFunction;

/** How the other dialects see the types that only PostgreSQL has, and put values into them. */
public final class PostgresValues {
  private static final int NUMBER_SCALE = 10;
  private static final Type.Text TEXT = Type.Text.nvarchar(Type.UNLIMITED);

  private PostgresValues() {}

  /** The type of T-SQL's that stands for one. Those that it has are unchanged. */
  public static Type nearest(Type type) {
    return switch (type) {
      case Type.Simple.NUMBER -> new Type.Decimal(Type.Decimal.MAX_PRECISION, NUMBER_SCALE);
      case Type.Decimal(_, int scale) when Numerics.isHeldAsText(type) ->
          new Type.Decimal(Type.Decimal.MAX_PRECISION, Math.min(scale, NUMBER_SCALE));
      case Type.Instant(int scale) -> new Type.TimestampWithOffset(scale);
      case Type.ObjectId.OID -> Type.Int.INT64;
      case Type.Simple.INTERVAL, Type.Simple.JSON, Type.Simple.JSONB, Type.Simple.VOID -> TEXT;
      case Type.Spelled _,
          Type.Enumeration _,
          Type.TimeWithOffset _,
          Type.ObjectId _,
          Type.Array _,
          Type.Row _ ->
          TEXT;
      case Type.Text text when text.padded() && text.length() == Type.UNLIMITED -> TEXT;
      default -> type;
    };
  }

  public static boolean isOnlyPostgres(Type type) {
    return !nearest(type).equals(type);
  }

  /** A value as one of the nearest type. An instant is shown in UTC. */
  public static Expr seen(Expr value) {
    return isOnlyPostgres(value.type()) ? rules().cast(value, nearest(value.type())) : value;
  }

  public static List<Expr> seen(List<Expr> values) {
    return values.stream().map(PostgresValues::seen).toList();
  }

  /**
   * Converts a value to a type that only PostgreSQL has.
   *
   * @param ownRules the caller's conversion, by which a date or a text becomes an instant
   */
  public static Expr into(
      Expr value, Type target, Conversion conversion, BiFunction<Expr, Type, Expr> ownRules) {
    boolean isOwnMoment = target instanceof Type.Instant && !(value.type() instanceof Type.Instant);
    boolean isCast = conversion == Conversion.CAST || conversion == Conversion.TRY_CAST;
    return rules()
        .convert(
            isOwnMoment ? ownRules.apply(value, nearest(target)) : value,
            target,
            isCast ? Conversion.CAST : Conversion.ASSIGN);
  }

  private static PostgresTypes rules() {
    return new PostgresTypes(Setting::initial);
  }
}
