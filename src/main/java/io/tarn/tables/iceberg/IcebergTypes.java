package io.tarn.tables.iceberg;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.calendar.Timeline;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.ObjectName;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.IntSupplier;
import org.apache.iceberg.types.Type.PrimitiveType;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Tarn's types and values as Iceberg has them. */
final class IcebergTypes {
  private IcebergTypes() {}

  /** The type of a column, whose id decides those of the elements and fields inside it. */
  static org.apache.iceberg.types.Type ofColumn(Type type, int id) {
    return nested(type, Plan.DataFiles.innerIds(id));
  }

  private static org.apache.iceberg.types.Type nested(Type type, IntSupplier ids) {
    if (type instanceof Type.Array(Type element, _)) {
      return Types.ListType.ofOptional(ids.getAsInt(), inner(element, ids));
    }
    if (type instanceof Type.Row row && !row.fields().isEmpty()) {
      List<Types.NestedField> fields = new ArrayList<>();
      for (Type.Field field : row.fields()) {
        fields.add(
            Types.NestedField.optional(ids.getAsInt(), field.name(), inner(field.type(), ids)));
      }
      return Types.StructType.of(fields);
    }
    return of(type);
  }

  private static org.apache.iceberg.types.Type inner(Type type, IntSupplier ids) {
    if (type instanceof Type.TimestampWithOffset) {
      throw GeneralError.UNSUPPORTED.error("a datetimeoffset inside a stored array or row");
    }
    return nested(type, ids);
  }

  static PrimitiveType of(Type type) {
    return switch (type) {
      case Type.Int integer ->
          integer == Type.Int.INT64 ? Types.LongType.get() : Types.IntegerType.get();
      case Type.ObjectId id ->
          id == Type.ObjectId.OID ? Types.LongType.get() : Types.StringType.get();
      case Type.Spelled _, Type.Enumeration _, Type.TimeWithOffset _ -> Types.StringType.get();
      case Type.Instant _ -> Types.TimestampType.withZone();
      case Type.Pseudo _ -> throw GeneralError.UNSUPPORTED.error("a stored column of type " + type);
      case Type.Money money -> of(money.asDecimal());
      case Type.Decimal(int precision, int scale) ->
          Numerics.isHeldAsText(type)
              ? Types.StringType.get()
              : Types.DecimalType.of(precision, scale);
      case Type.Text _ -> Types.StringType.get();
      case Type.Binary _ -> Types.BinaryType.get();
      case Type.Time _ -> Types.TimeType.get();
      case Type.Timestamp _ -> Types.TimestampType.withoutZone();
      case Type.TimestampWithOffset _ -> Types.TimestampType.withZone();
      case Type.Simple simple -> of(simple);
      case Type.Document _ -> Types.StringType.get();
      case Type.Array _, Type.Row _ ->
          throw GeneralError.UNSUPPORTED.error(
              "an empty row in a stored table, or a partition by an array or a row");
    };
  }

  private static PrimitiveType of(Type.Simple type) {
    return switch (type) {
      case BOOLEAN, BIT -> Types.BooleanType.get();
      case REAL -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case DATE -> Types.DateType.get();
      case DATETIME, SMALL_DATETIME -> Types.TimestampType.withoutZone();
      case UUID -> Types.UUIDType.get();
      case ANY, JSON, JSONB, JSON_PATH, NUMBER, INTERVAL -> Types.StringType.get();
      case VOID, UNKNOWN, NULL, DYNAMIC ->
          throw GeneralError.UNSUPPORTED.error("a stored column of type " + type);
    };
  }

  /** Returns a value in the form that Iceberg's bounds and transforms take. */
  static Object internal(Object value, Type type) {
    return switch (value) {
      case Long number when of(type) instanceof Types.IntegerType -> number.intValue();
      case BigDecimal number when Numerics.isHeldAsText(type) -> number.toPlainString();
      case Interval _, ObjectName _, OffsetTime _ ->
          throw GeneralError.UNSUPPORTED.error(
              "a partition by a value of type " + TypeIdentity.name(type));
      case Temporal moment when !Timeline.isFinite(moment) ->
          throw GeneralError.UNSUPPORTED.error("a partition for an infinite date");
      case Instant instant -> microseconds(instant.atOffset(ZoneOffset.UTC));
      case LocalDate date -> (int) date.toEpochDay();
      case LocalTime time -> time.toNanoOfDay() / 1000;
      case LocalDateTime time -> microseconds(time.atOffset(ZoneOffset.UTC));
      case OffsetDateTime time -> microseconds(time);
      case byte[] bytes -> ByteBuffer.wrap(bytes);
      default -> value;
    };
  }

  /** A bound as a value of its type; null for types whose bounds do not cover NaN or offsets. */
  static @Nullable Object bound(Object bound, Type type) {
    return switch (type) {
      case Type.Int _ -> ((Number) bound).longValue();
      case Type.Decimal _, Type.Money _ -> Numerics.isHeldAsText(type) ? null : bound;
      case Type.Instant _ -> Instant.EPOCH.plus((Long) bound, ChronoUnit.MICROS);
      case Type.Text _ -> bound.toString();
      case Type.Simple.DATE -> LocalDate.ofEpochDay((Integer) bound);
      case Type.Time _ -> LocalTime.ofNanoOfDay((Long) bound * 1000);
      case Type.Timestamp _ -> DateTimeUtil.timestampFromMicros((Long) bound);
      case Type.Simple.DATETIME, Type.Simple.SMALL_DATETIME ->
          DateTimeUtil.timestampFromMicros((Long) bound);
      default -> null;
    };
  }

  private static long microseconds(OffsetDateTime time) {
    return ChronoUnit.MICROS.between(Instant.EPOCH.atOffset(ZoneOffset.UTC), time);
  }
}
