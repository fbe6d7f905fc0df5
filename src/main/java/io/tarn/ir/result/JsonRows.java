package io.tarn.ir.result;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Variant;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Writes results as JSON with no line breaks, in which numbers keep their digits. */
public final class JsonRows {
  private final StringBuilder text;

  public JsonRows(StringBuilder text) {
    this.text = text;
  }

  public void strings(List<String> values) {
    each('[', values.size(), i -> string(values.get(i)), ']');
  }

  /** The current row, as an array. */
  public void row(List<Type.Field> columns, Rows row) {
    each('[', columns.size(), i -> value(row.get(i), columns.get(i).type()), ']');
  }

  /** The same, with each value but NULL as a string. */
  public void rowOfTexts(List<Type.Field> columns, Rows row) {
    each(
        '[',
        columns.size(),
        i ->
            value(
                row.get(i) instanceof Object value
                    ? ValueText.of(value, columns.get(i).type())
                    : null,
                Type.STRING),
        ']');
  }

  private void value(@Nullable Object value, Type type) {
    switch (value) {
      case null -> text.append("null");
      case Long _, BigDecimal _, Boolean _ -> text.append(ValueText.of(value, type));
      case Number number when Double.isFinite(number.doubleValue()) ->
          text.append(ValueText.of(value, type));
      case Variant variant -> value(variant.value(), variant.type());
      case ShapedArray _ -> string(ValueText.of(value, type));
      case List<?> parts when type instanceof Type.Array(Type element, _) ->
          each('[', parts.size(), i -> value(parts.get(i), element), ']');
      case List<?> parts when type instanceof Type.Row(List<Type.Field> fields, _) ->
          each(
              '{',
              parts.size(),
              i -> member(fields.get(i).name(), parts.get(i), fields.get(i).type()),
              '}');
      case String json when type instanceof Type.Document ->
          text.append(json.replace('\n', ' ').replace('\r', ' '));
      default -> string(ValueText.of(value, type));
    }
  }

  private void member(String name, @Nullable Object value, Type type) {
    string(name);
    text.append(':');
    value(value, type);
  }

  private void each(char open, int count, IntConsumer part, char close) {
    text.append(open);
    for (int i = 0; i < count; i++) {
      if (i > 0) {
        text.append(',');
      }
      part.accept(i);
    }
    text.append(close);
  }

  public void string(String value) {
    text.append('"');
    JsonStringEncoder.getInstance().quoteAsString(value, text);
    text.append('"');
  }
}
