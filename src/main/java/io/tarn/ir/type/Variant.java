package io.tarn.ir.type;

import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;

/** A value of type ANY: a scalar that is not NULL, with its own type. */
public record Variant(Object value, Type type) {
  /** The text in which engines and files hold the value. A text's collation is not kept. */
  public String encode() {
    return tag() + ":" + (value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value);
  }

  public static Variant decode(String encoded) {
    int colon = encoded.indexOf(':');
    Type type = typeOf(Splitter.on(' ').splitToList(encoded.substring(0, colon)));
    return new Variant(valueOf(encoded.substring(colon + 1), type), type);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Variant that && encode().equals(that.encode());
  }

  @Override
  public int hashCode() {
    return encode().hashCode();
  }

  private String tag() {
    return switch (type) {
      case Type.Simple simple -> "simple " + simple;
      case Type.Int integer -> "int " + integer;
      case Type.Money money -> "money " + money;
      case Type.Decimal(int precision, int scale) -> "decimal " + precision + " " + scale;
      case Type.Text text -> "text " + text.length() + " " + text.padded() + " " + text.national();
      case Type.Binary(int length, boolean padded) -> "binary " + length + " " + padded;
      case Type.Time(int scale) -> "time " + scale;
      case Type.Timestamp(int scale, _) -> "timestamp " + scale;
      case Type.TimestampWithOffset(int scale) -> "offset " + scale;
      case Type.ObjectId _,
          Type.Pseudo _,
          Type.Instant _,
          Type.TimeWithOffset _,
          Type.Spelled _,
          Type.Enumeration _,
          Type.Array _,
          Type.Document _,
          Type.Row _ ->
          throw new IllegalStateException("not a scalar: " + type);
    };
  }

  private static Type typeOf(List<String> tag) {
    String first = tag.get(1);
    return switch (tag.getFirst()) {
      case "simple" -> Type.Simple.valueOf(first);
      case "int" -> Type.Int.valueOf(first);
      case "money" -> Type.Money.valueOf(first);
      case "decimal" -> new Type.Decimal(Integer.parseInt(first), Integer.parseInt(tag.get(2)));
      case "text" ->
          new Type.Text(
              Integer.parseInt(first),
              Boolean.parseBoolean(tag.get(2)),
              Boolean.parseBoolean(tag.get(3)),
              null);
      case "binary" -> new Type.Binary(Integer.parseInt(first), Boolean.parseBoolean(tag.get(2)));
      case "time" -> new Type.Time(Integer.parseInt(first));
      case "timestamp" -> new Type.Timestamp(Integer.parseInt(first));
      case "offset" -> new Type.TimestampWithOffset(Integer.parseInt(first));
      default -> throw new IllegalArgumentException("not a variant's type: " + tag);
    };
  }

  private static Object valueOf(String text, Type type) {
    return switch (type) {
      case Type.Int _ -> Long.valueOf(text);
      case Type.Text _ -> text;
      case Type.Binary _ -> HexFormat.of().parseHex(text);
      case Type.Time _ -> LocalTime.parse(text);
      case Type.Timestamp _ -> LocalDateTime.parse(text);
      case Type.TimestampWithOffset _ -> OffsetDateTime.parse(text);
      case Type.Simple.DATETIME, Type.Simple.SMALL_DATETIME -> LocalDateTime.parse(text);
      case Type.Simple.DATE -> LocalDate.parse(text);
      case Type.Simple.BOOLEAN, Type.Simple.BIT -> Boolean.valueOf(text);
      case Type.Simple.REAL -> Float.valueOf(text);
      case Type.Simple.DOUBLE -> Double.valueOf(text);
      case Type.Simple.UUID -> UUID.fromString(text);
      default -> new BigDecimal(text);
    };
  }
}
