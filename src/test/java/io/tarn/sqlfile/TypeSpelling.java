package io.tarn.sqlfile;

import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.TypeLabel;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The spelling of types in SQL files: one for each type, T-SQL's where it has one. */
public final class TypeSpelling {
  private TypeSpelling() {}

  public static String of(Type type) {
    return switch (type) {
      case Type.Simple.DOUBLE -> "float";
      case Type.Simple.UUID -> "uniqueidentifier";
      case Type.Simple.ANY -> "sql_variant";
      case Type.Int.UINT8 -> "tinyint";
      case Type.Int.INT8 -> "signed tinyint";
      case Type.Int.INT16 -> "smallint";
      case Type.Int.INT32 -> "int";
      case Type.Int.INT64 -> "bigint";
      case Type.Simple _, Type.Money _, Type.ObjectId _ ->
          type.toString().toLowerCase(Locale.ROOT).replace("_", "");
      case Type.Decimal(int precision, int scale) -> "decimal(" + precision + "," + scale + ")";
      case Type.Text text ->
          (text.national() ? "n" : "") + sized("char", text.padded(), text.length());
      case Type.Binary(int length, boolean padded) -> sized("binary", padded, length);
      case Type.Time(int scale) -> "time(" + scale + ")";
      case Type.Timestamp(int scale, _) -> "datetime2(" + scale + ")";
      case Type.TimestampWithOffset(int scale) -> "datetimeoffset(" + scale + ")";
      case Type.Instant _,
          Type.TimeWithOffset _,
          Type.Spelled _,
          Type.Enumeration _,
          Type.Pseudo _ ->
          TypeIdentity.declaration(type);
      case Type.Array(Type element, _) -> "array<" + of(element) + ">";
      case Type.Document(_, Type member) ->
          TypeLabel.of(type) + (member == null ? "" : "(" + of(member) + ")");
      case Type.Row(List<Type.Field> fields, _) ->
          fields.stream()
              .map(field -> field.name() + " " + of(field.type()))
              .collect(Collectors.joining(",", "struct<", ">"));
    };
  }

  private static String sized(String name, boolean padded, int length) {
    return (padded ? "" : "var") + name + "(" + (length == Type.UNLIMITED ? "max" : length) + ")";
  }
}
