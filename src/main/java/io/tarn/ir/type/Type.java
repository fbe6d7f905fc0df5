package io.tarn.ir.type;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A SQL type, free of any dialect's spelling. Each kind names the Java class of its values; SQL's
 * NULL is Java's null. Time is kept in microseconds. PostgreSQL's infinite dates and timestamps are
 * the {@code MIN} and {@code MAX} of their Java classes. A value of a domain has the domain's base
 * type.
 */
public sealed interface Type {
  /** The length of text or binary data that has no declared limit. */
  int UNLIMITED = -1;

  /** Text with no limit, as in Impala's STRING. */
  Text STRING = new Text(UNLIMITED, false, false, null);

  /** PostgreSQL's varchar with no length, which its clients tell from text. */
  Text VARCHAR = new Text(UNLIMITED, false, false, null, Text.Kind.VARCHAR);

  /** PostgreSQL's bpchar with no length: its trailing blanks are kept, but do not count. */
  Text BLANK_PADDED = new Text(UNLIMITED, true, false, null);

  /** PostgreSQL's name. */
  Text NAME = new Text(63, false, false, null, Text.Kind.NAME);

  /** PostgreSQL's {@code "char"}. */
  Text ONE_BYTE = new Text(1, false, false, null, Text.Kind.ONE_BYTE);

  /** PostgreSQL's refcursor: the name of a cursor. */
  Text CURSOR_NAME = new Text(UNLIMITED, false, false, null, Text.Kind.CURSOR_NAME);

  /** PostgreSQL's int2vector: numbers with blanks between them. */
  Text SMALLINT_VECTOR = new Text(UNLIMITED, false, false, null, Text.Kind.SMALLINT_VECTOR);

  /** PostgreSQL's oidvector. */
  Text OID_VECTOR = new Text(UNLIMITED, false, false, null, Text.Kind.OID_VECTOR);

  /** Bytes with no limit, as in PostgreSQL's bytea. */
  Binary BYTES = new Binary(UNLIMITED, false);

  /** Oracle's DATE. */
  Timestamp DATE_WITH_TIME = new Timestamp(0, true);

  /** T-SQL's xml. It is held as text, which a collation of its own tells from any other. */
  Text XML =
      new Text(UNLIMITED, false, true, new Collation("xml", false, false, false, false, false));

  /** Types that take no arguments. */
  enum Simple implements Type {
    /** The type of a bare NULL, until its context gives it another. */
    NULL,
    /** {@link Boolean}. */
    BOOLEAN,
    /** {@link Boolean}; T-SQL's number that is 0 or 1. */
    BIT,
    /** {@link Float}. */
    REAL,
    /** {@link Double}. */
    DOUBLE,
    /** {@link BigDecimal}, with no declared precision; each value has its own scale. */
    NUMBER,
    /** {@link LocalDate}. */
    DATE,
    /** {@link LocalDateTime} from 1753 on, in whole milliseconds that end in 0, 3 or 7. */
    DATETIME,
    /** {@link LocalDateTime} in whole minutes. */
    SMALL_DATETIME,
    /** {@link java.util.UUID}. */
    UUID,
    /** {@link Interval}. */
    INTERVAL,
    /** {@link String}: a JSON document as it was written. */
    JSON,
    /** {@link String}: a JSON document in PostgreSQL's canonical form. */
    JSONB,
    /** {@link String}: a jsonpath in its canonical form. */
    JSON_PATH,
    /** The empty {@link String}: what a function gives that has nothing to give. */
    VOID,
    /** {@link String}: a quoted literal or a parameter that its context has yet to type. */
    UNKNOWN,
    /** {@link Variant}: T-SQL's sql_variant, each of whose values brings its own type. */
    ANY,
    /**
     * A variable that takes the type of whatever is assigned to it. No expression has this type.
     */
    DYNAMIC
  }

  /** {@link Long}, whatever the width. */
  enum Int implements Type {
    UINT8(0, 255),
    INT8(Byte.MIN_VALUE, Byte.MAX_VALUE),
    INT16(Short.MIN_VALUE, Short.MAX_VALUE),
    INT32(Integer.MIN_VALUE, Integer.MAX_VALUE),
    INT64(Long.MIN_VALUE, Long.MAX_VALUE);

    private final long minimum;
    private final long maximum;

    Int(long minimum, long maximum) {
      this.minimum = minimum;
      this.maximum = maximum;
    }

    public long minimum() {
      return minimum;
    }

    public long maximum() {
      return maximum;
    }

    public boolean holds(long value) {
      return value >= minimum && value <= maximum;
    }
  }

  /** {@link BigDecimal} of scale 4. */
  enum Money implements Type {
    SMALL_MONEY,
    MONEY;

    /** The narrowest decimal that holds every value. */
    public Decimal asDecimal() {
      return new Decimal(this == MONEY ? 19 : 10, 4);
    }
  }

  /** A catalog object's id: {@link Long} for OID, and {@link ObjectName} for the others. */
  enum ObjectId implements Type {
    OID,
    RELATION,
    ROUTINE,
    /** A routine that is named with its parameters' types. */
    SIGNATURE,
    TYPE,
    SCHEMA,
    ROLE
  }

  /** What a signature may declare in place of a type. No value has one of these. */
  enum Pseudo implements Type {
    /** Any type, whatever the other arguments have. */
    ANYTHING,
    /** This and the next three stand for one type throughout a call, or an array of it. */
    ELEMENT,
    ARRAY,
    NON_ARRAY,
    ENUMERATION,
    /** This and the next two stand for the common type of their arguments. */
    COMPATIBLE,
    COMPATIBLE_ARRAY,
    COMPATIBLE_NON_ARRAY,
    /** Any row. */
    RECORD,
    TRIGGER
  }

