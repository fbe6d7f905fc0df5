package io.tarn.lake.record;

import io.tarn.ir.function.jsonb.JsonOutput;
import io.tarn.lake.ListedFile;
import io.tarn.lake.text.TextInput;
import java.nio.charset.StandardCharsets;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Reads log lines of {@code key=value} pairs. Every value is a string, and words that are not pairs
 * are no fields.
 */
public final class KeyValueCursor implements RecordCursor {
  /** The field that holds the whole line, as in Splunk. */
  public static final String RAW = "_raw";

  private static final int LONGEST_LINE = 16 << 20;

  private final TextInput input;
  private final boolean keepsLine;
  private final JsonRecord record = new JsonRecord();
  private long line;
  private String text = "";
  private int at;

  public KeyValueCursor(ListedFile file, boolean keepsLine) {
    this.input = new TextInput(file, StandardCharsets.UTF_8.name());
    this.keepsLine = keepsLine;
  }

  @Override
  public @Nullable JsonRecord next() {
    while (input.readLine(LONGEST_LINE) instanceof String read) {
      line++;
      if (!read.isBlank()) {
        text = read;
        return record.of(object());
      }
    }
    return null;
  }

  private String object() {
    StringJoiner members = new StringJoiner(",", "{", "}");
    for (at = 0; at < text.length(); ) {
      if (isSeparator(text.charAt(at))) {
        at++;
        continue;
      }
      String key = key();
      if (at < text.length() && text.charAt(at) == '=') {
        at++;
        String value = value(key);
        if (!key.isEmpty()) {
          members.add(JsonOutput.quoted(key) + ":" + JsonOutput.quoted(value));
        }
      }
    }
    return (keepsLine
            ? members.add(JsonOutput.quoted(RAW) + ":" + JsonOutput.quoted(text))
            : members)
        .toString();
  }

  private static boolean isSeparator(char character) {
    return Character.isWhitespace(character) || character == ',' || character == ';';
  }

  /** A quoted phrase is one word, so an equals sign in it makes no pair. */
  private String key() {
    if (text.charAt(at) == '"' && quoted() instanceof String phrase) {
      return phrase;
    }
    int start = at;
    while (at < text.length() && text.charAt(at) != '=' && !isSeparator(text.charAt(at))) {
      at++;
    }
    return text.substring(start, at);
  }

  /** A bare value ends at a blank; a comma or semicolon just before that only separates. */
  private String value(String key) {
    if (text.startsWith("\"", at) || text.startsWith("'", at)) {
      if (quoted() instanceof String value) {
        return value;
      }
      throw input.bad(line, "the quote after '" + key + "=' is not closed");
    }
    int start = at;
    while (at < text.length() && !Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    return text.substring(start, at > start && isSeparator(text.charAt(at - 1)) ? at - 1 : at);
  }

  /**
   * Null, and nothing is read, if the quote is not closed. A backslash that starts no escape stands
   * for itself.
   */
  private @Nullable String quoted() {
    char quote = text.charAt(at);
    StringBuilder content = new StringBuilder();
    for (int i = at + 1; i < text.length(); i++) {
      char next = text.charAt(i);
      char after = i + 1 < text.length() ? text.charAt(i + 1) : ' ';
      if ((next == '\\' && (after == quote || after == '\\'))
          || (next == quote && after == quote)) {
        content.append(text.charAt(++i));
      } else if (next == quote) {
        at = i + 1;
        return content.toString();
      } else {
        content.append(next);
      }
    }
    return null;
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public void close() {
    input.close();
  }
}
