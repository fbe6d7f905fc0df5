package io.tarn.engine.duckdb;

import io.tarn.engine.sql.Instants;
import io.tarn.engine.sql.SqlText;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Column;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.ObjectName;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Variant;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** DuckDB's spelling of types, values and names. */
final class Sql {
  static final Type.Decimal PACKED_INSTANT = new Type.Decimal(38, 0);

  private Sql() {}

  static String type(Type type) {
    return switch (type) {
      case Type.Int.UINT8 -> "UTINYINT";
      case Type.Int.INT8 -> "TINYINT";
      case Type.Int.INT16 -> "SMALLINT";
      case Type.Int.INT32, Type.Simple.NULL -> "INTEGER";
      case Type.Int.INT64 -> "BIGINT";
      case Type.Simple.BOOLEAN, Type.Simple.BIT -> "BOOLEAN";
      case Type.Simple.REAL -> "FLOAT";
      case Type.Simple.DOUBLE -> "DOUBLE";
      case Type.Simple.DATE -> "DATE";
      case Type.Simple.DATETIME, Type.Simple.SMALL_DATETIME -> "TIMESTAMP";
      case Type.Timestamp _ -> "TIMESTAMP";
      case Type.Simple.UUID -> "UUID";
      case Type.Simple.ANY -> "VARCHAR";
      case Type.Text _ -> "VARCHAR";
      case Type.Binary _ -> "BLOB";
      case Type.Time _ -> "TIME";
      case Type.Decimal(int precision, int scale) ->
          Numerics.isHeldAsText(type) ? "VARCHAR" : "DECIMAL(" + precision + "," + scale + ")";
      case Type.Money money -> type(money.asDecimal());
      case Type.TimestampWithOffset _ -> type(PACKED_INSTANT);
      case Type.Simple.NUMBER -> "VARCHAR";
      case Type.Simple.DYNAMIC -> throw unsupported(type.toString());
      case Type.Simple.JSON,
          Type.Simple.JSONB,
          Type.Simple.JSON_PATH,
          Type.Simple.VOID,
          Type.Simple.UNKNOWN ->
          "VARCHAR";
      case Type.Spelled _, Type.Enumeration _ -> "VARCHAR";
      case Type.ObjectId.OID -> "BIGINT";
      case Type.Simple.INTERVAL -> "INTERVAL";
      case Type.Instant _ -> "TIMESTAMP";
      case Type.ObjectId _, Type.TimeWithOffset _ -> "VARCHAR";
      case Type.Pseudo _ -> throw unsupported(type.toString());
      case Type.Array(Type element, _) -> type(element) + "[]";
      case Type.Document _ -> "VARCHAR";
      case Type.Row row -> Nested.structType(row, Sql::type);
    };
  }

  private static SqlException unsupported(String type) {
    return GeneralError.UNSUPPORTED.error("values of type " + type + " in a query");
  }

  static String cast(String value, Type type) {
    return "CAST(" + value + " AS " + type(type) + ")";
  }

  /** A bare literal would take the type of whatever it meets, so each one is cast. */
  static String literal(@Nullable Object value, Type type) {
    return switch (value) {
      case null -> cast("NULL", type);
      case Boolean truth -> truth ? "TRUE" : "FALSE";
      case Long number -> cast(number.toString(), type);
      case List<?> parts -> {
        Nested nested = new Nested(type);
        yield nested.inward(text(nested.encode(parts)));
      }
      case byte[] bytes -> "unhex('" + HexFormat.of().formatHex(bytes) + "')";
      default -> cast(text(spelling(value)), type);
    };
  }

  /** The text that DuckDB casts to the value. */
  static String spelling(Object value) {
    return switch (value) {
      case BigDecimal number -> number.toPlainString();
      case LocalDate _, LocalDateTime _, Instant _ -> InstantSql.spelling(value);
      case Interval(int months, int days, long microseconds) ->
          months + " months " + days + " days " + microseconds + " microseconds";
      case ObjectName name -> name.encode();
      case LocalTime time -> DateTimeFormatter.ISO_LOCAL_TIME.format(time);
      case OffsetDateTime instant -> Instants.pack(instant).toPlainString();
      case Variant variant -> variant.encode();
      default -> value.toString();
    };
  }

  static String text(String value) {
    String quoted = "'" + value.replace("'", "''") + "'";
    // A NUL would end the statement.
    return value.indexOf(0) < 0 ? quoted : "concat(" + quoted.replace("\0", "', chr(0), '") + ")";
  }

  static String name(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String name(Column column) {
    return SqlText.name(column);
  }

  /** DuckDB reads every path as a pattern, so its special characters go in brackets. */
  static String files(List<Path> files) {
    return "["
        + SqlText.list(files, file -> text(literalPattern(file.toAbsolutePath().toString())))
        + "]";
  }

  private static String literalPattern(String path) {
    return path.replace("[", "[[]").replace("*", "[*]").replace("?", "[?]");
  }
}
