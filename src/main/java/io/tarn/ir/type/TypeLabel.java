package io.tarn.ir.type;

import java.util.Locale;
import java.util.UUID;

/** The names that the texts of the error conditions give to types. */
public final class TypeLabel {
  private TypeLabel() {}

  public static String of(Type type) {
    return switch (type) {
      case Type.Simple simple -> of(simple);
      case Type.Int integer ->
          switch (integer) {
            case UINT8 -> "tinyint";
            case INT8, INT16 -> "smallint";
            case INT32 -> "int";
            case INT64 -> "bigint";
          };
      case Type.Money money -> money == Type.Money.MONEY ? "money" : "smallmoney";
      case Type.ObjectId _ -> "oid";
      case Type.Decimal _ -> "numeric";
      case Type.Text text when text.equals(Type.XML) -> "xml";
      case Type.Text text -> (text.national() ? "n" : "") + (text.padded() ? "char" : "varchar");
      case Type.Binary binary -> binary.padded() ? "binary" : "varbinary";
      case Type.Time _ -> "time";
      case Type.Timestamp _ -> "datetime2";
      case Type.TimestampWithOffset _ -> "datetimeoffset";
      case Type.Instant _ -> "datetimeoffset";
      case Type.TimeWithOffset _, Type.Spelled _, Type.Enumeration _ -> "nvarchar";
      case Type.Pseudo _ -> "sql_variant";
      case Type.Array _ -> "array";
      case Type.Document document -> document.shape().name().toLowerCase(Locale.ROOT);
      case Type.Row _ -> "record";
    };
  }

  /** Errors about a value name text of fixed length as they do any other. */
  public static String ofValue(Type type) {
    return type instanceof Type.Text text ? (text.national() ? "nvarchar" : "varchar") : of(type);
  }

  private static String of(Type.Simple type) {
    return switch (type) {
      case NULL -> "NULL";
      case BOOLEAN, BIT -> "bit";
      case REAL -> "real";
      case DOUBLE -> "float";
      case NUMBER -> "numeric";
      case DATE -> "date";
      case DATETIME -> "datetime";
      case SMALL_DATETIME -> "smalldatetime";
      case UUID -> "uniqueidentifier";
      case INTERVAL, JSON, JSONB, JSON_PATH, VOID, UNKNOWN -> "nvarchar";
      case ANY, DYNAMIC -> "sql_variant";
    };
  }
}
