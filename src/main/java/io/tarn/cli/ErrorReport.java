package io.tarn.cli;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Diagnostic;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import java.util.ArrayList;
import java.util.List;

/**
 * An error as a compiler would show it.
 *
 * <pre>
 * dbo.load:3:8: error 207: Invalid column name 'amout'.
 *   3 | SELECT amout FROM orders
 *     |        ^
 *   in dbo.load
 *   called from nightly.sql:1:1
 *   hint: Did you mean 'amount'?
 * </pre>
 */
final class ErrorReport {
  private static final int CHARACTERS_AROUND_CARET = 100;
  private static final int CALLERS_AT_EACH_END = 8;

  private ErrorReport() {}

  static String of(SqlException error, Dialect dialect) {
    Position position = error.position();
    List<String> lines = new ArrayList<>();
    lines.add(
        (position == null ? "" : position + ": ")
            + "error "
            + error.code(dialect)
            + ": "
            + error.text(dialect));
    if (position != null) {
      lines.addAll(excerpt(position));
    }
    if (error.routine() != null) {
      lines.add("in " + error.routine());
    }
    lines.addAll(callStack(error.callers()));
    if (error.diagnostic(Diagnostic.DETAIL) instanceof String detail) {
      detail.lines().forEach(line -> lines.add("detail: " + line));
    }
    if (error.hint() != null) {
      lines.add("hint: " + error.hint());
    }
    return String.join("\n  ", lines);
  }

  private static List<String> excerpt(Position position) {
    String line = position.lineText();
    int caret = Math.min(position.offsetInLine(), line.length());
    int start = Math.max(0, caret - CHARACTERS_AROUND_CARET);
    int end = Math.min(line.length(), caret + CHARACTERS_AROUND_CARET);
    String before = (start > 0 ? "..." : "") + Glyphs.visible(line.substring(start, caret));
    String after = Glyphs.visible(line.substring(caret, end)) + (end < line.length() ? "..." : "");
    String number = Integer.toString(position.fileLine());
    return List.of(
        number + " | " + before + after,
        " ".repeat(number.length()) + " | " + " ".repeat(Glyphs.width(before)) + "^");
  }

  private static List<String> callStack(List<Position> callers) {
    List<String> lines = new ArrayList<>();
    int hidden = callers.size() - 2 * CALLERS_AT_EACH_END;
    for (int i = 0; i < callers.size(); i++) {
      if (hidden < 2 || i < CALLERS_AT_EACH_END || i >= CALLERS_AT_EACH_END + hidden) {
        lines.add("called from " + callers.get(i));
      } else if (i == CALLERS_AT_EACH_END) {
        lines.add("... " + hidden + " more calls");
      }
    }
    return lines;
  }
}
