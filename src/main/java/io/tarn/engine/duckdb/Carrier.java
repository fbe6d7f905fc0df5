package io.tarn.engine.duckdb;

import io.tarn.engine.sql.Instants;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.ObjectName;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Variant;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * How the values of a type cross between DuckDB and Java. The driver's vectors know only some of
 * DuckDB's types, so the others travel as one of those.
 */
final class Carrier {
  /** Writes an interval as {@link Sql#spelling} does. */
  private static final String INTERVAL_PARTS =
      "(year(span) * 12 + month(span)) || ' months ' || day(span) || ' days ' || "
          + "(hour(span) * 3600000000 + minute(span) * 60000000 + microsecond(span)) || ' microseconds'";

  /** The type of the vector. */
  final Type vector;

  private final Type type;
  private final Form form;
  private final @Nullable Nested nested;

  private enum Form {
    BOOLEAN,
    INTEGER,
    REAL,
    DOUBLE,
    DECIMAL,
    TEXT,
    BINARY,
    UUID,
    VARIANT,
    DATE,
    TIME,
    TIMESTAMP,
    INSTANT,
    UTC,
    NUMBER,
    INTERVAL,
    OBJECT_NAME,
    OFFSET_TIME,
    NESTED
  }

  private Carrier(Type type, Form form, Type vector) {
    this.type = type;
    this.form = form;
    this.vector = vector;
    this.nested = form == Form.NESTED ? new Nested(type) : null;
  }

  static Carrier of(Type type) {
    return switch (Sql.type(type)) {
      case "BOOLEAN" -> new Carrier(type, Form.BOOLEAN, Type.Simple.BOOLEAN);
      case "FLOAT" -> new Carrier(type, Form.REAL, type);
      case "DOUBLE" -> new Carrier(type, Form.DOUBLE, type);
      case "VARCHAR" -> new Carrier(type, formOfText(type), Type.STRING);
      case "INTERVAL" -> new Carrier(type, Form.INTERVAL, Type.STRING);
      case "BLOB" -> new Carrier(type, Form.BINARY, Type.STRING);
      case "UUID" -> new Carrier(type, Form.UUID, Type.STRING);
      case "DATE" -> new Carrier(type, Form.DATE, type);
      case "TIME" -> new Carrier(type, Form.TIME, Type.Int.INT64);
      case "TIMESTAMP" ->
          new Carrier(
              type, type instanceof Type.Instant ? Form.UTC : Form.TIMESTAMP, Type.Int.INT64);
      default ->
          switch (type) {
            case Type.Array _, Type.Row _ -> new Carrier(type, Form.NESTED, Type.STRING);
            case Type.Decimal _ -> new Carrier(type, Form.DECIMAL, type);
            case Type.Money money -> new Carrier(type, Form.DECIMAL, money.asDecimal());
            case Type.TimestampWithOffset _ -> new Carrier(type, Form.INSTANT, Sql.PACKED_INSTANT);
            default -> new Carrier(type, Form.INTEGER, Type.Int.INT64);
          };
    };
  }

  private static Form formOfText(Type type) {
    return switch (type) {
      case Type.Simple.ANY -> Form.VARIANT;
      case Type.ObjectId _ -> Form.OBJECT_NAME;
      case Type.TimeWithOffset _ -> Form.OFFSET_TIME;
      default -> Numerics.isHeldAsText(type) ? Form.NUMBER : Form.TEXT;
    };
  }

  static List<Carrier> of(List<? extends Expr> values) {
    List<Carrier> carriers = new ArrayList<>(values.size());
    for (Expr value : values) {
      carriers.add(of(value.type()));
    }
    return carriers;
  }

  /** SQL that turns a value into what the vector holds. */
  String outward(String value) {
    return switch (form) {
      case BINARY -> "hex(" + value + ")";
      case NESTED -> nested().outward(value);
      case TIME -> "epoch_us(" + value + ")";
      case TIMESTAMP, UTC -> InstantSql.microsSql(value);
      case INTERVAL -> "invoke(lambda span: " + INTERVAL_PARTS + ", " + value + ")";
      default -> Sql.cast(value, vector);
    };
  }

