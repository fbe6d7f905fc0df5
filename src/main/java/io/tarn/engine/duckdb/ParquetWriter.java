package io.tarn.engine.duckdb;

import io.tarn.engine.WrittenFile;
import io.tarn.engine.sql.Instants;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.lake.FileField;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Writes a plan's rows, in their order, as a Parquet file. */
final class ParquetWriter {
  private ParquetWriter() {}

  static List<WrittenFile> write(
      Execution execution,
      Plan plan,
      Path folder,
      List<Integer> fieldIds,
      FileLayout.Compression compression) {
    List<Column> columns = plan.columns();
    String query =
        execution
            .writer()
            .query(plan, (i, value) -> item(value, columns.get(i), !fieldIds.isEmpty()));
    Path file = folder.toAbsolutePath().resolve(UUID.randomUUID() + ".parquet");
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(folder, e);
    }
    String options =
        "FORMAT parquet, RETURN_STATS, WRITE_EMPTY_FILE false, COMPRESSION "
            + (compression == FileLayout.Compression.NONE ? "uncompressed" : compression)
            + ids(columns, fieldIds);
    return execution
        .report("COPY (" + query + ") TO " + Sql.text(file.toString()) + " (" + options + ")")
        .stream()
        .map(row -> written(file, row, columns))
        .filter(written -> written.rowCount() > 0)
        .toList();
  }

  /** The fields of a table's file with these columns; null if only its footer can tell. */
  static @Nullable List<FileField> fields(List<Column> columns, List<Integer> fieldIds) {
    List<FileField> fields = new ArrayList<>();
    for (int i = 0; i < fieldIds.size(); i++) {
      Column column = columns.get(i);
      if (!(ParquetFiles.written(column.name(), fileType(column.type(), true), fieldIds.get(i))
          instanceof FileField field)) {
        return null;
      }
      fields.add(field);
    }
    return fields.isEmpty() ? null : List.copyOf(fields);
  }

  /**
   * Every column is cast, because DuckDB writes a HUGEINT as a DOUBLE. Iceberg has no small
   * integers, and keeps an instant without its offset.
   */
  private static String item(String value, Column column, boolean forIceberg) {
    if (forIceberg && column.type() instanceof Type.TimestampWithOffset) {
      return InstantSql.withoutOffset(value) + " AS " + Sql.name(column.name());
    }
    return "CAST("
        + value
        + " AS "
        + fileType(column.type(), forIceberg)
        + ") AS "
        + Sql.name(column.name());
  }

  /** Parquet's own intervals can be neither negative nor finer than milliseconds. */
  private static String fileType(Type type, boolean forIceberg) {
    return switch (type) {
      case Type.Int integer when forIceberg && integer != Type.Int.INT64 -> "INTEGER";
      case Type.Instant _ -> "TIMESTAMPTZ";
      case Type.Simple.INTERVAL -> "VARCHAR";
      case Type.Array(Type element, _) -> fileType(element, forIceberg) + "[]";
      case Type.Row row -> Nested.structType(row, field -> fileType(field, forIceberg));
      default -> Sql.type(type);
    };
  }

  private static String ids(List<Column> columns, List<Integer> fieldIds) {
    List<String> ids = new ArrayList<>();
    for (int i = 0; i < fieldIds.size(); i++) {
      int id = fieldIds.get(i);
      ids.add(
          Sql.name(columns.get(i).name())
              + ": "
              + ids(columns.get(i).type(), id, Plan.DataFiles.innerIds(id)));
    }
    return ids.isEmpty() ? "" : ", FIELD_IDS {" + String.join(", ", ids) + "}";
  }

  private static String ids(Type type, int id, IntSupplier inner) {
    List<String> parts = new ArrayList<>();
    if (type instanceof Type.Array(Type element, _)) {
      parts.add("element: " + ids(element, inner.getAsInt(), inner));
    } else if (type instanceof Type.Row row) {
      for (Type.Field field : row.fields()) {
        parts.add(
            Templates.fieldName(parts.size()) + ": " + ids(field.type(), inner.getAsInt(), inner));
      }
    }
    return parts.isEmpty()
        ? Integer.toString(id)
        : "{__duckdb_field_id: " + id + ", " + String.join(", ", parts) + "}";
  }

  private static WrittenFile written(Path file, List<@Nullable Object> row, List<Column> columns) {
    Map<?, ?> byName = row.get(4) instanceof Map<?, ?> found ? found : Map.of();
    List<WrittenFile.Statistics> statistics = new ArrayList<>();
    for (Column column : columns) {
      Map<?, ?> facts =
          byName.get(Sql.name(column.name())) instanceof Map<?, ?> found ? found : Map.of();
      statistics.add(
          new WrittenFile.Statistics(
              facts.get("null_count") instanceof String count ? Long.parseLong(count) : -1,
              bound(facts, "min", column.type()),
              bound(facts, "max", column.type())));
    }
    return new WrittenFile(file, number(row.get(1)), number(row.get(2)), statistics);
  }

  private static long number(@Nullable Object value) {
    return value instanceof Number number ? number.longValue() : 0;
  }

  private static @Nullable Object bound(Map<?, ?> facts, String end, Type type) {
    if (!(facts.get(end) instanceof String text)
        || "false".equals(facts.get(end + "_is_exact"))
        || "true".equals(facts.get("has_nan"))) {
      return null;
    }
    try {
      return switch (type) {
        case Type.Int _ -> Long.valueOf(text);
        case Type.Decimal _, Type.Money _ ->
            Numerics.isHeldAsText(type) ? null : new BigDecimal(text);
        case Type.Instant _ ->
            Instants.ofUtc(LocalDateTime.parse(text.replace(' ', 'T').replace("+00", "")));
        case Type.Text _ -> text;
        case Type.Simple.DOUBLE -> Double.valueOf(text);
        case Type.Simple.REAL -> Float.valueOf(text);
        case Type.Simple.DATE -> LocalDate.parse(text);
        case Type.Time _ -> LocalTime.parse(text);
        case Type.Timestamp _ -> LocalDateTime.parse(text.replace(' ', 'T'));
        case Type.Simple.DATETIME, Type.Simple.SMALL_DATETIME ->
            LocalDateTime.parse(text.replace(' ', 'T'));
        default -> null;
      };
    } catch (NumberFormatException | DateTimeParseException _) {
      // An infinity, or a year before the first.
      return null;
    }
  }
}
