package io.tarn.ir.function.array;

import io.tarn.ir.error.ArrayError;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's text of a row: {@code (1,"a b",)}, in which a field that is NULL is left empty. */
public final class RowText {
  private RowText() {}

  public static String write(List<?> row, Type.Row type, BiFunction<Object, Type, String> field) {
    StringBuilder out = new StringBuilder("(");
    for (int i = 0; i < row.size(); i++) {
      Object value = row.get(i);
      out.append(i == 0 ? "" : ",");
      out.append(value == null ? "" : quoted(field.apply(value, type.fields().get(i).type())));
    }
    return out.append(')').toString();
  }

  private static String quoted(String value) {
    return value.isEmpty() || ArrayText.hasBlankOrAny(value, "(),\"\\")
        ? '"' + value.replace("\\", "\\\\").replace("\"", "\"\"") + '"'
        : value;
  }

  public static List<?> read(
      String text, Type.Row type, BiFunction<String, Type, @Nullable Object> field) {
    List<@Nullable String> written = fields(text);
    boolean isEmpty = type.fields().isEmpty() && written.size() == 1 && written.getFirst() == null;
    if (written.size() != type.fields().size() && !isEmpty) {
      throw ArrayError.MALFORMED_RECORD.error(text);
    }
    return IntStream.range(0, type.fields().size())
        .mapToObj(i ->
            written.get(i) instanceof String value
                ? field.apply(value, type.fields().get(i).type())
                : null)
        .toList();
  }

  private static List<@Nullable String> fields(String text) {
    String row = text.trim();
    List<@Nullable String> fields = new ArrayList<>();
    StringBuilder value = new StringBuilder();
    boolean quoted = false;
    for (int start = 1, at = 1; row.startsWith("(") && at < row.length(); at++) {
      char next = row.charAt(at);
      if (!quoted && (next == ',' || next == ')')) {
        fields.add(at == start ? null : value.toString());
        if (next == ')') {
          if (at + 1 == row.length()) {
            return fields;
          }
          break;
        }
        value.setLength(0);
        start = at + 1;
      } else if (at + 1 < row.length()
          && (next == '\\' || (quoted && row.startsWith("\"\"", at)))) {
        value.append(row.charAt(++at));
      } else if (next == '"') {
        quoted = !quoted;
      } else {
        value.append(next);
      }
    }
    throw ArrayError.MALFORMED_RECORD.error(text);
  }
}
