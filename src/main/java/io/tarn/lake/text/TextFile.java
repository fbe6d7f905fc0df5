package io.tarn.lake.text;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.lake.PlainText;
import io.tarn.ir.lake.TextFormat;
import io.tarn.lake.ListedFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The rows of one file of delimited text. */
public final class TextFile implements AutoCloseable {
  private static final int MOST_TITLE_LINES = 30;

  private final TextInput input;
  private final FileLayout.Delimited layout;
  private final Tokenizer tokenizer;
  private final Deque<TextRecord> ahead = new ArrayDeque<>();
  private final @Nullable TextRecord header;
  private final List<String> names;
  private final int width;
  private final Set<String> lineEnds = new HashSet<>();
  private final int expectedFields;
  private final int mostFields;
  private long skipped;
  private long count;
  private boolean startsPlainly = true;

  /**
   * Reads as far as the first row.
   *
   * @param expectedFields how many fields a row may have even if the first has fewer
   */
  public TextFile(ListedFile file, FileLayout.Delimited layout, int expectedFields) {
    this.layout = layout;

    input = new TextInput(file, layout.format().charset());
    try {
      tokenizer = new Tokenizer(input, layout.format(), layout.secondParser());
      skipToFirstRow();
      TextRecord first = firstFilled();
      lineEnds.add(tokenizer.lastRowEnd());
      width = first == null ? 0 : first.fields().size();
      header = layout.header() ? first : null;
      names = header == null ? List.of() : namesOf(header);
      if (layout.header()) {
        startsPlainly &= ahead.size() == 1 && input.line() == skipped + 2;
        ahead.clear();
        skipped++;
      }
    } catch (RuntimeException e) {
      input.close();
      throw e;
    }
    this.expectedFields = layout.header() ? width : expectedFields;
    mostFields = layout.header() ? width : Math.max(width, expectedFields);
    count = skipped;
  }

  private void skipToFirstRow() {
    for (;
        skipped < layout.firstRow() - 1 && tokenizer.skipLine() instanceof String line;
        skipped++) {
      startsPlainly &= !line.isBlank() && isOneRecord(line);
      lineEnds.add(tokenizer.lastRowEnd());
    }
  }

  /** Whether a reader that minds quotes would skip as much as one that does not. */
  private boolean isOneRecord(String line) {
    String quote = layout.format().quote();
    return CharMatcher.anyOf(Tokenizer.CRLF).matchesNoneOf(line)
        && Splitter.on(layout.format().fieldEnd())
            .splitToStream(line)
            .allMatch(field ->
                quote.isEmpty()
                    || !field.contains(quote)
                    || (field.startsWith(quote)
                        && field.length() > 1
                        && field.indexOf(quote, 1) == field.length() - 1));
  }

  private @Nullable TextRecord firstFilled() {
    while (tokenizer.next() instanceof TextRecord record) {
      ahead.add(record);
      if (!record.isBlank()) {
        return record;
      }
    }
    return null;
  }

  /**
   * A column with no name is called as it would be with no header, and a repeated name is numbered.
   */
  private static List<String> namesOf(TextRecord header) {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<String> names = new ArrayList<>();
    for (String written : header.fields()) {
      String base =
          written == null || written.isBlank() ? "C" + (names.size() + 1) : written.strip();
      String name = base;
      for (int copy = 2; !taken.add(name); copy++) {
        name = base + "_" + copy;
      }
      names.add(name);
    }
    return List.copyOf(names);
  }

  /** Empty if there is no header. */
  public List<String> names() {
    return names;
  }

  /** The fields of the header or the first row; 0 if there is neither. */
  public int width() {
    return width;
  }

  /** How an engine can read these fields of the file by itself; null if it cannot. */
  public @Nullable PlainText plain(List<Integer> fields) {
    TextFormat format = layout.format();
    String lineEnd = lineEnds.size() == 1 ? lineEnds.iterator().next() : "";
    String quote = format.isWholeRecords() ? "" : format.quote();
    boolean plain =
        startsPlainly
            && input.isPlainUtf8()
            && isPlainMark(format.fieldEnd())
            && (quote.isEmpty() || isPlainMark(quote))
            && format.escape().isEmpty()
            && (lineEnd.equals("\n") || lineEnd.equals(Tokenizer.CRLF))
            && (width > 1 || format.isWholeRecords())
            && layout.lastRow() == Long.MAX_VALUE
            && (!layout.fullRows() || width >= expectedFields)
            && fields.stream().allMatch(field -> field < width);
    return plain
        ? new PlainText(
            List.of(),
            format.fieldEnd(),
            quote,
            lineEnd,
            skipped,
            width,
            fields,
            layout.secondParser())
        : null;
  }

