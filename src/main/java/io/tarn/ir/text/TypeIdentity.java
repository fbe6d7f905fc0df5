package io.tarn.ir.text;

import io.tarn.ir.type.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The oid, name and modifier by which PostgreSQL's clients know any type, and the way back. */
public final class TypeIdentity {
  public static final int NO_MODIFIER = -1;

  /** PostgreSQL counts a value's header into its modifier. */
  private static final int HEADER = 4;

  private static final int FULL_TIME_SCALE = 6;
  private static final long FIRST_USER_OID = 16_384;
  private static final long FIRST_TEMPORARY_OID = 1L << 30;

  /** An object has oids for itself, its type, its array type, and one to spare. */
  private static final int OIDS_PER_OBJECT = 4;

  private TypeIdentity() {}

  /** The type of PostgreSQL as which one of another dialect is seen. Its own are unchanged. */
  public static Type nearest(Type type) {
    return switch (type) {
      case Type.Int.UINT8, Type.Int.INT8 -> Type.Int.INT16;
      case Type.Simple.BIT -> Type.Simple.BOOLEAN;
      case Type.Money money -> money.asDecimal();
      case Type.Simple.DATETIME -> new Type.Timestamp(3);
      case Type.Simple.SMALL_DATETIME -> new Type.Timestamp(0);
      case Type.Time(int scale) when scale > FULL_TIME_SCALE -> new Type.Time(FULL_TIME_SCALE);
      case Type.Timestamp(int scale, _) when scale > FULL_TIME_SCALE ->
          new Type.Timestamp(FULL_TIME_SCALE);
      case Type.TimestampWithOffset(int scale) ->
          new Type.Instant(Math.min(scale, FULL_TIME_SCALE));
      case Type.Binary _ -> Type.BYTES;
      case Type.Simple.ANY -> Type.STRING;
      case Type.Document _ -> Type.Simple.JSON;
      default -> type;
    };
  }

  /**
   * The same for a routine's parameter or argument, where ANY, MAP and ARRAY keep their own casts.
   */
  public static Type passed(Type type) {
    return type instanceof Type.Document ? type : nearest(type);
  }

  /** The oid of a catalog object. That of its type, if it defines one, is the next. */
  public static long oidOfObject(long id) {
    return id < 0
        ? FIRST_TEMPORARY_OID + Math.floorMod(-id * OIDS_PER_OBJECT, FIRST_TEMPORARY_OID)
        : FIRST_USER_OID + id * OIDS_PER_OBJECT;
  }

  /** The id of the object that has this oid, or whose type or array type has it. */
  public static long objectOf(long oid) {
    return oid >= FIRST_TEMPORARY_OID
        ? -((oid - FIRST_TEMPORARY_OID) / OIDS_PER_OBJECT)
        : (oid - FIRST_USER_OID) / OIDS_PER_OBJECT;
  }

  public static boolean isBuiltIn(long oid) {
    return oid < FIRST_USER_OID;
  }

  public static int oid(Type type) {
    Type element = innermost(type);
    boolean isArray = type instanceof Type.Array;
    PostgresType builtIn = PostgresType.of(element);
    if (builtIn != null) {
      return isArray ? builtIn.arrayOid() : builtIn.oid();
    }
    return (int) oidOfObject(definition(element).id()) + (isArray ? 2 : 1);
  }

  /** The size of a value in bytes; negative if it varies. */
  public static int length(Type type) {
    PostgresType builtIn = PostgresType.of(type);
    return builtIn != null
        ? builtIn.length()
        : type instanceof Type.Enumeration ? Integer.BYTES : -1;
  }

  public static char category(Type type) {
    PostgresType builtIn = PostgresType.of(type);
    return builtIn != null
        ? builtIn.category()
        : type instanceof Type.Array ? 'A' : type instanceof Type.Enumeration ? 'E' : 'C';
  }

