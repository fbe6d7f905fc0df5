package io.tarn.tds.value;

import io.tarn.ir.error.ClientError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Variant;
import io.tarn.tds.wire.MessageReader;
import java.math.BigDecimal;
import java.util.List;

/**
 * Reads the types that one client describes, and chooses those in which values go to it.
 *
 * @param page that of the current database
 * @param takesUtf8 whether the client understands collations of UTF-8
 */
public record WireTypes(CodePage page, boolean takesUtf8) {
  private static final int NULL = 0x1F;
  private static final int USER_DEFINED = 0xF0;
  private static final int MOST_UTF8_BYTES = 4;

  /** The scale of a number that declares none, if its values are not all known in advance. */
  private static final int OPEN_SCALE = 16;

  /** Where a description stands, which decides the layout of text, ntext and image. */
  public enum Place {
    ARGUMENT,
    BULK_COLUMN
  }

  /** The code page in which the client is asked to send varchar. */
  public CodePage announced() {
    return takesUtf8 ? CodePage.UTF8 : page;
  }

  /** Reads a TYPE_INFO. */
  public WireType read(MessageReader in, Place place) {
    int id = in.unsigned8();
    return switch (id) {
      case Exact.DECIMAL, Exact.NUMERIC -> {
        in.skip(1);
        yield Exact.read(id, in);
      }
      case Temporal.DATE, Temporal.TIME, Temporal.DATETIME2, Temporal.DATETIMEOFFSET ->
          Temporal.read(id, in);
      case Characters.VARCHAR,
          Characters.CHAR,
          Characters.NVARCHAR,
          Characters.NCHAR,
          Octets.VARBINARY,
          Octets.BINARY -> {
        int most = in.unsigned16();
        yield most == Framing.NO_LENGTH
            ? string(id, Framing.PIECES, Integer.MAX_VALUE, in)
            : string(id, Framing.SHORT, most, in);
      }
      case Characters.TEXT, Characters.NTEXT, Octets.IMAGE -> large(id, in, place);
      case Xml.ID -> Xml.described(in);
      case Varying.ID -> {
        in.skip(Integer.BYTES);
        yield new Varying(this);
      }
      case NULL -> new Absent();
      case USER_DEFINED -> throw GeneralError.UNSUPPORTED.error("a value of a CLR type");
      default -> scalar(id, in);
    };
  }

  private WireType large(int id, MessageReader in, Place place) {
    in.skip(Integer.BYTES);
    WireType type =
        string(id, place == Place.ARGUMENT ? Framing.LONG : Framing.POINTED, Integer.MAX_VALUE, in);
    if (place == Place.BULK_COLUMN) {
      var _ = in.longText();
    }
    return type;
  }

  private WireType string(int id, Framing framing, int mostBytes, MessageReader in) {
    return id == Octets.VARBINARY || id == Octets.BINARY || id == Octets.IMAGE
        ? new Octets(id, framing, mostBytes)
        : Characters.of(id, framing, mostBytes, readCollation(id, in));
  }

  CodePage readCollation(int id, MessageReader in) {
    long collation = in.unsigned(CodePage.COLLATION_BYTES);
    return Characters.isNational(id) ? page : CodePage.ofWire(collation, announced());
  }

  private static WireType scalar(int id, MessageReader in) {
    int size = -1;
    for (Scalar scalar : Scalar.ALL) {
      if (scalar.id() == id) {
        size = size < 0 ? in.unsigned8() : size;
        if (scalar.size() == size) {
          return scalar;
        }
      }
    }
    return new Bare(bare(id));
  }

  static Scalar bare(int id) {
    return Scalar.ALL.stream()
        .filter(scalar -> scalar.bareId() == id && id != 0)
        .findFirst()
        .orElseThrow(() -> ClientError.UNKNOWN_WIRE_TYPE.error("0x%02X".formatted(id)));
  }

  /** Whether the choice for a type depends on its values. */
  public boolean needsSample(Type type) {
    return type == Type.Simple.NUMBER
        || (type instanceof Type.Decimal(int precision, _)
            && precision > Type.Decimal.MAX_PRECISION)
        || (type instanceof Type.Text text
            && !text.national()
            && !(takesUtf8 && text.length() == Type.UNLIMITED));
  }