  /** SQL that turns what the vector holds into a value. */
  String inward(String carried) {
    return switch (form) {
      case BINARY -> "unhex(" + carried + ")";
      case NESTED -> nested().inward(carried);
      case TIME -> Sql.cast("make_timestamp(" + carried + ")", type);
      case TIMESTAMP, UTC -> InstantSql.timestampSql(carried);
      case INTEGER, UUID, INTERVAL -> Sql.cast(carried, type);
      default -> carried;
    };
  }

  DuckDBLogicalType logicalType() throws SQLException {
    return vector instanceof Type.Decimal(int precision, int scale)
        ? DuckDBLogicalType.decimal(precision, scale)
        : DuckDBLogicalType.of(DuckDBColumnType.valueOf(Sql.type(vector)));
  }

  @Nullable Object read(DuckDBReadableVector from, int row) {
    if (from.isNull(row)) {
      return null;
    }
    return valueOf(
        switch (form) {
          case BOOLEAN -> from.getBoolean(row);
          case INTEGER, TIME, TIMESTAMP, UTC -> from.getLong(row);
          case REAL -> from.getFloat(row);
          case DOUBLE -> from.getDouble(row);
          case DECIMAL, INSTANT -> VectorBytes.decimal(from, row, (Type.Decimal) vector);
          case TEXT, BINARY, UUID, VARIANT, NESTED, NUMBER, INTERVAL, OBJECT_NAME, OFFSET_TIME ->
              VectorBytes.text(from, row);
          case DATE -> from.getLocalDate(row);
        });
  }

  /** The value for what the vector holds. */
  Object valueOf(Object carried) {
    return switch (form) {
      case BINARY -> HexFormat.of().parseHex((String) carried);
      case UUID -> UUID.fromString((String) carried);
      case VARIANT -> Variant.decode((String) carried);
      case NESTED -> nested().decode((String) carried);
      case TIME -> Instants.ofMicros((Long) carried).toLocalTime();
      case TIMESTAMP -> Instants.ofMicros((Long) carried);
      case UTC -> Instants.ofUtc(Instants.ofMicros((Long) carried));
      case DATE -> Instants.ofHeld((LocalDate) carried);
      case NUMBER -> new BigDecimal((String) carried);
      case INTERVAL -> interval(((String) carried).split(" ", -1));
      case OBJECT_NAME -> ObjectName.decode((String) carried);
      case OFFSET_TIME -> OffsetTime.parse((String) carried);
      case INSTANT -> Instants.unpack((BigDecimal) carried);
      default -> carried;
    };
  }

  private static Interval interval(String[] words) {
    return new Interval(
        Integer.parseInt(words[0]), Integer.parseInt(words[2]), Long.parseLong(words[4]));
  }

  private Nested nested() {
    return Objects.requireNonNull(nested);
  }

  void write(DuckDBWritableVector to, int row, @Nullable Object value) {
    switch (value == null ? null : carried(value)) {
      case null -> to.setNull(row);
      case Long number -> to.setLong(row, number);
      case String text -> to.setString(row, text);
      case BigDecimal number -> to.setBigDecimal(row, number);
      case Boolean truth -> to.setBoolean(row, truth);
      case Double number -> to.setDouble(row, number);
      case Float number -> to.setFloat(row, number);
      case LocalDate date -> to.setDate(row, date);
      default -> throw new IllegalArgumentException(value + " is no " + type);
    }
  }

  /** What the vector holds for a value. */
  Object carried(Object value) {
    return switch (form) {
      case BINARY -> HexFormat.of().formatHex((byte[]) value);
      case UUID -> value.toString();
      case NESTED -> nested().encode((List<?>) value);
      case VARIANT -> ((Variant) value).encode();
      case TIME -> ((LocalTime) value).toNanoOfDay() / 1000;
      case TIMESTAMP -> Instants.micros((LocalDateTime) value);
      case UTC -> Instants.micros(Instants.inUtc((Instant) value));
      case DATE -> Instants.held((LocalDate) value);
      case NUMBER, INTERVAL, OBJECT_NAME, OFFSET_TIME -> Sql.spelling(value);
      case INSTANT -> Instants.pack((OffsetDateTime) value);
      default -> value;
    };
  }
}
