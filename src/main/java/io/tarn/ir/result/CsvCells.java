package io.tarn.ir.result;

import org.jspecify.annotations.Nullable;

/** RFC 4180's quoting, with NULL as nothing and empty text as {@code ""}. */
public final class CsvCells {
  private CsvCells() {}

  /** Adds the cell of a column, counted from 0, to a line. */
  public static void append(int column, @Nullable String value, StringBuilder text) {
    if (column > 0) {
      text.append(',');
    }
    if (value == null) {
      return;
    }
    if (needsQuotes(value)) {
      text.append('"').append(value.replace("\"", "\"\"")).append('"');
    } else {
      text.append(value);
    }
  }

  private static boolean needsQuotes(String value) {
    for (int i = 0; i < value.length(); i++) {
      char character = value.charAt(i);
      if (character == ',' || character == '"' || character == '\n' || character == '\r') {
        return true;
      }
    }
    return value.isEmpty();
  }
}
