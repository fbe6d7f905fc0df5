package io.tarn.ir.text;

import io.tarn.ir.type.Type;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's built-in types, with the facts that pg_type has of them. */
public enum PostgresType {
  BOOL(16, 1000, "boolean", 1, 'B', Type.Simple.BOOLEAN),
  BYTEA(17, 1001, "bytea", -1, 'U', Type.BYTES),
  CHAR(18, 1002, "\"char\"", 1, 'Z', Type.ONE_BYTE),
  NAME(19, 1003, "name", 64, 'S', Type.NAME),
  INT8(20, 1016, "bigint", 8, 'N', Type.Int.INT64),
  INT2(21, 1005, "smallint", 2, 'N', Type.Int.INT16),
  INT2VECTOR(22, 1006, "int2vector", -1, 'A', Type.SMALLINT_VECTOR),
  INT4(23, 1007, "integer", 4, 'N', Type.Int.INT32),
  REGPROC(24, 1008, "regproc", 4, 'N', Type.ObjectId.ROUTINE),
  TEXT(25, 1009, "text", -1, 'S', Type.STRING),
  OID(26, 1028, "oid", 4, 'N', Type.ObjectId.OID),
  OIDVECTOR(30, 1013, "oidvector", -1, 'A', Type.OID_VECTOR),
  JSON(114, 199, "json", -1, 'U', Type.Simple.JSON),
  XML(142, 143, "xml", -1, 'U', Type.XML),
  FLOAT4(700, 1021, "real", 4, 'N', Type.Simple.REAL),
  FLOAT8(701, 1022, "double precision", 8, 'N', Type.Simple.DOUBLE),
  UNKNOWN(705, 0, "unknown", -2, 'X', Type.Simple.UNKNOWN),
  MONEY(790, 791, "money", 8, 'N', Type.Cash.CASH),
  CIDR(650, 651, "cidr", -1, 'I', Type.Network.BLOCK),
  INET(869, 1041, "inet", -1, 'I', Type.Network.ADDRESS),
  BPCHAR(1042, 1014, "character", -1, 'S', Type.BLANK_PADDED),
  VARCHAR(1043, 1015, "character varying", -1, 'S', Type.VARCHAR),
  DATE(1082, 1182, "date", 4, 'D', Type.Simple.DATE),
  TIME(1083, 1183, "time without time zone", 8, 'D', new Type.Time(6)),
  TIMESTAMP(1114, 1115, "timestamp without time zone", 8, 'D', new Type.Timestamp(6)),
  TIMESTAMPTZ(1184, 1185, "timestamp with time zone", 8, 'D', new Type.Instant(6)),
  INTERVAL(1186, 1187, "interval", 16, 'T', Type.Simple.INTERVAL),
  TIMETZ(1266, 1270, "time with time zone", 12, 'D', new Type.TimeWithOffset(6)),
  BIT(1560, 1561, "bit", -1, 'V', new Type.Bits(Type.UNLIMITED, false)),
  VARBIT(1562, 1563, "bit varying", -1, 'V', new Type.Bits(Type.UNLIMITED, true)),
  NUMERIC(1700, 1231, "numeric", -1, 'N', Type.Simple.NUMBER),
  REFCURSOR(1790, 2201, "refcursor", -1, 'U', Type.CURSOR_NAME),
  REGPROCEDURE(2202, 2207, "regprocedure", 4, 'N', Type.ObjectId.SIGNATURE),
  REGCLASS(2205, 2210, "regclass", 4, 'N', Type.ObjectId.RELATION),
  REGTYPE(2206, 2211, "regtype", 4, 'N', Type.ObjectId.TYPE),
  RECORD(2249, 2287, "record", -1, 'P', Type.Pseudo.RECORD),
  ANY(2276, 0, "\"any\"", 4, 'P', Type.Pseudo.ANYTHING),
  ANYARRAY(2277, 0, "anyarray", -1, 'P', Type.Pseudo.ARRAY),
  VOID(2278, 0, "void", 4, 'P', Type.Simple.VOID),
  TRIGGER(2279, 0, "trigger", 4, 'P', Type.Pseudo.TRIGGER),
  ANYELEMENT(2283, 0, "anyelement", 4, 'P', Type.Pseudo.ELEMENT),
  ANYNONARRAY(2776, 0, "anynonarray", 4, 'P', Type.Pseudo.NON_ARRAY),
  UUID(2950, 2951, "uuid", 16, 'U', Type.Simple.UUID),
  ANYENUM(3500, 0, "anyenum", 4, 'P', Type.Pseudo.ENUMERATION),
  TSVECTOR(3614, 3643, "tsvector", -1, 'U', Type.Lexemes.VECTOR),
  JSONB(3802, 3807, "jsonb", -1, 'U', Type.Simple.JSONB),
  JSONPATH(4072, 4073, "jsonpath", -1, 'U', Type.Simple.JSON_PATH),
  INT4RANGE(3904, 3905, "int4range", -1, 'R', Type.Range.INTEGERS),
  NUMRANGE(3906, 3907, "numrange", -1, 'R', Type.Range.NUMBERS),
  TSRANGE(3908, 3909, "tsrange", -1, 'R', Type.Range.TIMESTAMPS),
  TSTZRANGE(3910, 3911, "tstzrange", -1, 'R', Type.Range.INSTANTS),
  DATERANGE(3912, 3913, "daterange", -1, 'R', Type.Range.DATES),
  INT8RANGE(3926, 3927, "int8range", -1, 'R', Type.Range.BIG_INTEGERS),

