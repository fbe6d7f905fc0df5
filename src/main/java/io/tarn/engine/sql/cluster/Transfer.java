package io.tarn.engine.sql.cluster;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.tarn.engine.sql.Instants;
import io.tarn.engine.sql.form.Vocabulary;
import io.tarn.engine.sql.form.Word;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.Templates;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.ObjectName;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Variant;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Brings values from an engine as text, since the drivers' own dates and times pass through the
 * JVM's time zone and the Julian calendar. An array or a row is a JSON array of its parts' texts.
 */
final class Transfer {
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private final Vocabulary words;

  Transfer(Vocabulary words) {
    this.words = words;
  }

  /** An item of a query, whose text in the result {@link #reader} takes. */
  String item(String value, Type type) {
    return type instanceof Type.Int || type instanceof Type.Text ? value : asText(value, type, 0);
  }

  /** One text for several values, which {@link #values} takes. */
  String together(List<String> values, List<Type> types) {
    return values.isEmpty() ? "'[]'" : together(values, types, 0);
  }

  private String together(List<String> values, List<Type> types, int depth) {
    String texts =
        IntStream.range(0, values.size())
            .mapToObj(i -> asText(values.get(i), types.get(i), depth))
            .collect(Collectors.joining(", "));
    return words.word(Word.JSON, words.word(Word.ARRAY, texts));
  }

  private String asText(String value, Type type, int depth) {
    String part = "part_" + depth;
    return switch (type) {
      case Type.Binary _ -> words.word(Word.HEX, value);
      case Type.Simple.INTERVAL -> asText(value, Vocabulary.INTERVAL_PARTS, depth);
      // Not every engine writes a REAL with all its digits.
      case Type.Simple.REAL ->
          asText(words.cast(value, Type.Simple.DOUBLE), Type.Simple.DOUBLE, depth);
      case Type.Array(Type element, _) ->
          words.word(
              Word.JSON,
              "transform(%s, %s -> %s)".formatted(value, part, asText(part, element, depth + 1)));
      case Type.Row row -> {
        List<String> fields =
            IntStream.range(0, row.fields().size())
                .mapToObj(i -> "(" + value + ")." + Templates.fieldName(i))
                .toList();
        yield "CASE WHEN %s IS NOT NULL THEN %s END"
            .formatted(value, together(fields, typesOf(row), depth));
      }
      default -> words.cast(value, Type.STRING);
    };
  }

  private static List<Type> typesOf(Type.Row row) {
    return row.fields().stream().map(Type.Field::type).toList();
  }

  static Function<String, Object> reader(Type type) {
    return switch (type) {
      case Type.Int _ -> Long::valueOf;
      case Type.ObjectId.OID, Type.Simple.NULL -> Long::valueOf;
      case Type.ObjectId _ -> ObjectName::decode;
      case Type.Simple.BOOLEAN, Type.Simple.BIT -> Boolean::valueOf;
      case Type.Simple.REAL -> text -> (float) Double.parseDouble(text);
      case Type.Simple.DOUBLE -> Double::valueOf;
      case Type.Decimal _, Type.Money _ -> BigDecimal::new;
      case Type.Simple.NUMBER -> BigDecimal::new;
      case Type.Simple.DATE -> text -> Instants.ofHeld(date(text));
      case Type.Simple.DATETIME, Type.Simple.SMALL_DATETIME -> Transfer::timestamp;
      case Type.Timestamp _ -> Transfer::timestamp;
      case Type.Instant _ -> text -> Instants.ofUtc(timestamp(text));
      case Type.TimestampWithOffset _ -> text -> Instants.unpack(new BigDecimal(text));
      case Type.Time _ -> text -> Instants.ofMicros(Long.parseLong(text)).toLocalTime();
      case Type.TimeWithOffset _ -> OffsetTime::parse;
      case Type.Simple.UUID -> UUID::fromString;
      case Type.Simple.ANY -> Variant::decode;
      case Type.Binary _ -> HexFormat.of()::parseHex;
      case Type.Simple.INTERVAL -> Transfer::interval;
      case Type.Array(Type element, _) -> {
        Function<String, Object> each = reader(element);
        yield json -> parts(json, _ -> each);
      }
      case Type.Row row -> {
        List<Function<String, Object>> each = typesOf(row).stream().map(Transfer::reader).toList();
        yield json -> parts(json, each::get);
      }
      default -> text -> text;
    };
  }

  /** Ignores whatever follows the values' text. */
  static @Nullable Object[] values(String json, List<Type> types) {
    return parts(json, i -> reader(types.get(i))).toArray();
  }

  private static List<@Nullable Object> parts(
      String json, IntFunction<Function<String, Object>> readers) {
    List<@Nullable Object> values = new ArrayList<>();
    try (JsonParser texts = JSON.createParser(json)) {
      texts.nextToken();
      for (JsonToken token = texts.nextToken();
          token != JsonToken.END_ARRAY;
          token = texts.nextToken()) {
        values.add(
            token == JsonToken.VALUE_NULL
                ? null
                : readers.apply(values.size()).apply(texts.getText()));
      }
    } catch (IOException e) {
      throw GeneralError.ENGINE_FAILED.error(
          "it gave a value that cannot be read: " + e.getMessage());
    }
    return values;
  }

  private static Interval interval(String json) {
    long[] parts =
        parts(json, _ -> Long::valueOf).stream()
            .mapToLong(part -> (Long) Objects.requireNonNull(part))
            .toArray();
    return new Interval((int) parts[0], (int) parts[1], parts[2]);
  }

  /** The year may have a sign, and any number of digits. */
  private static LocalDate date(String text) {
    int end = text.length();
    return LocalDate.of(
        Integer.parseInt(text, 0, end - 6, 10),
        Integer.parseInt(text, end - 5, end - 3, 10),
        Integer.parseInt(text, end - 2, end, 10));
  }

  private static LocalDateTime timestamp(String text) {
    int blank = text.indexOf(' ');
    LocalDateTime moment =
        date(text.substring(0, blank)).atTime(LocalTime.parse(text.substring(blank + 1)));
    return Instants.ofMicros(Instants.micros(moment));
  }
}