  private static boolean isPlainMark(String mark) {
    return mark.length() == 1
        && CharMatcher.ascii().and(CharMatcher.noneOf("\0\r\n ")).matchesAllOf(mark);
  }

  /** The next row, or null at the end. A blank line is a row only in a file of one column. */
  public @Nullable TextRecord next() {
    while (count < layout.lastRow()
        && (ahead.isEmpty() ? tokenizer.next() : ahead.remove()) instanceof TextRecord record) {
      count++;
      boolean blank =
          layout.format().isWholeRecords()
              ? record.isBlank() && record.field(0) == null
              : record.isBlank() && mostFields > 1;
      if (!blank) {
        return record;
      }
    }
    return null;
  }

  /**
   * The error for a row whose values would land in the wrong columns, or that is cut off; otherwise
   * null.
   */
  public @Nullable SqlException fault(TextRecord row) {
    int fields = row.fields().size();
    for (int i = mostFields; i < fields; i++) {
      if (row.field(i) != null) {
        return input
            .bad(row.line(), "it has " + fields + " fields, and the first has " + width)
            .withHint(
                (width == 1
                        ? "Check FIELDTERMINATOR."
                        : "A value that holds the field terminator must be quoted.")
                    + " If the first lines are not rows, skip them with FIRSTROW.");
      }
    }
    if (layout.fullRows() && fields < expectedFields) {
      return input
          .bad(row.line(), "it has " + fields + " of " + expectedFields + " fields")
          .withHint(
              Objects.requireNonNullElse(
                  DoubtfulHeader.separatorAdvice(layout.format(), row),
                  "Check FIELDTERMINATOR and ROWTERMINATOR. If the line is no row, leave it out with FIRSTROW or MAXERRORS."));
    }
    return fields < width && !row.ended() && layout.secondParser()
        ? input.bad(row.line(), "the file ends after field " + fields + " of " + width)
        : null;
  }

  /**
   * Says why the header lacks some names, if the first lines show it. It uses those lines up.
   *
   * @param offset how far FIRSTROW is past the header
   */
  public @Nullable String headerAdvice(Collection<String> wanted, int offset) {
    Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    known.addAll(wanted);
    if (header == null || names.stream().anyMatch(known::contains)) {
      return null;
    }
    try {
      for (int i = 0; i < MOST_TITLE_LINES && next() instanceof TextRecord row; i++) {
        if (namesOf(row).stream().filter(known::contains).count() * 2 >= known.size()) {
          return "Line %d looks like the header: set FIRSTROW = %d."
              .formatted(row.line(), row.line() + offset);
        }
      }
    } catch (SqlException _) {
      // Quotes do not pair off under the wrong separator.
    }
    return DoubtfulHeader.separatorAdvice(layout.format(), header);
  }

  /** Whether a blank follows each of the header's separators, as it then will in the rows. */
  public boolean hasPaddedHeader() {
    return header != null
        && width > 1
        && header.fields().stream().skip(1).allMatch(name -> name != null && name.startsWith(" "));
  }

  /** Whether the header has one name, as a title has, or a line with another separator. */
  public boolean hasLoneName() {
    return header != null && header.values() == 1;
  }

  /** The error for a header that is a title, or has another separator; otherwise null. */
  @Nullable SqlException headerFault(TextRecord firstRow) {
    return header == null ? null : headerFault(header, firstRow);
  }

  /** The same, for a caller that has read the header as a row. */
  public @Nullable SqlException headerFault(TextRecord names, TextRecord firstRow) {
    return names.values() == 1
        ? DoubtfulHeader.fault(input, layout.format(), names, firstRow)
        : null;
  }

  @Override
  public void close() {
    input.close();
  }
}
