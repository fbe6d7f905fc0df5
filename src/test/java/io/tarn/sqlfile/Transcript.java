package io.tarn.sqlfile;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.Rows;
import io.tarn.ir.result.ValueText;
import io.tarn.ir.type.Type;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes down what a request gives, in the form and detail in which the file expects it, so that
 * the two are equal line by line exactly when the request did right.
 */
final class Transcript implements Output {
  private static final Pattern ERROR = Pattern.compile("! (\\S+)(?: line (\\d+):?)? *(.*)");

  private final Dialect dialect;
  private final List<String> expected = new ArrayList<>();
  private final List<String> actual = new ArrayList<>();

  /** The lines of result sets that an error cut short. */
  private final BitSet unfinished = new BitSet();

  private final Iterator<String> expectedHeaders;
  private final Iterator<String> expectedErrors;

  Transcript(Dialect dialect, List<String> lines) {
    this.dialect = dialect;
    boolean inResult = false;
    for (String line : lines) {
      if (isRow(line) && !inResult) {
        expected.add(">>");
      }
      inResult = line.startsWith(">");
      expected.add(tidy(line.strip()));
    }
    expectedHeaders = expected.stream().filter(line -> line.startsWith(">>")).iterator();
    expectedErrors = expected.stream().filter(line -> line.startsWith("!")).iterator();
  }

  List<String> expected() {
    return sortWhereAsked(expected);
  }

  List<String> actual() {
    return sortWhereAsked(actual);
  }

  /** How many rows come before an error depends on the order in which an engine computes them. */
  List<String> actualWithoutUnfinished() {
    return sortWhereAsked(
        IntStream.range(0, actual.size())
            .filter(i -> !unfinished.get(i))
            .mapToObj(actual::get)
            .toList());
  }

  @Override
  public void resultSet(List<Type.Field> columns, Rows rows) {
    int start = actual.size();
    while (rows.next()) {
      if (actual.size() == start) {
        actual.add(header(columns));
      }
      List<@Nullable String> cells = new ArrayList<>();
      for (int i = 0; i < columns.size(); i++) {
        Object value = rows.get(i);
        cells.add(value == null ? null : ValueText.of(value, columns.get(i).type()));
      }
      actual.add("> " + Cells.write(cells));
      unfinished.set(start, actual.size());
    }
    unfinished.clear(start, actual.size());
    // The header waits for a row or the end, so a query that fails at once shows only its error.
    if (actual.size() == start) {
      actual.add(header(columns));
    }
  }

  @Override
  public void rowCount(long count) {
    addIfExpected("#", Long.toString(count));
  }

  /** Each line of COPY TO STDOUT is a row of one value. */
  @Override
  public OutputStream copyOut(boolean binary, int columns) {
    return new ByteArrayOutputStream() {
      @Override
      public void close() {
        resultSet(
            List.of(new Type.Field("", Type.STRING)),
            Rows.of(
                toString(StandardCharsets.UTF_8)
                    .lines()
                    .map(line -> new Object[] {line})
                    .toList()));
      }
    };
  }

  @Override
  public void message(String text) {
    addIfExpected("~", Cells.cell(text));
  }

  @Override
  public void error(SqlException error) {
    Matcher wanted = ERROR.matcher(expectedErrors.hasNext() ? expectedErrors.next() : "");
    Position position = error.position();
    String line = position == null ? "?" : Integer.toString(position.line());
    String text = error.text(dialect) + (error.hint() == null ? "" : " " + error.hint());
    boolean matches =
        wanted.matches()
            && wanted.group(1).equals(error.code(dialect))
            && (wanted.group(2) == null || wanted.group(2).equals(line))
            && text.contains(wanted.group(3));
    String place = position == null ? "" : " [" + position + "]";
    actual.add(
        matches
            ? wanted.group()
            : "! " + error.code(dialect) + " line " + line + ": " + text + place);
  }

  private void addIfExpected(String mark, String text) {
    if (expected.stream().anyMatch(line -> line.startsWith(mark))) {
      actual.add(mark + " " + text);
    }
  }

  private String header(List<Type.Field> columns) {
    String[] wanted = (expectedHeaders.hasNext() ? expectedHeaders.next() : ">>").split(" ", 2);
    if (wanted.length == 1) {
      return wanted[0];
    }
    List<@Nullable String> asked = Cells.read(wanted[1]);
    List<@Nullable String> cells = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      String cell = i < asked.size() ? String.valueOf(asked.get(i)) : "";
      Type.Field column = columns.get(i);
      String name = cell.startsWith(": ") ? "" : column.name();
      cells.add(cell.contains(": ") ? name + ": " + TypeSpelling.of(column.type()) : name);
    }
    return wanted[0] + " " + Cells.write(cells);
  }

  private static String tidy(String line) {
    String[] parts = line.split(" ", 2);
    return parts.length == 2 && line.startsWith(">")
        ? parts[0] + " " + Cells.write(Cells.read(parts[1]))
        : line;
  }

  private static List<String> sortWhereAsked(List<String> lines) {
    List<String> sorted = new ArrayList<>(lines);
    for (int i = 0; i < sorted.size(); i++) {
      if (sorted.get(i).startsWith(">>*")) {
        int end = i + 1;
        while (end < sorted.size() && isRow(sorted.get(end))) {
          end++;
        }
        Collections.sort(sorted.subList(i + 1, end));
      }
    }
    return sorted;
  }

  static boolean isRow(String line) {
    return line.startsWith(">") && !line.startsWith(">>");
  }
}
