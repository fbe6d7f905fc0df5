package io.tarn.analysis.postgres;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.text.PostgresType;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The built-in types by their names in pg_type, into which the parser turns keywords. */
final class PostgresTypeNames {
  private static final int LONGEST_TEXT = 10_485_760;
  private static final int MOST_DIGITS = 1000;
  private static final int FULL_TIME_SCALE = 6;

  private PostgresTypeNames() {}

  static @Nullable Type type(String name, List<Integer> arguments) {
    if (name.startsWith("_") && PostgresType.named(name.substring(1)) != null) {
      return new Type.Array(Objects.requireNonNull(type(name.substring(1), arguments)));
    }
    PostgresType type = PostgresType.named(name);
    if (type == null) {
      refuseKnown(name);
      return null;
    }
    return arguments.isEmpty() ? type.type() : modified(type, arguments);
  }

  private static Type modified(PostgresType type, List<Integer> arguments) {
    int first = arguments.getFirst();
    if (arguments.size() > (type == PostgresType.NUMERIC ? 2 : 1)) {
      throw ValueError.PARAMETER_RANGE.error("invalid type modifier");
    }
    int scale = Math.clamp(first, 0, FULL_TIME_SCALE);
    return switch (type) {
      case NUMERIC -> numeric(first, arguments.size() > 1 ? arguments.getLast() : 0);
      case VARCHAR -> Type.Text.varchar(length(first, "varchar"));
      case BPCHAR -> Type.BLANK_PADDED.withLength(length(first, "char"));
      case BIT, VARBIT ->
          new Type.Bits(length(first, type.catalogName()), type == PostgresType.VARBIT);
      case TIME -> new Type.Time(scale);
      case TIMETZ -> new Type.TimeWithOffset(scale);
      case TIMESTAMP -> new Type.Timestamp(scale);
      case TIMESTAMPTZ -> new Type.Instant(scale);
      default -> throw ValueError.MODIFIER_NOT_ALLOWED.error(type.catalogName());
    };
  }

  private static Type numeric(int precision, int scale) {
    within(
        precision, MOST_DIGITS, "NUMERIC precision " + precision + " must be between 1 and 1000");
    if (scale < 0 || scale > precision) {
      throw GeneralError.UNSUPPORTED.error(
          "a numeric scale that is negative or greater than the precision");
    }
    return new Type.Decimal(precision, scale);
  }

  private static int length(int length, String type) {
    return within(
        length,
        LONGEST_TEXT,
        "length for type "
            + type
            + (length < 1 ? " must be at least 1" : " cannot exceed " + LONGEST_TEXT));
  }

  private static int within(int value, int most, String otherwise) {
    if (value < 1 || value > most) {
      throw ValueError.PARAMETER_RANGE.error(otherwise);
    }
    return value;
  }

  private static void refuseKnown(String name) {
    switch (name) {
      case "macaddr",
          "macaddr8",
          "point",
          "line",
          "lseg",
          "box",
          "path",
          "polygon",
          "circle",
          "tsquery",
          "int4multirange",
          "int8multirange",
          "nummultirange",
          "datemultirange",
          "tsmultirange",
          "tstzmultirange",
          "anyrange",
          "anymultirange",
          "anycompatiblerange",
          "pg_lsn",
          "pg_snapshot",
          "txid_snapshot",
          "tid",
          "xid",
          "xid8",
          "cid",
          "cstring",
          "internal",
          "event_trigger",
          "regoper",
          "regoperator",
          "regconfig",
          "regdictionary",
          "regcollation" ->
          throw GeneralError.UNSUPPORTED.error("the type " + name);
      default -> {}
    }
  }
}
