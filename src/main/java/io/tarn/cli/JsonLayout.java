package io.tarn.cli;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.tarn.ir.result.Rows;
import io.tarn.ir.result.ValueText;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Variant;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One line, {@code {"columns":[…],"rows":[[…]]}}, in which numbers keep their digits. */
final class JsonLayout implements Format.Layout {
  private final List<Type.Field> columns;
  private final StringBuilder text;
  private boolean first = true;

  JsonLayout(List<Type.Field> columns, StringBuilder text) {
    this.columns = columns;
    this.text = text;
    text.append("{\"columns\":");
    each('[', columns.size(), i -> string(columns.get(i).name()), ']');
    text.append(",\"rows\":[");
  }

  @Override
  public void add(Rows row) {
    if (!first) {
      text.append(',');
    }
    first = false;
    each('[', columns.size(), i -> value(row.get(i), columns.get(i).type()), ']');
  }

  @Override
  public void finish() {
    text.append("]}\n");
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

  private void string(String value) {
    text.append('"');
    JsonStringEncoder.getInstance().quoteAsString(value, text);
    text.append('"');
  }
}
