package io.tarn.ir.text;

import com.google.common.base.Utf8;
import io.tarn.ir.error.CalendarError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.WireError;
import io.tarn.ir.function.calendar.Timeline;
import io.tarn.ir.type.Dimension;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads the forms that {@link BinaryOutput} writes. */
public final class BinaryInput {
  private static final int LARGEST_SCALE = 0x3FFF;

  private BinaryInput() {}

  /**
   * Reads all the remaining bytes as a value, and brings it to the type's modifier as an assignment
   * does.
   */
  public static Object read(ByteBuffer bytes, Type type, ZoneId zone) {
    try {
      Object value = value(bytes, type, zone);
      require(!bytes.hasRemaining(), type);
      return value;
    } catch (BufferUnderflowException | DateTimeException _) {
      throw malformed(type);
    }
  }

  /**
   * Reads a length and the bytes that it counts; null for NULL. Throws BufferUnderflowException if
   * they are not all there.
   */
  public static @Nullable ByteBuffer field(ByteBuffer bytes) {
    int length = bytes.getInt();
    if (length == ValueWriter.NULL_LENGTH) {
      return null;
    }
    if (length < 0 || length > bytes.remaining()) {
      throw new BufferUnderflowException();
    }
    ByteBuffer field = bytes.slice(bytes.position(), length);
    bytes.position(bytes.position() + length);
    return field;
  }

  /** Reads all the remaining bytes as UTF-8, in which PostgreSQL allows no zero. */
  public static String text(ByteBuffer bytes) {
    byte[] encoded = rest(bytes);
    String text = new String(encoded, StandardCharsets.UTF_8);
    if (!Utf8.isWellFormed(encoded) || text.indexOf(0) >= 0) {
      throw WireError.BAD_CLIENT_BYTES.error();
    }
    return text;
  }

  private static Object value(ByteBuffer bytes, Type type, ZoneId zone) {
    return switch (type) {
      case Type.Array _ -> array(bytes, type, zone);
      case Type.Row row -> row(bytes, row, zone);
      case Type.Decimal decimal -> Modifiers.fit(numeric(bytes), decimal);
      case Type.Time(int scale) -> Timeline.rounded(time(bytes), scale);
      case Type.TimeWithOffset(int scale) ->
          Timeline.rounded(time(bytes).atOffset(ZoneOffset.ofTotalSeconds(-bytes.getInt())), scale);
      case Type.Timestamp(int scale, _) -> Timeline.rounded(reading(bytes.getLong()), scale);
      case Type.Instant(int scale) -> Timeline.rounded(instant(reading(bytes.getLong())), scale);
      default -> unmodified(bytes, type, zone);
    };
  }

  private static Object unmodified(ByteBuffer bytes, Type type, ZoneId zone) {
    PostgresType builtIn = PostgresType.of(type);
    if (builtIn != null && !(type instanceof Type.Text) && !builtIn.type().equals(type)) {
      // Another dialect's type holds less than the nearest of PostgreSQL's.
      Type nearest = TypeIdentity.nearest(type);
      return PostgresText.read(
          PostgresText.write(value(bytes, nearest, zone), nearest, zone), type, zone);
    }
    return switch (builtIn) {
      case BOOL -> bytes.get() != 0;
      case BYTEA -> rest(bytes);
      case CHAR -> Modifiers.oneByte(bytes.get());
      case INT2 -> (long) bytes.getShort();
      case INT4 -> (long) bytes.getInt();
      case INT8 -> bytes.getLong();
      case OID -> Integer.toUnsignedLong(bytes.getInt());
      case FLOAT4 -> bytes.getFloat();
      case FLOAT8 -> bytes.getDouble();
      case NUMERIC -> numeric(bytes);
      case DATE -> date(bytes.getInt());
      case INTERVAL -> interval(bytes);
      case UUID -> new UUID(bytes.getLong(), bytes.getLong());
      case JSONB -> {
        require(bytes.get() == BinaryOutput.JSONB_VERSION, type);
        yield PostgresText.read(text(bytes), type, zone);
      }
      case REGPROC,
          REGPROCEDURE,
          REGCLASS,
          REGTYPE,
          REGNAMESPACE,
          REGROLE,
          INT2VECTOR,
          OIDVECTOR,
          MONEY,
          INET,
          CIDR,
          BIT,
          VARBIT,
          INT4RANGE,
          INT8RANGE,
          NUMRANGE,
          DATERANGE,
          TSRANGE,
          TSTZRANGE ->
          throw GeneralError.UNSUPPORTED.error("binary input of the type " + builtIn.sqlName());
      case null, default -> PostgresText.read(text(bytes), type, zone);
    };
  }

