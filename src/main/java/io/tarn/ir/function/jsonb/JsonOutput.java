package io.tarn.ir.function.jsonb;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.function.Consumer;

/** Writes documents: on one line, which is the canonical form, or indented. */
public final class JsonOutput {
  private static final String INDENT = "    ";

  private final StringBuilder text = new StringBuilder();
  private final boolean indents;

  private JsonOutput(boolean indents) {
    this.indents = indents;
  }

  public static String canonical(Json value) {
    return new JsonOutput(false).write(value, 0).toString();
  }

  static String pretty(Json value) {
    return new JsonOutput(true).write(value, 0).toString();
  }

  public static String quoted(String content) {
    return appendQuoted(new StringBuilder(content.length() + 2), content).toString();
  }

  static StringBuilder appendQuoted(StringBuilder text, String content) {
    text.append('"');
    int copied = 0;
    for (int i = 0; i < content.length(); i++) {
      char character = content.charAt(i);
      if (character < ' ' || character == '"' || character == '\\') {
        text.append(content, copied, i);
        copied = i + 1;
        int named = "\"\\\b\f\n\r\t".indexOf(character);
        text.append('\\')
            .append(
                named < 0
                    ? "u" + HexFormat.of().toHexDigits(character)
                    : "\"\\bfnrt".substring(named, named + 1));
      }
    }
    return (copied == 0 ? text.append(content) : text.append(content, copied, content.length()))
        .append('"');
  }

  private StringBuilder write(Json value, int depth) {
    return switch (value) {
      case Json.Word word -> text.append(word.name().toLowerCase(Locale.ROOT));
      case Json.Text(String content) -> appendQuoted(text, content);
      case Json.Numeric(BigDecimal number) -> text.append(number.toPlainString());
      case Json.Items(List<Json> values) ->
          enclose('[', values, item -> write(item, depth + 1), depth).append(']');
      case Json.Members(SortedMap<String, Json> values) ->
          enclose(
                  '{',
                  values.entrySet(),
                  member -> {
                    appendQuoted(text, member.getKey()).append(": ");
                    write(member.getValue(), depth + 1);
                  },
                  depth)
              .append('}');
    };
  }

  private <T> StringBuilder enclose(
      char opening, Collection<T> parts, Consumer<T> writing, int depth) {
    text.append(opening);
    String separator = "";
    for (T part : parts) {
      text.append(separator);
      newLine(depth + 1);
      writing.accept(part);
      separator = indents ? "," : ", ";
    }
    return newLine(depth);
  }

  private StringBuilder newLine(int depth) {
    return indents ? text.append('\n').repeat(INDENT, depth) : text;
  }
}
