package io.tarn.lake.copy;

import com.google.common.base.Ascii;
import io.tarn.ir.error.Diagnostic;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.calendar.DateInput;
import io.tarn.ir.lake.CopyFormat;
import io.tarn.ir.type.Type;
import java.io.IOException;
import java.io.InputStream;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one stream in any of COPY's forms. */
public abstract sealed class CopyReader permits TextRows, BinaryRows {
  private static final int LONGEST_SHOWN = 100;

  final List<Type.Field> columns;
  final ZoneId zone;
  long line;
  private final String relation;

  CopyReader(String relation, List<Type.Field> columns, ZoneId zone) {
    this.relation = relation;
    this.columns = columns;
    this.zone = zone;
  }

  /** The columns have PostgreSQL's types. Text must be UTF-8 by now, whatever the format says. */
  public static CopyReader of(
      InputStream input,
      CopyFormat format,
      String relation,
      List<Type.Field> columns,
      DateInput dates) {
    return format.kind() == CopyFormat.Kind.BINARY
        ? new BinaryRows(input, relation, columns, dates.zone())
        : new TextRows(input, format, relation, columns, dates);
  }

  /**
   * Puts the next row's values at the start of an array; false at the end. After a SqlException for
   * a bad line of text, the next call goes on with the line after it.
   */
  public abstract boolean next(@Nullable Object[] row) throws IOException;

  /** The last line as it was written. */
  public abstract String raw();

  /** The number of the last line, from 1. */
  public long line() {
    return line;
  }

  /** Says where an error lies, as PostgreSQL does. */
  SqlException located(SqlException error, @Nullable String column, @Nullable String text) {
    String shown = text == null ? "" : ": \"" + Ascii.truncate(text, LONGEST_SHOWN, "...") + "\"";
    return error.with(
        Diagnostic.CONTEXT,
        "COPY "
            + relation
            + ", line "
            + line
            + (column == null ? "" : ", column " + column)
            + shown);
  }
}
