package io.tarn.runtime;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Column;
import io.tarn.ir.result.Completion;
import io.tarn.ir.result.Heading;
import io.tarn.ir.result.Notice;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.RowCount;
import io.tarn.ir.result.Rows;
import io.tarn.ir.session.Setting;
import io.tarn.ir.session.Settings;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes what statements produce to the client, in order, or to a statement that captures it. */
public final class Results {
  private final Transactions transactions;
  private final Supplier<Frame> running;
  private @Nullable Output output;
  private @Nullable Sink capture;
  private @Nullable Reshaping shape;
  private int errors;
  private @Nullable String inlineData;

  /** Takes result sets in place of the client. */
  @FunctionalInterface
  public interface Sink {
    void accept(List<Column> columns, Rows rows);
  }

  Results(Transactions transactions, Supplier<Frame> running) {
    this.transactions = transactions;
    this.running = running;
  }

  void start(Output client) {
    output = client;
    shape = null;
    capture = null;
    errors = 0;
  }

  /** How many errors the request has reported. */
  public int errorCount() {
    return errors;
  }

  /** Runs a call whose result sets go to a sink, as in INSERT … EXEC. */
  public void capturing(Sink sink, Runnable call) {
    Sink outer = capture;
    capture = sink;
    try {
      shaping(null, call);
    } finally {
      capture = outer;
    }
  }

  @Nullable Reshaping shape() {
    return shape;
  }

  /** Runs a call whose result sets must fit a shape, or with null need not. */
  void shaping(@Nullable Reshaping wanted, Runnable call) {
    Reshaping outer = shape;
    shape = wanted;
    try {
      call.run();
    } finally {
      shape = outer;
    }
  }

  public boolean isCapturing() {
    return capture != null;
  }

  /** Sends up to {@code limit} rows, or all for 0, and returns how many there were. */
  public long resultSet(List<Column> given, Rows found, long limit) {
    return resultSet(given, Heading.of(Column.fields(given)), found, limit);
  }

  long resultSet(List<Column> given, Heading described, Rows found, long limit) {
    List<Column> columns = given;
    Rows rows = found;
    for (Reshaping each = shape; each != null; each = each.outer()) {
      rows = each.fit(columns, rows);
      columns = each.columns();
    }
    CountedRows counted = new CountedRows(rows, limit);
    if (capture != null) {
      capture.accept(columns, counted);
      return counted.count;
    }
    Heading heading = shape == null ? described : Heading.of(Column.fields(columns));
    transactions.flush();
    if (transactions.holdsOutput()) {
      List<@Nullable Object[]> kept = Queries.toList(counted, columns.size());
      transactions.emit(() -> client().resultSet(heading, Rows.of(kept)));
    } else {
      client().resultSet(heading, counted);
    }
    return counted.count;
  }

  /** Reports how many rows a statement returned or changed. */
  public void rowCount(RowCount.Kind kind, long rows, boolean endsResult, Settings settings) {
    Frame frame = running.get();
    boolean silent = frame.caller() != null && !frame.program().policy().reportsCounts();
    if (!silent && capture == null && !settings.isOn(Setting.NO_COUNT)) {
      RowCount count = new RowCount(kind, rows, endsResult, frame.caller() != null);
      transactions.emit(() -> client().rowCount(count));
    }
  }

  void returned(int status) {
    if (capture == null) {
      transactions.emit(() -> client().returned(status));
    }
  }

  public void message(String text) {
    transactions.emit(() -> client().message(text));
  }

  void notice(Notice notice) {
    transactions.emit(() -> client().notice(notice));
  }

  void completed(Completion completion) {
    transactions.emit(() -> client().completed(completion));
  }

  /** Gives COPY FROM STDIN the data that follows it in a script, or with null none. */
  public void supply(@Nullable String data) {
    inlineData = data;
  }

  /** The data of COPY FROM STDIN. */
  public InputStream copyIn(boolean binary, int columns) {
    return inlineData == null
        ? direct().copyIn(binary, columns)
        : new ByteArrayInputStream(inlineData.getBytes(StandardCharsets.UTF_8));
  }

  /** The client's own output, for a statement that talks to it. Earlier output is sent first. */
  public Output direct() {
    transactions.sendHeld();
    return client();
  }

  public void error(SqlException error) {
    errors++;
    transactions.emit(() -> client().error(error));
  }

  private Output client() {
    return Objects.requireNonNull(output);
  }

  private static final class CountedRows implements Rows {
    private final Rows rows;
    private final long limit;
    private long count;

    CountedRows(Rows rows, long limit) {
      this.rows = rows;
      this.limit = limit == 0 ? Long.MAX_VALUE : limit;
    }

    @Override
    public boolean next() {
      boolean more = count < limit && rows.next();
      count += more ? 1 : 0;
      return more;
    }

    @Override
    public @Nullable Object get(int column) {
      return rows.get(column);
    }

    @Override
    public void close() {}
  }
}
