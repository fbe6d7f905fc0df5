package io.tarn.lake.format;

import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.lake.FileField;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.lang3.BooleanUtils;
import org.jspecify.annotations.Nullable;

/** Delta's types and partition values in Tarn's terms. */
final class DeltaColumns {
  private DeltaColumns() {}

  /** The mapping is the table's column mapping mode: none, name or id. */
  static List<TableField> of(StructType schema, String mapping) {
    return schema.fields().stream()
        .map(field ->
            field(
                field.getName(),
                field.getDataType(),
                mapping.equals("id") ? Integer.valueOf(ColumnMapping.getColumnId(field)) : null,
                storedName(field, mapping),
                mapping))
        .toList();
  }

  static String storedName(StructField field, String mapping) {
    return mapping.equals("none") ? field.getName() : ColumnMapping.getPhysicalName(field);
  }

  private static TableField field(
      String name, DataType type, @Nullable Integer id, String storedName, String mapping) {
    List<TableField> parts =
        switch (type) {
          case StructType structure -> of(structure, mapping);
          case ArrayType array -> List.of(field(name, array.getElementType(), null, name, mapping));
          case MapType map ->
              Stream.of(map.getKeyType(), map.getValueType())
                  .map(part -> field(name, part, null, name, mapping))
                  .toList();
          default -> List.of();
        };
    TableField.Kind kind =
        switch (type) {
          case StructType _ -> TableField.Kind.STRUCTURE;
          case ArrayType _ -> TableField.Kind.LIST;
          case MapType _ -> TableField.Kind.MAP;
          default -> TableField.Kind.SCALAR;
        };
    return new TableField(
        name,
        kind == TableField.Kind.SCALAR ? scalar(type) : FileField.TEXT,
        type.toString(),
        kind,
        id,
        // Under ids, the protocol lets no reader fall back on names.
        id == null ? List.of(storedName) : List.of(),
        parts,
        null);
  }

  /** The types that Synapse infers for the same values in Parquet. */
  private static @Nullable Type scalar(DataType type) {
    if (type instanceof DecimalType decimal) {
      return new Type.Decimal(decimal.getPrecision(), decimal.getScale());
    } else if (type instanceof StringType) {
      return FileField.TEXT;
    }
    return switch (type.toString()) {
      case "boolean" -> Type.Simple.BOOLEAN;
      case "byte", "short" -> Type.Int.INT16;
      case "integer" -> Type.Int.INT32;
      case "long" -> Type.Int.INT64;
      case "float" -> Type.Simple.REAL;
      case "double" -> Type.Simple.DOUBLE;
      case "binary" -> FileField.BYTES;
      case "date" -> Type.Simple.DATE;
      case "timestamp", "timestamp_ntz" -> FileField.TIMESTAMP;
      default -> null;
    };
  }

  /** By the protocol, empty text is NULL for every type. An instant is read as its time in UTC. */
  static @Nullable Object partitionValue(
      @Nullable String text, TableField field, @Nullable ZoneId zone) {
    if (text == null || text.isEmpty() || field.type() == null) {
      return null;
    }
    return switch (field.type()) {
      case Type.Int _ -> Long.valueOf(text);
      case Type.Decimal decimal -> new BigDecimal(text).setScale(decimal.scale());
      case Type.Binary _ -> text.getBytes(StandardCharsets.UTF_8);
      // The column was a date before it was widened.
      case Type.Timestamp _ when !text.contains(":") && field.declared().equals("timestamp_ntz") ->
          LocalDate.parse(text).atStartOfDay();
      case Type.Timestamp _ ->
          timestamp(text, field.declared().equals("timestamp") ? zone : ZoneOffset.UTC)
              .truncatedTo(ChronoUnit.MICROS);
      case Type.Simple.BOOLEAN ->
          BooleanUtils.toBoolean(text.toLowerCase(Locale.ROOT), "true", "false");
      case Type.Simple.REAL -> Float.valueOf(text);
      case Type.Simple.DOUBLE -> Double.valueOf(text);
      case Type.Simple.DATE -> LocalDate.parse(text);
      default -> text;
    };
  }

  /** Spark has long written these in the zone of its session, without saying which. */
  private static LocalDateTime timestamp(String text, @Nullable ZoneId zone) {
    if (text.contains("T")) {
      return LocalDateTime.ofInstant(Instant.parse(text), ZoneOffset.UTC);
    }
    if (zone == null) {
      throw GeneralError.UNSUPPORTED
          .error("a Delta timestamp partition that names no time zone, such as '" + text + "'")
          .withHint(
              "Give the zone of the program that wrote it, as in PARTITION_TIME_ZONE = 'UTC'.");
    }
    return LocalDateTime.ofInstant(
        LocalDateTime.parse(text.replace(' ', 'T')).atZone(zone).toInstant(), ZoneOffset.UTC);
  }
}
