package io.tarn.analysis.lpsql;

import io.tarn.analysis.type.Decimals;
import io.tarn.analysis.type.PostgresValues;
import io.tarn.ir.error.TypeError;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.TypeLabel;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The names of Impala's types, and those that HPL/SQL turns into them. */
final class ImpalaTypeNames {
  static final Type TIMESTAMP = new Type.Timestamp(6);
  static final Type BINARY = new Type.Binary(Type.UNLIMITED, false);

  private ImpalaTypeNames() {}

  static @Nullable Type type(String name, List<Integer> arguments) {
    return switch (name) {
      case "tinyint" -> Type.Int.INT8;
      case "smallint", "int2" -> Type.Int.INT16;
      case "int", "integer", "int4", "binary_integer", "pls_integer", "simple_integer" ->
          Type.Int.INT32;
      case "bigint", "int8" -> Type.Int.INT64;
      case "boolean", "bool" -> Type.Simple.BOOLEAN;
      case "bit" -> Type.Int.INT8;
      case "float", "binary_float", "simple_float" -> Type.Simple.REAL;
      case "double", "double precision", "real", "binary_double", "simple_double" ->
          Type.Simple.DOUBLE;
      case "decimal", "dec", "numeric", "number" ->
          Decimals.declared(
              arguments.isEmpty() ? 9 : arguments.getFirst(),
              arguments.size() < 2 ? 0 : arguments.get(1));
      case "string", "text", "clob", "xml" -> Type.STRING;
      case "varchar", "varchar2", "nvarchar", "nvarchar2", "character varying", "char varying" ->
          arguments.isEmpty()
              ? Type.STRING
              : Type.Text.varchar(length(name, arguments.getFirst(), 65_535));
      case "char", "character", "nchar" ->
          arguments.isEmpty() || arguments.getFirst() == Type.UNLIMITED
              ? Type.STRING
              : new Type.Text(length(name, arguments.getFirst(), 255), true, false, null);
      case "binary" -> BINARY;
      case "date" -> Type.Simple.DATE;
      case "timestamp", "datetime", "smalldatetime" -> TIMESTAMP;
      default -> null;
    };
  }

  static String nameOf(Type type) {
    return switch (nearest(type)) {
      case Type.Int.INT8 -> "TINYINT";
      case Type.Simple.BOOLEAN -> "BOOLEAN";
      case Type.Simple.REAL -> "FLOAT";
      case Type.Simple.DOUBLE -> "DOUBLE";
      case Type.Decimal _ -> "DECIMAL";
      case Type.Text text ->
          text.length() == Type.UNLIMITED ? "STRING" : text.padded() ? "CHAR" : "VARCHAR";
      case Type.Binary _ -> "BINARY";
      case Type.Timestamp _ -> "TIMESTAMP";
      case Type other -> TypeLabel.of(other).toUpperCase(Locale.ROOT);
    };
  }

  static String declarationOf(Type type) {
    return nameOf(type)
        + switch (nearest(type)) {
          case Type.Decimal(int precision, int scale) -> "(" + precision + "," + scale + ")";
          case Type.Text text when text.length() != Type.UNLIMITED -> "(" + text.length() + ")";
          default -> "";
        };
  }

  /** The type as which Impala sees one of another dialect, or of a procedure's variable. */
  static Type nearest(Type type) {
    return switch (type) {
      case Type.Int.UINT8 -> Type.Int.INT16;
      case Type.Simple.BIT -> Type.Simple.BOOLEAN;
      case Type.Money money -> money.asDecimal();
      case Type.Simple.NUMBER -> new Type.Decimal(Type.Decimal.MAX_PRECISION, 10);
      case Type.Simple.DATETIME, Type.Simple.SMALL_DATETIME -> TIMESTAMP;
      case Type.Timestamp _, Type.TimestampWithOffset _ -> TIMESTAMP;
      case Type.Simple.UUID -> Type.STRING;
      case Type.Time _ -> Type.STRING;
      case Type.Binary _ -> BINARY;
      default -> ImpalaCasts.isOnlyPostgres(type) ? nearest(PostgresValues.nearest(type)) : type;
    };
  }

  private static int length(String name, int length, int most) {
    if (length == 0) {
      throw TypeError.BAD_TYPE_LENGTH.error(length);
    }
    if (length > most) {
      throw TypeError.TYPE_TOO_LONG.error(length, name, most);
    }
    return length;
  }
}