  /** {@link BigDecimal} of exactly this scale. Only PostgreSQL declares more than MAX_PRECISION. */
  record Decimal(int precision, int scale) implements Type {
    public static final int MAX_PRECISION = 38;
  }

  /**
   * {@link String}, always Unicode.
   *
   * @param padded whether values are filled with blanks to the length
   * @param national whether it was declared as nchar or nvarchar
   * @param collation null where the code that compares it decides
   * @param kind null for all but special kinds
   */
  record Text(
      int length,
      boolean padded,
      boolean national,
      @Nullable Collation collation,
      @Nullable Kind kind)
      implements Type {
    /** Types that hold text, and that only one dialect tells from it. */
    public enum Kind {
      VARCHAR,
      NAME,
      ONE_BYTE,
      CURSOR_NAME,
      SMALLINT_VECTOR,
      OID_VECTOR,
      /** Oracle's BYTE semantics: the length is that of the UTF-8. */
      BYTE_COUNTED
    }

    public Text(int length, boolean padded, boolean national, @Nullable Collation collation) {
      this(length, padded, national, collation, null);
    }

    public static Text varchar(int length) {
      return new Text(length, false, false, null);
    }

    public static Text nvarchar(int length) {
      return new Text(length, false, true, null);
    }

    public boolean countsBytes() {
      return kind == Kind.BYTE_COUNTED;
    }

    /** Whether it is one of the kinds that PostgreSQL has a type of its own for. */
    public boolean hasOwnName() {
      return kind != null && !countsBytes();
    }

    public Text countingBytes() {
      return new Text(length, padded, national, collation, Kind.BYTE_COUNTED);
    }

    public Text withLength(int newLength) {
      return new Text(newLength, padded, national, collation);
    }

    public Text withCollation(@Nullable Collation newCollation) {
      return new Text(length, padded, national, newCollation, kind);
    }
  }

  /** {@code byte[]}, never changed once made. */
  record Binary(int length, boolean padded) implements Type {}

  /** {@link LocalTime}. */
  record Time(int scale) implements Type {}

  /** {@link java.time.OffsetTime}. */
  record TimeWithOffset(int scale) implements Type {}

  /** {@link java.time.Instant}. In the SQL of function entries it is a TIMESTAMP in UTC. */
  record Instant(int scale) implements Type {}

  /** {@link String}: one of the labels, which are listed in their order. */
  record Enumeration(Named name, List<String> labels) implements Type {}

  /** {@link String}: the one text that PostgreSQL writes for the value, in UTC. */
  sealed interface Spelled extends Type {}

  /** A string of bits. */
  record Bits(int length, boolean varying) implements Spelled {}

  /** PostgreSQL's money. */
  enum Cash implements Spelled {
    CASH
  }

  /** PostgreSQL's tsvector, which can be stored but not searched. */
  enum Lexemes implements Spelled {
    VECTOR
  }

  /** PostgreSQL's inet and cidr. */
  enum Network implements Spelled {
    ADDRESS,
    BLOCK
  }

  /** The values between two bounds. */
  enum Range implements Spelled {
    INTEGERS,
    BIG_INTEGERS,
    NUMBERS,
    DATES,
    TIMESTAMPS,
    INSTANTS;

    public Type element() {
      return switch (this) {
        case INTEGERS -> Int.INT32;
        case BIG_INTEGERS -> Int.INT64;
        case NUMBERS -> Simple.NUMBER;
        case DATES -> Simple.DATE;
        case TIMESTAMPS -> new Timestamp(6);
        case INSTANTS -> new Instant(6);
      };
    }
  }

  /**
   * {@link LocalDateTime}.
   *
   * @param isDate whether it is {@link #DATE_WITH_TIME}, which only Oracle tells from a timestamp
   */
  record Timestamp(int scale, boolean isDate) implements Type {
    public Timestamp(int scale) {
      this(scale, false);
    }
  }

  /** {@link OffsetDateTime}: an instant that remembers its offset. */
  record TimestampWithOffset(int scale) implements Type {}

  /** {@link List} of the elements' values; a {@link ShapedArray} if it is more than that. */
  record Array(Type element, @Nullable Collection collection) implements Type {
    public Array(Type element) {
      this(element, null);
    }
  }

  /**
   * What makes an array one of PL/SQL's named types, whose values may have gaps between their keys.
   *
   * @param key null unless it is an associative array, for which NULL is the same as empty
   * @param limit the most elements of a varray; 0 for the other kinds
   */
  record Collection(String name, @Nullable Type key, int limit) {}

  /**
   * {@link String}: JSON text with no blanks around it, and never {@code null}. These are the types
   * ANY, MAP and ARRAY of records that have no schema.
   *
   * @param member the type as which a map's values or an array's elements are read; null for ANY
   */
  record Document(Shape shape, @Nullable Type member) implements Type {
    public static final Document ANY = new Document(Shape.ANY, null);
    public static final Document MAP = new Document(Shape.MAP, ANY);

    /** What kind of JSON value it is. */
    public enum Shape {
      ANY,
      MAP,
      ARRAY
    }

    public Type memberType() {
      return member == null ? ANY : member;
    }
  }

  /**
   * {@link List} of the fields' values.
   *
   * @param name the composite type or table whose row this is; null for any other row
   */
  record Row(List<Field> fields, @Nullable Named name) implements Type {
    public Row(List<Field> fields) {
      this(fields, null);
    }
  }

  /** The catalog object that defines a type. */
  record Named(long id, String name) {}

  /** A named part of a row. */
  record Field(String name, Type type) {}
}
