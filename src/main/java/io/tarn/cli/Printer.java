package io.tarn.cli;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Heading;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.List;

/** Prints result sets to standard output as their rows arrive, and the rest to standard error. */
final class Printer implements Output {
  private static final int PIECE_LENGTH = 1 << 15;

  private final Display screen;
  private final Format format;
  private final Dialect dialect;
  private boolean printedResult;

  Printer(Display screen, Format format, Dialect dialect) {
    this.screen = screen;
    this.format = format;
    this.dialect = dialect;
  }

  Format format() {
    return format;
  }

  Dialect dialect() {
    return dialect;
  }

  @Override
  public void resultSet(Heading heading, Rows rows) {
    resultSet(heading.fields(), format == Format.TABLE ? rows : heading.trimmed(rows));
  }

  @Override
  public void resultSet(List<Type.Field> columns, Rows rows) {
    // A query that fails before its first row prints nothing, so it cannot pass for an empty one.
    boolean more = rows.next();
    StringBuilder text = new StringBuilder(printedResult ? format.separator() : "");
    printedResult = true;
    Format.Layout layout = format.layout(columns, text);
    try {
      for (; more; more = rows.next()) {
        layout.add(rows);
        if (text.length() >= PIECE_LENGTH) {
          screen.print(text);
          text.setLength(0);
        }
      }
    } finally {
      layout.finish();
      screen.print(text);
    }
  }

  @Override
  public void rowCount(long count) {
    screen.say(count == 1 ? "(1 row)" : "(" + count + " rows)");
  }

  @Override
  public OutputStream copyOut(boolean binary, int columns) {
    return new ByteArrayOutputStream() {
      @Override
      public synchronized void write(byte[] bytes, int offset, int length) {
        super.write(bytes, offset, length);
        if (size() >= PIECE_LENGTH) {
          close();
        }
      }

      @Override
      public void close() {
        screen.print(toByteArray());
        reset();
      }
    };
  }

  @Override
  public void message(String text) {
    screen.say(text);
  }

  @Override
  public void error(SqlException error) {
    screen.say(ErrorReport.of(error, dialect));
  }
}