  public static int modifier(Type type) {
    return switch (nearest(innermost(type))) {
      case Type.Decimal(int precision, int scale) -> (precision << Short.SIZE | scale) + HEADER;
      case Type.Text text when !text.hasOwnName() && text.length() != Type.UNLIMITED ->
          text.length() + HEADER;
      case Type.Time(int scale) when scale < FULL_TIME_SCALE -> scale;
      case Type.Bits bits -> bits.length();
      case Type.TimeWithOffset(int scale) when scale < FULL_TIME_SCALE -> scale;
      case Type.Timestamp(int scale, _) when scale < FULL_TIME_SCALE -> scale;
      case Type.Instant(int scale) when scale < FULL_TIME_SCALE -> scale;
      default -> NO_MODIFIER;
    };
  }

  /** The built-in type, or array of one, that has this oid; null if there is none. */
  public static @Nullable Type type(long oid, int modifier) {
    for (PostgresType builtIn : PostgresType.values()) {
      if (oid == builtIn.oid()) {
        return modified(builtIn, modifier);
      }
      if (oid == builtIn.arrayOid() && oid != 0) {
        return new Type.Array(modified(builtIn, modifier));
      }
    }
    return null;
  }

  /** The type with no length, precision or scale, as a routine's parameter has it. */
  public static Type unmodified(Type type) {
    if (type instanceof Type.Array(Type element, _)) {
      return new Type.Array(unmodified(element));
    }
    PostgresType builtIn =
        type instanceof Type.Row || type instanceof Type.Document ? null : PostgresType.of(type);
    return builtIn == null ? type : builtIn.type();
  }

  /** The name in pg_type: {@code int4}, {@code _text}. */
  public static String catalogName(Type type) {
    Type element = innermost(type);
    PostgresType builtIn = PostgresType.of(element);
    return (type instanceof Type.Array ? "_" : "")
        + (builtIn == null ? definition(element).name() : builtIn.catalogName());
  }

  /** The name in messages: {@code character varying}, {@code integer[]}. */
  public static String name(Type type) {
    Type element = innermost(type);
    PostgresType builtIn = PostgresType.of(element);
    return (builtIn == null ? definition(element).name() : builtIn.sqlName())
        + (type instanceof Type.Array ? "[]" : "");
  }

  /** The name with its modifier, as format_type gives it: {@code numeric(12,2)}. */
  public static String declaration(Type type) {
    if (type instanceof Type.Array) {
      return declaration(innermost(type)) + "[]";
    }
    int modifier = modifier(type);
    String name = name(type);
    if (modifier == NO_MODIFIER) {
      return PostgresType.of(type) == PostgresType.BPCHAR ? "bpchar" : name;
    }
    return switch (nearest(type)) {
      case Type.Decimal(int precision, int scale) -> name + "(" + precision + "," + scale + ")";
      case Type.Bits bits -> name + "(" + bits.length() + ")";
      case Type.Text text -> name + "(" + text.length() + ")";
      default -> name.replaceFirst(" ", "(" + modifier + ") ");
    };
  }

  /** The type of an array's elements, in however many dimensions; any other type itself. */
  public static Type innermost(Type type) {
    return type instanceof Type.Array(Type element, _) ? innermost(element) : type;
  }

  private static Type modified(PostgresType type, int modifier) {
    if (modifier < 0) {
      return type.type();
    }
    int size = modifier - HEADER;
    return switch (type) {
      case NUMERIC -> new Type.Decimal(size >> Short.SIZE, (short) size);
      case VARCHAR -> Type.Text.varchar(size);
      case BPCHAR -> Type.BLANK_PADDED.withLength(size);
      case BIT, VARBIT -> new Type.Bits(modifier, type == PostgresType.VARBIT);
      case TIME -> new Type.Time(modifier);
      case TIMETZ -> new Type.TimeWithOffset(modifier);
      case TIMESTAMP -> new Type.Timestamp(modifier);
      case TIMESTAMPTZ -> new Type.Instant(modifier);
      default -> type.type();
    };
  }

  private static Type.Named definition(Type type) {
    return type instanceof Type.Enumeration enumeration
        ? enumeration.name()
        : Objects.requireNonNull(((Type.Row) type).name());
  }

  /** A regclass or its kin travels in another form, since only its statement can look it up. */
  public static Type asSent(Type declared, Type form) {
    if (innermost(declared) instanceof Type.ObjectId kind && kind != Type.ObjectId.OID) {
      return declared instanceof Type.Array ? new Type.Array(form) : form;
    }
    return declared;
  }
}
