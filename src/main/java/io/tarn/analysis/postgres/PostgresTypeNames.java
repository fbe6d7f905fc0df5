package io.tarn.analysis.postgres;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.text.PostgresType;
import io.tarn.ir.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The built-in types by the names that declarations give them. */
final class PostgresTypeNames {
  private static final int LONGEST_TEXT = 10_485_760;
  private static final int MOST_DIGITS = 1000;
  private static final int REAL_BITS = 24;
  private static final int DOUBLE_BITS = 53;
  private static final int FULL_TIME_SCALE = 6;

  private PostgresTypeNames() {}

  static @Nullable Type type(String name, List<Integer> arguments) {
    if (name.endsWith("[]")) {
      Type element = type(name.substring(0, name.length() - 2), arguments);
      return element == null || element instanceof Type.Array ? element : new Type.Array(element);
    }
    if (name.startsWith("_") && PostgresType.named(name.substring(1)) != null) {
      return type(name.substring(1) + "[]", arguments);
    }
    if (name.equals("float") && !arguments.isEmpty()) {
      return within(
                  arguments.getFirst(),
                  DOUBLE_BITS,
                  "precision for type float must be between 1 and 53 bits")
              <= REAL_BITS
          ? Type.Simple.REAL
          : Type.Simple.DOUBLE;
    }
    PostgresType type = PostgresType.named(catalogName(name));
    if (type == null) {
      refuseKnown(name);
      return null;
    }
    if (arguments.isEmpty()) {
      return type == PostgresType.BPCHAR && !name.equals("bpchar")
          ? Type.BLANK_PADDED.withLength(1)
          : type.type();
    }
    return modified(type, arguments);
  }

  private static String catalogName(String name) {
    return switch (name) {
      case "smallint" -> "int2";
      case "int", "integer" -> "int4";
      case "bigint" -> "int8";
      case "real" -> "float4";
      case "float", "double precision" -> "float8";
      case "decimal", "dec" -> "numeric";
      case "boolean" -> "bool";
      case "char", "character", "nchar", "national char", "national character" -> "bpchar";
      case "character varying",
          "char varying",
          "nchar varying",
          "national char varying",
          "national character varying" ->
          "varchar";
      case "\"char\"" -> "char";
      case "\"any\"" -> "any";
      case "time without time zone" -> "time";
      case "time with time zone" -> "timetz";
      case "timestamp without time zone" -> "timestamp";
      case "timestamp with time zone" -> "timestamptz";
      default -> name;
    };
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
      case TIME -> new Type.Time(scale);
      case TIMETZ -> new Type.TimeWithOffset(scale);
      case TIMESTAMP -> new Type.Timestamp(scale);
      case TIMESTAMPTZ -> new Type.Instant(scale);
      case INTERVAL -> {
        if (scale < FULL_TIME_SCALE) {
          throw GeneralError.UNSUPPORTED.error("the type interval with a precision");
        }
        yield type.type();
      }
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
      case "money",
          "bit",
          "bit varying",
          "varbit",
          "inet",
          "cidr",
          "macaddr",
          "macaddr8",
          "point",
          "line",
          "lseg",
          "box",
          "path",
          "polygon",
          "circle",
          "tsvector",
          "tsquery",
          "int4range",
          "int8range",
          "numrange",
          "daterange",
          "tsrange",
          "tstzrange",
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