  /**
   * SQL Server's nearest type that spoils none of a column's values.
   *
   * @param declared the name with which the column was declared, which tells apart the types that
   *     Tarn holds alike; may be empty
   */
  public WireType choose(Type type, String declared, Sample sample) {
    for (Scalar scalar : Scalar.ALL) {
      if (scalar.type().equals(type)) {
        return scalar;
      }
    }
    return switch (type) {
      case Type.Int.INT8 -> Scalar.SMALLINT;
      case Type.ObjectId.OID -> Scalar.BIGINT;
      case Type.Simple.NULL -> Scalar.INT;
      case Type.Simple.BOOLEAN -> Scalar.BIT;
      case Type.Simple.NUMBER -> number(sample);
      case Type.Decimal(int precision, _) when precision > Type.Decimal.MAX_PRECISION ->
          number(sample);
      case Type.Instant(int scale) -> Temporal.of(Temporal.DATETIMEOFFSET, scale);
      case Type.Simple.DATE -> Temporal.of(Temporal.DATE, 0);
      case Type.Simple.ANY -> new Varying(this);
      case Type.Decimal(int precision, int scale) ->
          new Exact(declared.equals("numeric") ? Exact.NUMERIC : Exact.DECIMAL, precision, scale);
      case Type.Time(int scale) -> Temporal.of(Temporal.TIME, scale);
      case Type.Timestamp(int scale, _) -> Temporal.of(Temporal.DATETIME2, scale);
      case Type.TimestampWithOffset(int scale) -> Temporal.of(Temporal.DATETIMEOFFSET, scale);
      case Type.Text text when text.equals(Type.XML) -> new Xml();
      case Type.Text text -> text(text, declared, sample);
      case Type.Binary binary -> binary(binary, declared);
      default -> new Spelled(type, Characters.sized(true, false, Type.UNLIMITED, page));
    };
  }

  /** A sql_variant's text is never in UTF-8, which not every client expects there. */
  WireType inVariant(Variant variant) {
    return new WireTypes(page, false).choose(variant.type(), "numeric", Sample.of(variant.value()));
  }

  private static WireType binary(Type.Binary type, String declared) {
    if (declared.equals("image")) {
      return new Octets(Octets.IMAGE, Framing.POINTED, Integer.MAX_VALUE);
    }
    return type.length() == Type.UNLIMITED || type.length() > Framing.MOST_SHORT_BYTES
        ? new Octets(Octets.VARBINARY, Framing.PIECES, Integer.MAX_VALUE)
        : new Octets(
            type.padded() ? Octets.BINARY : Octets.VARBINARY,
            Framing.SHORT,
            Math.max(1, type.length()));
  }

  private WireType text(Type.Text type, String declared, Sample sample) {
    // A column declared as text goes as varchar(max), since SQL Server's text cannot be UTF-8.
    if (declared.equals("ntext")) {
      return Characters.of(Characters.NTEXT, Framing.POINTED, Integer.MAX_VALUE - 1, page);
    }
    long length = type.length();
    Characters national = Characters.sized(true, type.padded(), length * Character.BYTES, page);
    if (type.national()) {
      return national;
    }
    for (CodePage candidate : List.of(announced(), page)) {
      Characters exact = Characters.sized(false, type.padded(), length, candidate);
      if (holds(exact, sample) || (candidate == CodePage.UTF8 && length == Type.UNLIMITED)) {
        return exact;
      }
    }
    // Tarn's varchar holds any character, and its length does not count bytes.
    if (takesUtf8) {
      return Characters.sized(false, false, length * MOST_UTF8_BYTES, CodePage.UTF8);
    }
    return holds(national, new Sample(sample.values(), true))
        ? national
        : Characters.sized(true, false, length * 2 * Character.BYTES, page);
  }

  private static boolean holds(Characters type, Sample sample) {
    return sample.complete()
        && sample.values().stream().allMatch(value -> type.holds((String) value));
  }

  private static Exact number(Sample sample) {
    int whole = 0;
    int scale = sample.complete() ? 0 : OPEN_SCALE;
    for (Object value : sample.values()) {
      if (value instanceof BigDecimal number) {
        whole = Math.max(whole, number.precision() - number.scale());
        scale = Math.max(scale, number.scale());
      }
    }
    int precision = Type.Decimal.MAX_PRECISION;
    return new Exact(Exact.NUMERIC, precision, Math.max(0, Math.min(scale, precision - whole)));
  }
}
