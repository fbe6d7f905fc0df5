package io.tarn.analysis.tsql.system;

import io.tarn.ir.type.Type;
import io.tarn.ir.type.TypeLabel;
import java.util.Locale;

/** The rows that sys.types has in every database. */
enum BaseType {
  IMAGE(34, 16, 0, 0, -4),
  TEXT(35, 16, 0, 0, -1),
  UNIQUEIDENTIFIER(36, 16, 0, 0, -11),
  DATE(40, 3, 10, 0, 91),
  TIME(41, 5, 16, 7, -154),
  DATETIME2(42, 8, 27, 7, 93),
  DATETIMEOFFSET(43, 10, 34, 7, -155),
  TINYINT(48, 1, 3, 0, -6),
  SMALLINT(52, 2, 5, 0, 5),
  INT(56, 4, 10, 0, 4),
  SMALLDATETIME(58, 4, 16, 0, 11),
  REAL(59, 4, 24, 0, 7),
  MONEY(60, 8, 19, 4, 3),
  DATETIME(61, 8, 23, 3, 11),
  FLOAT(62, 8, 53, 0, 6),
  SQL_VARIANT(98, 8016, 0, 0, -150),
  NTEXT(99, 16, 0, 0, -10),
  BIT(104, 1, 1, 0, -7),
  DECIMAL(106, 17, 38, 38, 3),
  NUMERIC(108, 17, 38, 38, 2),
  SMALLMONEY(122, 4, 10, 4, 3),
  BIGINT(127, 8, 19, 0, -5),
  VARBINARY(165, 8000, 0, 0, -3),
  VARCHAR(167, 8000, 0, 0, 12),
  BINARY(173, 8000, 0, 0, -2),
  CHAR(175, 8000, 0, 0, 1),
  TIMESTAMP(189, 8, 0, 0, -2),
  NVARCHAR(231, 8000, 0, 0, -9),
  NCHAR(239, 8000, 0, 0, -8),
  XML(241, -1, 0, 0, -152),
  /** Not a row of its own: the base of every table type. */
  TABLE_TYPE(243, -1, 0, 0, -153);

  private final int id;
  private final int length;
  private final int precision;
  private final int scale;
  private final int odbcType;

  BaseType(int id, int length, int precision, int scale, int odbcType) {
    this.id = id;
    this.length = length;
    this.precision = precision;
    this.scale = scale;
    this.odbcType = odbcType;
  }

  /** The declared name tells apart the types that Tarn holds alike. */
  static BaseType of(Type type, String declared) {
    return switch (type) {
      case Type.Simple.DYNAMIC -> TABLE_TYPE;
      case Type.Decimal _ when declared.startsWith("dec") -> DECIMAL;
      case Type.Text _
          when declared.equals("text") || declared.equals("ntext") || declared.equals("xml") ->
          valueOf(declared.toUpperCase(Locale.ROOT));
      case Type.Binary _ when declared.equals("image") -> IMAGE;
      case Type.Binary _ when declared.equals("timestamp") || declared.equals("rowversion") ->
          TIMESTAMP;
      case Type.ObjectId.OID -> BIGINT;
      case Type.Array _, Type.Document _, Type.Row _, Type.ObjectId _ -> NVARCHAR;
      case Type.Simple.NULL -> SQL_VARIANT;
      default -> valueOf(TypeLabel.of(type).toUpperCase(Locale.ROOT));
    };
  }

  String spelling() {
    return name().toLowerCase(Locale.ROOT).replace("table_type", "table type");
  }

  int id() {
    return id;
  }

  /** Its id in the protocol, where the types that allow NULL share one for each family. */
  int nullableId() {
    return switch (this) {
      case TINYINT, SMALLINT, INT, BIGINT -> 38;
      case REAL, FLOAT -> 109;
      case SMALLMONEY, MONEY -> 110;
      case SMALLDATETIME, DATETIME -> 111;
      default -> id;
    };
  }

  int length() {
    return length;
  }

  int precision() {
    return precision;
  }

  int scale() {
    return scale;
  }

  int odbcType() {
    return odbcType;
  }

  boolean isNational() {
    return this == NCHAR || this == NVARCHAR || this == NTEXT;
  }

  boolean isText() {
    return isNational() || this == CHAR || this == VARCHAR || this == TEXT;
  }

  /** Whether a declaration gives its length. */
  boolean hasLength() {
    return length == 8000;
  }

  boolean isApproximate() {
    return this == REAL || this == FLOAT;
  }

  boolean isTemporal() {
    return this == TIME || name().contains("DATE");
  }

  boolean isNumber() {
    return precision > 1 && !isTemporal();
  }
}