  REGNAMESPACE(4089, 4090, "regnamespace", 4, 'N', Type.ObjectId.SCHEMA),
  REGROLE(4096, 4097, "regrole", 4, 'N', Type.ObjectId.ROLE),
  ANYCOMPATIBLE(5077, 0, "anycompatible", 4, 'P', Type.Pseudo.COMPATIBLE),
  ANYCOMPATIBLEARRAY(5078, 0, "anycompatiblearray", -1, 'P', Type.Pseudo.COMPATIBLE_ARRAY),
  ANYCOMPATIBLENONARRAY(5079, 0, "anycompatiblenonarray", 4, 'P', Type.Pseudo.COMPATIBLE_NON_ARRAY);

  private static final Map<String, PostgresType> BY_NAME = new HashMap<>();
  private static final Map<Type, PostgresType> BY_TYPE = new HashMap<>();

  static {
    for (PostgresType each : values()) {
      BY_NAME.put(each.catalogName(), each);
      BY_TYPE.put(each.type, each);
    }
  }

  private final int oid;
  private final int arrayOid;
  private final String sqlName;
  private final int length;
  private final char category;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Type type;

  PostgresType(int oid, int arrayOid, String sqlName, int length, char category, Type type) {
    this.oid = oid;
    this.arrayOid = arrayOid;
    this.sqlName = sqlName;
    this.length = length;
    this.category = category;
    this.type = type;
  }

  /** The type of this name in pg_type, such as {@code int4}. */
  public static @Nullable PostgresType named(String catalogName) {
    return BY_NAME.get(catalogName);
  }

  /** The built-in type as which a type is seen; null for arrays and for users' types. */
  public static @Nullable PostgresType of(Type type) {
    return switch (TypeIdentity.nearest(type)) {
      case Type.Decimal _ -> NUMERIC;
      case Type.Text text when text.equals(Type.XML) -> XML;
      case Type.Text text when text.hasOwnName() -> BY_TYPE.get(text.withCollation(null));
      case Type.Text text ->
          text.padded() ? BPCHAR : text.length() == Type.UNLIMITED ? TEXT : VARCHAR;
      case Type.Bits bits -> bits.varying() ? VARBIT : BIT;
      case Type.Time _ -> TIME;
      case Type.TimeWithOffset _ -> TIMETZ;
      case Type.Timestamp _ -> TIMESTAMP;
      case Type.Instant _ -> TIMESTAMPTZ;
      case Type.Row row -> row.name() == null ? RECORD : null;
      case Type.Simple.DYNAMIC -> RECORD;
      case Type.Simple.NULL -> UNKNOWN;
      case Type other -> BY_TYPE.get(other);
    };
  }

  public int oid() {
    return oid;
  }

  /** 0 if there are no arrays of this type. */
  public int arrayOid() {
    return arrayOid;
  }

  public String catalogName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The name that messages and format_type give. */
  public String sqlName() {
    return sqlName;
  }

  /** The size of a value in bytes; negative if it varies. */
  public int length() {
    return length;
  }

  public char category() {
    return category;
  }

  /** Whether the other types of its category become this one when there is a choice. */
  public boolean isPreferred() {
    return switch (this) {
      case BOOL, TEXT, OID, FLOAT8, TIMESTAMPTZ, INTERVAL, INET, VARBIT -> true;
      default -> false;
    };
  }

  /** The type with no modifier. */
  public Type type() {
    return type;
  }
}
