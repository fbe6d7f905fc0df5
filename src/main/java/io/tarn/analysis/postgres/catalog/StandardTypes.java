package io.tarn.analysis.postgres.catalog;

import io.tarn.analysis.postgres.function.Applied;
import io.tarn.analysis.postgres.function.Signatures;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.text.PostgresType;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How the information schema describes a type. */
final class StandardTypes {
  private static final int MOST_BYTES = 1 << 30;
  private static final int BYTES_PER_CHARACTER = 4;
  private static final int FULL_TIME_SCALE = 6;

  static final String CHARACTER_SET_AND_COLLATION =
      "character_set_catalog:name character_set_schema character_set_name collation_catalog collation_schema collation_name";

  static final String SCOPE = "scope_catalog:name scope_schema scope_name maximum_cardinality:int4";

  private StandardTypes() {}

  /**
   * The functions with which the information schema's own views are written, which drivers borrow.
   */
  static void define(Signatures all) {
    define(all, "_pg_char_max_length", StandardTypes::length);
    define(all, "_pg_char_octet_length", StandardTypes::bytes);
    define(all, "_pg_numeric_precision", StandardTypes::precision);
    define(all, "_pg_numeric_precision_radix", StandardTypes::radix);
    define(all, "_pg_numeric_scale", StandardTypes::scale);
    define(all, "_pg_datetime_precision", StandardTypes::timeScale);
    all.define(
        "_pg_truetypid(record, record) oid", call -> underDomain(call, "typbasetype", "atttypid"));
    all.define(
        "_pg_truetypmod(record, record) int4", call -> underDomain(call, "typtypmod", "atttypmod"));
  }

  private static void define(Signatures all, String name, Function<Type, @Nullable Integer> fact) {
    all.java(
        name + "(oid, int4) int4",
        a ->
            TypeIdentity.type((Long) a[0], ((Long) a[1]).intValue()) instanceof Type type
                ? CatalogView.fit(fact.apply(type), Type.Int.INT32)
                : null);
  }

  /** Takes rows of pg_attribute and pg_type. */
  private static Expr underDomain(Applied call, String ofDomain, String ofColumn) {
    BiFunction<Integer, String, Expr> field =
        (row, name) ->
            Composites.field(call.get(row), Composites.indexOf(call.get(row).type(), name));
    return Expr.choose(
        call.rules().compare(Comparison.EQUAL, field.apply(1, "typtype"), Expr.string("d")),
        call.rules().cast(field.apply(1, ofDomain), call.result()),
        call.rules().cast(field.apply(0, ofColumn), call.result()));
  }

  static String name(Type type) {
    return type instanceof Type.Array
        ? "ARRAY"
        : PostgresType.of(type) == null ? "USER-DEFINED" : TypeIdentity.name(type);
  }

  static <T> void lengths(CatalogView<T> view, Function<T, Type> type) {
    view.integer("character_maximum_length", entry -> length(type.apply(entry)))
        .integer("character_octet_length", entry -> bytes(type.apply(entry)));
  }

  private static @Nullable Integer length(Type type) {
    return type instanceof Type.Text text && TypeIdentity.modifier(text) != TypeIdentity.NO_MODIFIER
        ? text.length()
        : null;
  }

  private static @Nullable Integer bytes(Type type) {
    if (TypeIdentity.category(type) != 'S' || type.equals(Type.NAME)) {
      return null;
    }
    return length(type) instanceof Integer length ? length * BYTES_PER_CHARACTER : MOST_BYTES;
  }

  static <T> void numbers(CatalogView<T> view, Function<T, Type> declared) {
    Function<T, Type> type = declared.andThen(TypeIdentity::nearest);
    view.integer("numeric_precision", entry -> precision(type.apply(entry)))
        .integer("numeric_precision_radix", entry -> radix(type.apply(entry)))
        .integer("numeric_scale", entry -> scale(type.apply(entry)));
  }

  static <T> void times(CatalogView<T> view, Function<T, Type> type) {
    view.integer("datetime_precision", entry -> timeScale(type.apply(entry)))
        .absent("interval_type:varchar interval_precision:int4");
  }

  private static @Nullable Integer precision(Type type) {
    return switch (type) {
      case Type.Int _ -> TypeIdentity.length(type) * Byte.SIZE;
      case Type.Decimal decimal -> decimal.precision();
      case Type.Simple.REAL -> Float.PRECISION;
      case Type.Simple.DOUBLE -> Double.PRECISION;
      default -> null;
    };
  }

  private static @Nullable Integer radix(Type type) {
    return PostgresType.of(type) == PostgresType.NUMERIC
        ? Integer.valueOf(10)
        : precision(type) == null ? null : 2;
  }

  private static @Nullable Integer scale(Type type) {
    return type instanceof Type.Decimal decimal
        ? Integer.valueOf(decimal.scale())
        : type instanceof Type.Int ? 0 : null;
  }

  private static @Nullable Integer timeScale(Type type) {
    if ("DT".indexOf(TypeIdentity.category(type)) < 0) {
      return null;
    }
    int modifier = TypeIdentity.modifier(type);
    return type == Type.Simple.DATE
        ? 0
        : modifier == TypeIdentity.NO_MODIFIER ? FULL_TIME_SCALE : modifier;
  }

  /**
   * Adds the columns {@code udt_catalog}, {@code udt_schema} and {@code udt_name}, or those of
   * another prefix.
   */
  static <T> void names(CatalogView<T> view, String prefix, Function<T, Optional<TypeEntry>> type) {
    view.name(
            prefix + "_catalog",
            entry -> type.apply(entry).map(each -> each.survey().database()).orElse(null))
        .name(
            prefix + "_schema",
            entry -> type.apply(entry).map(each -> each.space().name()).orElse(null))
        .name(prefix + "_name", entry -> type.apply(entry).map(TypeEntry::name).orElse(null));
  }
}
