package io.tarn.engine.duckdb;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.tarn.ir.function.Templates;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Arrays and rows, which DuckDB holds as lists and structs. The driver's vectors have neither, so
 * each crosses as a JSON array of the texts of what its parts' carriers hold.
 */
final class Nested {
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private final Type type;

  /** The carrier of an array's elements, or those of a row's fields. */
  private final List<Carrier> parts;

  Nested(Type type) {
    this.type = type;
    this.parts =
        type instanceof Type.Row row
            ? row.fields().stream().map(field -> Carrier.of(field.type())).toList()
            : List.of(Carrier.of(((Type.Array) type).element()));
  }

  /**
   * Fields are named by their places, so that rows of the same types are of one type. A struct
   * needs a field.
   */
  static String structType(Type.Row row, Function<Type, String> typeName) {
    return IntStream.range(0, Math.max(1, row.fields().size()))
        .mapToObj(i ->
            Templates.fieldName(i)
                + " "
                + (row.fields().isEmpty() ? "BOOLEAN" : typeName.apply(row.fields().get(i).type())))
        .collect(Collectors.joining(", ", "STRUCT(", ")"));
  }

  String outward(String value) {
    String texts =
        type instanceof Type.Array
            ? "list_transform(" + value + ", lambda part: " + asText(parts.getFirst(), "part") + ")"
            : whole(
                value,
                "["
                    + fields(i ->
                        asText(
                            parts.get(i),
                            "struct_extract(whole, '" + Templates.fieldName(i) + "')"))
                    + "]");
    return "CAST(to_json(" + texts + ") AS VARCHAR)";
  }

  String inward(String json) {
    String texts = "from_json(" + json + ", '[\"VARCHAR\"]')";
    if (type instanceof Type.Array) {
      return "list_transform("
          + texts
          + ", lambda part: "
          + fromText(parts.getFirst(), "part")
          + ")";
    }
    String values =
        parts.isEmpty() ? "TRUE" : fields(i -> fromText(parts.get(i), "whole[" + (i + 1) + "]"));
    return whole(texts, Sql.cast("row(" + values + ")", type));
  }

  private String fields(IntFunction<String> field) {
    return IntStream.range(0, parts.size()).mapToObj(field).collect(Collectors.joining(", "));
  }

  private static String whole(String value, String body) {
    return "invoke(lambda whole: CASE WHEN whole IS NOT NULL THEN " + body + " END, " + value + ")";
  }

  private static String asText(Carrier carrier, String value) {
    return Sql.cast(carrier.outward(value), Type.STRING);
  }

  private static String fromText(Carrier carrier, String text) {
    return carrier.inward(Sql.cast(text, carrier.vector));
  }

  String encode(List<?> values) {
    var texts = JsonNodeFactory.instance.arrayNode();
    for (Object value : ShapedArray.requirePlain(values)) {
      texts.add(value == null ? null : Sql.spelling(partAt(texts.size()).carried(value)));
    }
    return texts.toString();
  }

  List<?> decode(String json) {
    List<@Nullable Object> values = new ArrayList<>();
    try (JsonParser texts = JSON.createParser(json)) {
      texts.nextToken();
      for (JsonToken token = texts.nextToken();
          token != JsonToken.END_ARRAY;
          token = texts.nextToken()) {
        Carrier part = partAt(values.size());
        values.add(
            token == JsonToken.VALUE_NULL
                ? null
                : part.valueOf(parse(texts.getText(), part.vector)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return values;
  }

  private Carrier partAt(int index) {
    return parts.get(type instanceof Type.Array ? 0 : index);
  }

  private static Object parse(String text, Type vector) {
    return switch (vector) {
      case Type.Int _ -> Long.valueOf(text);
      case Type.Decimal _ -> new BigDecimal(text);
      case Type.Simple.BOOLEAN -> Boolean.valueOf(text);
      case Type.Simple.REAL -> Float.valueOf(floating(text));
      case Type.Simple.DOUBLE -> Double.valueOf(floating(text));
      case Type.Simple.DATE -> InstantSql.date(text);
      default -> text;
    };
  }

  private static String floating(String text) {
    return text.endsWith("nan") ? "NaN" : text.replace("inf", "Infinity");
  }
}
