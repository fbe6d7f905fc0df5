package io.tarn.runtime.schedule;

import com.google.common.base.Ascii;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.Rows;
import io.tarn.ir.result.ValueText;
import io.tarn.ir.schedule.ScheduleRun;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps the start of what a run produces as text, and its first error. */
final class RunReport implements Output {
  private static final int MOST_CHARACTERS = 32_000;

  private final Dialect dialect;
  private final StringBuilder text = new StringBuilder();
  private long linesLeftOut;
  private @Nullable SqlException firstError;

  RunReport(Dialect dialect) {
    this.dialect = dialect;
  }

  @Override
  public void resultSet(List<Type.Field> columns, Rows rows) {
    message(columns.stream().map(Type.Field::name).collect(Collectors.joining("\t")));
    while (rows.next()) {
      add(() ->
          IntStream.range(0, columns.size())
              .mapToObj(i ->
                  rows.get(i) instanceof Object value
                      ? ValueText.of(value, columns.get(i).type())
                      : "NULL")
              .collect(Collectors.joining("\t")));
    }
  }

  @Override
  public void rowCount(long count) {
    add(() -> count == 1 ? "(1 row)" : "(" + count + " rows)");
  }

  @Override
  public void message(String line) {
    add(() -> line);
  }

  @Override
  public void error(SqlException error) {
    firstError = firstError == null ? error : firstError;
    add(() -> "error " + error.code(dialect) + ": " + describe(error));
  }

  private void add(Supplier<String> line) {
    String next = linesLeftOut == 0 ? line.get() : null;
    if (next == null || text.length() + next.length() > MOST_CHARACTERS) {
      linesLeftOut++;
    } else {
      text.append(text.isEmpty() ? "" : "\n").append(next);
    }
  }

  boolean hasError() {
    return firstError != null;
  }

  /** Names the real cause of the errors so far. */
  void explain(SqlException cause) {
    firstError = cause;
  }

  ScheduleRun.Ending ending(ScheduleRun.Status status, long millis) {
    return new ScheduleRun.Ending(
        status,
        millis,
        linesLeftOut == 0 ? text.toString() : text + "\n(" + linesLeftOut + " more lines)",
        firstError == null ? null : firstError.code(dialect),
        firstError == null ? null : Ascii.truncate(describe(firstError), MOST_CHARACTERS, "…"));
  }

  private String describe(SqlException error) {
    return error.text(dialect)
        + (error.routine() != null && error.position() != null
            ? " (" + error.routine() + ", line " + error.position().line() + ")"
            : "")
        + (error.hint() == null ? "" : " " + error.hint());
  }
}
