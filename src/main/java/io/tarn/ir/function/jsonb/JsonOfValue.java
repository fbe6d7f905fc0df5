package io.tarn.ir.function.jsonb;

import io.tarn.ir.error.JsonError;
import io.tarn.ir.function.calendar.DateOutput;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.type.Dimension;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes SQL values as json. */
record JsonOfValue(ZoneId zone) {
  String write(@Nullable Object value, Type type) {
    StringBuilder json = new StringBuilder();
    append(json, value, type, ",");
    return json.toString();
  }

  /** A key is always a string, whatever scalar it is made of. */
  String key(Object value, Type type) {
    if (value instanceof List<?> || isJson(type)) {
      throw JsonError.JSON_KEY_TYPE.error();
    }
    return JsonOutput.quoted(text(value, type));
  }

  /** The separator stands between the outermost parts. */
  void append(StringBuilder json, @Nullable Object value, Type type, String separator) {
    switch (value) {
      case null -> json.append("null");
      case List<?> fields when type instanceof Type.Row row ->
          appendRow(json, fields, row, separator);
      case List<?> array ->
          appendArray(
              json,
              array.iterator(),
              ShapedArray.dimensionsOf(array),
              ((Type.Array) type).element(),
              separator);
      case String document when isJson(type) -> json.append(document);
      case Boolean truth -> json.append(truth);
      case Number number
          when !(type instanceof Type.ObjectId)
              && (number instanceof BigDecimal || Double.isFinite(number.doubleValue())) ->
          json.append(text(number, type));
      default -> JsonOutput.appendQuoted(json, text(value, type));
    }
  }

  static boolean isJson(Type type) {
    return type == Type.Simple.JSON || type == Type.Simple.JSONB || type instanceof Type.Document;
  }

  private void appendRow(StringBuilder json, List<?> values, Type.Row type, String separator) {
    json.append('{');
    for (int i = 0; i < values.size(); i++) {
      Type.Field field = type.fields().get(i);
      JsonOutput.appendQuoted(json.append(i == 0 ? "" : separator), field.name()).append(':');
      append(json, values.get(i), field.type(), ",");
    }
    json.append('}');
  }

  private void appendArray(
      StringBuilder json,
      Iterator<?> values,
      List<Dimension> dimensions,
      Type element,
      String separator) {
    json.append('[');
    for (int i = 0; !dimensions.isEmpty() && i < dimensions.getFirst().length(); i++) {
      json.append(i == 0 ? "" : separator);
      if (dimensions.size() > 1) {
        appendArray(json, values, dimensions.subList(1, dimensions.size()), element, ",");
      } else {
        append(json, values.next(), element, ",");
      }
    }
    json.append(']');
  }

  private String text(Object value, Type type) {
    return switch (value) {
      case Boolean truth -> truth.toString();
      case LocalDateTime reading -> DateOutput.isoTimestamp(reading);
      case Instant instant -> DateOutput.isoInstant(instant, zone);
      default -> PostgresText.write(value, type, zone);
    };
  }
}
