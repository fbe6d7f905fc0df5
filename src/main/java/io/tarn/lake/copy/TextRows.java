package io.tarn.lake.copy;

import io.tarn.ir.error.CopyError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.calendar.DateInput;
import io.tarn.ir.lake.CopyFormat;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.type.Type;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads COPY's text and CSV. */
final class TextRows extends CopyReader {
  private final CopyFormat format;
  private final DateInput dates;
  private final CopyLines lines;
  private final CopyFields fields;
  private final @Nullable String[] texts;
  private final PlainValues.@Nullable Reader[] readers;

  TextRows(
      InputStream input,
      CopyFormat format,
      String relation,
      List<Type.Field> columns,
      DateInput dates) {
    super(relation, columns, dates.zone());
    this.format = format;
    this.dates = dates;
    this.lines = new CopyLines(input, format);
    this.fields = new CopyFields(format);
    this.texts = new String[columns.size()];
    this.readers =
        columns.stream()
            .map(column -> PlainValues.of(column.type()))
            .toArray(PlainValues.Reader[]::new);
  }

  @Override
  public String raw() {
    return lines.text();
  }

  @Override
  public boolean next(@Nullable Object[] row) throws IOException {
    if (!split(row)) {
      return false;
    }
    for (int i = 0; i < texts.length; i++) {
      try {
        if (texts[i] instanceof String text) {
          row[i] = PostgresText.read(text, columns.get(i).type(), dates);
        }
      } catch (SqlException e) {
        throw located(e, columns.get(i).name(), texts[i]);
      }
    }
    return true;
  }

  /** Puts the plain values into the row, and keeps the texts of the others. */
  private boolean split(@Nullable Object[] row) throws IOException {
    try {
      if (line == 0
          && format.header() != CopyFormat.Header.NONE
          && advance()
          && format.header() == CopyFormat.Header.MATCHED) {
        matchHeader();
      }
      if (!advance()) {
        return false;
      }
      for (int i = 0; i < texts.length; i++) {
        if (!fields.hasNext() && (!format.fillsMissing() || lines.start() == lines.end())) {
          throw CopyError.BAD_COPY_FORMAT.error(
              "missing data for column \"" + columns.get(i).name() + "\"");
        }
        row[i] =
            readers[i] instanceof PlainValues.Reader reader && fields.hasNext()
                ? fields.plain(reader)
                : null;
        texts[i] = row[i] == null && fields.hasNext() ? fields.next(i) : null;
      }
      if (fields.hasNext()) {
        throw CopyError.BAD_COPY_FORMAT.error("extra data after last expected column");
      }
      return true;
    } catch (SqlException e) {
      throw located(e, null, e.condition() == GeneralError.LIMIT_EXCEEDED ? null : raw());
    }
  }

  private boolean advance() throws IOException {
    line++;
    boolean found = lines.advance();
    fields.begin(lines);
    return found;
  }

  private void matchHeader() {
    List<@Nullable String> names = new ArrayList<>();
    while (fields.hasNext()) {
      names.add(fields.next(-1));
    }
    if (names.size() != columns.size()) {
      throw CopyError.BAD_COPY_FORMAT.error(
          "wrong number of fields in header line: got "
              + names.size()
              + ", expected "
              + columns.size());
    }
    for (int i = 0; i < names.size(); i++) {
      if (!columns.get(i).name().equals(names.get(i))) {
        String found =
            names.get(i) == null
                ? "null value (\"" + format.nullText() + "\")"
                : "\"" + names.get(i) + "\"";
        throw CopyError.BAD_COPY_FORMAT.error(
            "column name mismatch in header line field "
                + (i + 1)
                + ": got "
                + found
                + ", expected \""
                + columns.get(i).name()
                + "\"");
      }
    }
  }
}
