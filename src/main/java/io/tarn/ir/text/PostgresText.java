package io.tarn.ir.text;

import io.tarn.ir.error.ArrayError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.array.ArrayText;
import io.tarn.ir.function.array.RowText;
import io.tarn.ir.function.calendar.DateInput;
import io.tarn.ir.function.calendar.DateOutput;
import io.tarn.ir.function.calendar.IntervalInput;
import io.tarn.ir.function.jsonb.DocumentParts;
import io.tarn.ir.function.jsonb.JsonInput;
import io.tarn.ir.function.jsonpath.JsonPaths;
import io.tarn.ir.type.DescribedRow;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.ObjectName;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Variant;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;

/** PostgreSQL's output and input of every type, as casts, COPY and the wire use them. */
public final class PostgresText {
  private PostgresText() {}

  /**
   * The text of a value that is not NULL. One of another dialect is written as the nearest type.
   */
  public static String write(Object value, Type type, ZoneId zone) {
    return switch (value) {
      case String text ->
          type == Type.Range.INSTANTS ? Span.held(text, Type.Range.INSTANTS).write(zone) : text;
      case Long number -> number.toString();
      case BigDecimal number -> number.toPlainString();
      case Boolean truth -> truth ? "t" : "f";
      case Double number -> NumberText.floating(number);
      case Float number -> NumberText.floating(number);
      case LocalDate date -> DateOutput.date(date);
      case LocalDateTime reading -> DateOutput.timestamp(reading);
      case Instant instant -> DateOutput.instant(instant, zone);
      case OffsetDateTime instant -> DateOutput.instant(instant.toInstant(), zone);
      case LocalTime time -> DateOutput.time(time);
      case OffsetTime time -> DateOutput.timeWithOffset(time);
      case Interval interval -> DateOutput.interval(interval);
      case byte[] bytes -> "\\x" + HexFormat.of().formatHex(bytes);
      case UUID _, ObjectName _ -> value.toString();
      case DescribedRow row when type == Type.Pseudo.RECORD ->
          write(row, DescribedRow.typeOf(row), zone);
      case List<?> fields when type instanceof Type.Row row ->
          RowText.write(fields, row, (field, own) -> write(field, own, zone));
      case List<?> array when type instanceof Type.Array(Type element, _) ->
          ArrayText.write(array, each -> write(each, element, zone));
      case Variant variant -> write(variant.value(), variant.type(), zone);
      default -> throw unsupported(type);
    };
  }

  /** Reads a value, and brings it to the type's modifier as an assignment does. */
  public static Object read(String text, Type type, ZoneId zone) {
    return read(text, type, DateInput.in(zone));
  }

  /** The same, under a connection's own order of the parts of a date. */
  public static Object read(String text, Type type, DateInput dates) {
    return switch (type) {
      case Type.Text declared -> Modifiers.fit(text, declared, false);
      case Type.Int integer -> NumberText.integer(text, integer);
      case Type.Decimal decimal -> Modifiers.fit(NumberText.numeric(text), decimal);
      case Type.Simple.NUMBER -> NumberText.numeric(text);
      case Type.Simple.REAL, Type.Simple.DOUBLE -> NumberText.floating(text, type);
      case Type.Simple.BOOLEAN, Type.Simple.BIT -> truth(text);
      case Type.Simple.DATE -> dates.date(text);
      case Type.Time _, Type.TimeWithOffset _, Type.Timestamp _, Type.Instant _ ->
          dates.read(text, type);
      case Type.Simple.JSON -> JsonInput.checked(text);
      case Type.Document document -> DocumentParts.parse(text, document);
      case Type.Simple.JSON_PATH -> JsonPaths.canonical(text);
      case Type.Simple.JSONB -> JsonInput.canonical(text);
      case Type.Simple.INTERVAL -> IntervalInput.read(text);
      case Type.Simple.UUID -> BytesText.uuid(text);
      case Type.Binary _ -> BytesText.bytes(text);
      case Type.ObjectId.OID -> NumberText.oid(text);
      case Type.Spelled spelled -> SpelledText.read(text, spelled, dates);
      case Type.Enumeration enumeration -> label(text, enumeration);
      case Type.Array(Type element, _) -> ArrayText.read(text, each -> read(each, element, dates));
      case Type.Row row when row.name() != null ->
          RowText.read(text, row, (field, own) -> read(field, own, dates));
      case Type.Row _ -> throw ArrayError.ANONYMOUS_RECORD_INPUT.error();
      case Type.Pseudo.RECORD -> throw ArrayError.ANONYMOUS_RECORD_INPUT.error();
      case Type.Simple.UNKNOWN -> text;
      case Type.Simple.VOID -> "";
      default -> throw unsupported(type);
    };
  }

  /** Whether the text of a type's values depends on the time zone. */
  public static boolean needsZone(Type type) {
    return switch (type) {
      case Type.Instant _, Type.TimestampWithOffset _, Type.TimeWithOffset _ -> true;
      case Type.Range range -> needsZone(range.element());
      case Type.Array(Type element, _) -> needsZone(element);
      case Type.Row row -> row.fields().stream().anyMatch(field -> needsZone(field.type()));
      default -> false;
    };
  }

  /** Any beginning of a word will do, if it is of one word only. */
  private static boolean truth(String text) {
    String word = NumberText.SPACE.trimFrom(text).toLowerCase(Locale.ROOT);
    boolean yes = Stream.of("true", "yes", "on", "1").anyMatch(each -> each.startsWith(word));
    if (yes == Stream.of("false", "no", "off", "0").anyMatch(each -> each.startsWith(word))) {
      throw ValueError.INPUT_SYNTAX.error("boolean", text);
    }
    return yes;
  }

  private static String label(String text, Type.Enumeration type) {
    if (!type.labels().contains(text)) {
      throw ValueError.ENUM_INPUT.error(type.name().name(), text);
    }
    return text;
  }

  private static SqlException unsupported(Type type) {
    return GeneralError.UNSUPPORTED.error("the text form of the type " + TypeIdentity.name(type));
  }
}
