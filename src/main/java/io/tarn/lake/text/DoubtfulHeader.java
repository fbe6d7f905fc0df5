package io.tarn.lake.text;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.lake.FieldKind;
import io.tarn.ir.lake.TextFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the headers from which inference would make up columns that the file does not have. */
final class DoubtfulHeader {
  private static final List<String> SEPARATORS = List.of(",", ";", "\t", "|");
  private static final String OVERRULE = " To read the file as it is, list its columns in WITH.";

  private DoubtfulHeader() {}

  /** Null if a header with one name fits the first row that has a value. */
  static @Nullable SqlException fault(
      TextInput input, TextFormat format, TextRecord header, TextRecord row) {
    String first = header.field(0);
    if (first == null || format.isWholeRecords()) {
      return null;
    }
    if (first.matches("(?i)sep=.?")) {
      return input
          .bad(header.line(), "it names the separator, and is not a header")
          .withHint("Skip it with FIRSTROW = " + row.line() + ", and check FIELDTERMINATOR.");
    }
    if (row.fields().size() > 1 && isAllText(row)) {
      return input
          .bad(header.line(), "it looks like a title, and line " + row.line() + " like the header")
          .withHint("Skip it with FIRSTROW = " + row.line() + "." + OVERRULE);
    }
    String separator = otherSeparator(format, first, Objects.requireNonNullElse(row.field(0), ""));
    return separator == null
        ? null
        : input
            .bad(header.line(), "its fields seem to be separated by '" + separator + "'")
            .withHint("Set FIELDTERMINATOR = '" + separator + "'." + OVERRULE);
  }

  private static boolean isAllText(TextRecord row) {
    return row.fields().stream().allMatch(field -> FieldKind.of(field) == FieldKind.TEXT);
  }

  /** Says how to read a line that was taken for one field; null if it may well be one. */
  static @Nullable String separatorAdvice(TextFormat format, TextRecord line) {
    return line.field(0) instanceof String text
            && otherSeparator(format, text) instanceof String separator
        ? "Its fields seem to be separated by '%1$s': set FIELDTERMINATOR = '%1$s'."
            .formatted(separator)
        : null;
  }

  /** A usual separator that all of some texts hold. */
  private static @Nullable String otherSeparator(TextFormat format, String... texts) {
    for (String separator : SEPARATORS) {
      if (!separator.equals(format.fieldEnd())
          && Stream.of(texts).allMatch(text -> text.contains(separator))) {
        return separator.replace("\t", "\\t");
      }
    }
    return null;
  }
}
