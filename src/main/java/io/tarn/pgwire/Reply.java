package io.tarn.pgwire;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Completion;
import io.tarn.ir.result.Notice;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.RowCount;
import io.tarn.ir.result.Rows;
import io.tarn.ir.session.Requests;
import io.tarn.ir.text.BinaryOutput;
import io.tarn.ir.text.ByteBuilder;
import io.tarn.ir.text.TextOutput;
import io.tarn.ir.text.ValueWriter;
import io.tarn.ir.type.Type;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends what a request produces: for each statement, RowDescription, DataRows and CommandComplete,
 * with notices among them.
 *
 * <p>To PostgreSQL's clients an error is the last thing that a request gives, but T-SQL goes on
 * after one. So the first error waits for the request's end, and any others are sent as warnings.
 */
final class Reply implements Output {
  /** The command of a request in a dialect that runs batches whole. */
  private static final String BATCH = "BATCH";

  private static final long NONE = -1;
  private static final int MOST_COLUMNS = Short.MAX_VALUE;

  private final Link link;
  private final Outbox outbox;
  private final Requests session;
  private final Layout layout;
  private @Nullable SqlException error;
  private @Nullable RowCount lastCount;
  private long openResultRows = NONE;
  private boolean isResultWhole;
  private boolean isCopyingOut;
  private boolean hasCompleted;

  Reply(Link link, Requests session, Layout layout) {
    this.link = link;
    this.outbox = link.outbox();
    this.session = session;
    this.layout = layout;
  }

  @Override
  public void resultSet(List<Type.Field> columns, Rows rows) {
    // A query that fails before its first row must not pass for an empty one.
    boolean more = rows.next();
    if (!(begin(columns) instanceof Formats formats)) {
      while (more) {
        // The procedure must run on as it would for any client.
        more = rows.next();
      }
      return;
    }
    ValueWriter[] writers = new ValueWriter[columns.size()];
    ZoneId zone = session.settings().zone();
    for (int i = 0; i < writers.length; i++) {
      Type type = columns.get(i).type();
      writers[i] = formats.isBinary(i) ? BinaryOutput.of(type, zone) : TextOutput.of(type, zone);
    }
    Consumer<ByteBuilder> row =
        body -> {
          body.int16(writers.length);
          for (int i = 0; i < writers.length; i++) {
            writers[i].writeField(rows.get(i), body);
          }
        };
    isResultWhole = false;
    for (openResultRows = 0; more; more = rows.next()) {
      layout.row(row, outbox);
      openResultRows++;
    }
    isResultWhole = true;
  }

  /** Returns null, and fails the request, if the client cannot take the result set. */
  private @Nullable Formats begin(List<Type.Field> columns) {
    try {
      if (columns.size() > MOST_COLUMNS) {
        throw GeneralError.LIMIT_EXCEEDED.error("the columns of a result", MOST_COLUMNS);
      }
      Formats formats = layout.formatsOf(columns);
      if (openResultRows != NONE) {
        endResultSet();
      }
      layout.begin(columns, outbox);
      return formats;
    } catch (SqlException refusal) {
      error = error == null ? refusal : error;
      return null;
    }
  }

  @Override
  public void rowCount(long count) {}

  @Override
  public void rowCount(RowCount count) {
    lastCount = count;
  }

  @Override
  public void message(String text) {
    notice(Notice.of(text));
  }

  @Override
  public void notice(Notice notice) {
    outbox.add('N', body -> Reports.notice(body, notice));
    outbox.flush();
  }

  @Override
  public void error(SqlException raised) {
    if (error == null) {
      error = raised;
    } else {
      outbox.add('N', body -> Reports.error(body, "WARNING", raised, ""));
      outbox.flush();
    }
  }

  @Override
  public void completed(Completion completion) {
    if (error == null) {
      layout.settle(outbox);
      if (isCopyingOut) {
        outbox.add('c');
        isCopyingOut = false;
      }
      layout.complete(tag(completion), outbox);
      openResultRows = NONE;
      hasCompleted = true;
    }
  }

  private String tag(Completion completion) {
    if (completion.command().equals(BATCH) && openResultRows != NONE) {
      return tag("SELECT", openResultRows);
    }
    if (completion.command().equals(BATCH) && lastCount != null && !lastCount.nested()) {
      return tag(lastCount.kind().name(), lastCount.rows());
    }
    return completion.isCounted()
        ? tag(completion.command(), completion.rows())
        : completion.command();
  }

  /** An INSERT's tag still has a place for the oid of a row. */
  private static String tag(String command, long rows) {
    return command + (command.equals("INSERT") ? " 0 " : " ") + rows;
  }

  private void endResultSet() {
    outbox.complete(tag("SELECT", openResultRows));
    openResultRows = NONE;
  }

  @Override
  public InputStream copyIn(boolean binary, int columns) {
    beginCopy('G', binary, columns);
    outbox.flush();
    return new CopyInput(link);
  }

  @Override
  public OutputStream copyOut(boolean binary, int columns) {
    beginCopy('H', binary, columns);
    isCopyingOut = true;
    return new OutputStream() {
      @Override
      public void write(int only) {
        outbox.addData('d', body -> body.int8(only));
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        outbox.addData('d', body -> body.bytes(bytes, offset, length));
      }
    };
  }

  private void beginCopy(char type, boolean binary, int columns) {
    layout.settle(outbox);
    int format = binary ? 1 : 0;
    outbox.add(
        type,
        body -> {
          body.int8(format);
          body.int16(columns);
          IntStream.range(0, columns).forEach(_ -> body.int16(format));
        });
  }

  /** Throws the request's error, if it had one. */
  void throwError() {
    if (error != null) {
      if (isResultWhole && openResultRows != NONE) {
        endResultSet();
      }
      throw error;
    }
  }

  /** As {@link #throwError}, and answers a text that had no statement. */
  void finish() {
    throwError();
    if (!hasCompleted) {
      outbox.add('I');
    }
  }
}