  private static byte[] rest(ByteBuffer bytes) {
    byte[] rest = new byte[bytes.remaining()];
    bytes.get(rest);
    return rest;
  }

  private static LocalDate date(int days) {
    return days == Integer.MAX_VALUE || days == Integer.MIN_VALUE
        ? Timeline.infiniteDate(days)
        : Timeline.checked(LocalDate.ofEpochDay(days + BinaryOutput.EPOCH_DAY));
  }

  private static LocalTime time(ByteBuffer bytes) {
    long microseconds = bytes.getLong();
    if (microseconds < 0 || microseconds > Timeline.DAY) {
      throw CalendarError.MOMENT_RANGE.error("time");
    }
    return Timeline.timeWithinDay(microseconds);
  }

  private static LocalDateTime reading(long microseconds) {
    return microseconds == Long.MAX_VALUE || microseconds == Long.MIN_VALUE
        ? Timeline.infiniteReading(Long.signum(microseconds))
        : Timeline.checked(Timeline.reading(microseconds).plusDays(BinaryOutput.EPOCH_DAY));
  }

  private static Instant instant(LocalDateTime inUtc) {
    return Timeline.isFinite(inUtc)
        ? inUtc.toInstant(ZoneOffset.UTC)
        : Timeline.infiniteInstant(Timeline.infinity(inUtc));
  }

  private static Interval interval(ByteBuffer bytes) {
    long microseconds = bytes.getLong();
    int days = bytes.getInt();
    return new Interval(bytes.getInt(), days, microseconds);
  }

  /** As in PostgreSQL, digits beyond the stated scale are cut off. */
  private static BigDecimal numeric(ByteBuffer bytes) {
    int groups = bytes.getChar();
    int weight = bytes.getShort();
    int sign = bytes.getChar();
    int scale = bytes.getChar();
    if (sign == 0xC000 || sign == 0xD000 || sign == 0xF000) {
      throw GeneralError.UNSUPPORTED.error("NaN and infinity as values of type numeric");
    }
    require(
        (sign == 0 || sign == BinaryOutput.NUMERIC_NEGATIVE) && scale <= LARGEST_SCALE,
        Type.Simple.NUMBER);
    StringBuilder digits = new StringBuilder(sign == 0 ? "0" : "-0");
    for (int i = 0; i < groups; i++) {
      int group = bytes.getChar();
      require(group < 10_000, Type.Simple.NUMBER);
      digits.append(Integer.toString(10_000 + group), 1, 1 + BinaryOutput.NUMERIC_GROUP);
    }
    return new BigDecimal(
            new BigInteger(digits.toString()), (groups - weight - 1) * BinaryOutput.NUMERIC_GROUP)
        .setScale(scale, RoundingMode.DOWN);
  }

  private static List<?> array(ByteBuffer bytes, Type type, ZoneId zone) {
    Type element = TypeIdentity.innermost(type);
    int count = bytes.getInt();
    require(count >= 0 && count <= Dimension.MOST && bytes.getInt() >>> 1 == 0, type);
    requireOid(bytes.getInt(), element);
    List<Dimension> dimensions = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long length = bytes.getInt();
      long lower = bytes.getInt();
      dimensions.add(Dimension.between(lower, lower + length - 1));
    }
    List<@Nullable Object> elements = new ArrayList<>();
    for (int left = count == 0 ? 0 : Dimension.elementsIn(dimensions); left > 0; left--) {
      elements.add(nested(bytes, element, zone));
    }
    return ShapedArray.of(elements, dimensions);
  }

  private static List<@Nullable Object> row(ByteBuffer bytes, Type.Row type, ZoneId zone) {
    require(bytes.getInt() == type.fields().size(), type);
    List<@Nullable Object> values = new ArrayList<>();
    for (Type.Field field : type.fields()) {
      requireOid(bytes.getInt(), field.type());
      values.add(nested(bytes, field.type(), zone));
    }
    return values;
  }

  private static @Nullable Object nested(ByteBuffer bytes, Type type, ZoneId zone) {
    return field(bytes) instanceof ByteBuffer field ? read(field, type, zone) : null;
  }

  private static void requireOid(int oid, Type expected) {
    if (oid != TypeIdentity.oid(expected)) {
      throw WireError.BINARY_TYPE_MISMATCH.error(
          Integer.toUnsignedString(oid), TypeIdentity.name(expected));
    }
  }

  private static void require(boolean isSound, Type type) {
    if (!isSound) {
      throw malformed(type);
    }
  }

  private static SqlException malformed(Type type) {
    return WireError.BAD_BINARY.error(TypeIdentity.name(type));
  }
}
