package io.tarn.web.call;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Heading;
import io.tarn.ir.result.JsonRows;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.RowCount;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import io.tarn.server.Errand;
import io.tarn.session.LocalSession;
import io.tarn.web.http.ApiJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns what a session gives into events, and counts it. */
final class Narrator implements Output {
  private final Errand errand;
  private final Event.Sink sink;
  private final boolean wantsTexts;
  private long rows;
  private long rowsAffected;
  private @Nullable Failure firstError;
  private boolean wasCancelled;

  Narrator(Errand errand, Event.Sink sink, boolean wantsTexts) {
    this.errand = errand;
    this.sink = sink;
    this.wantsTexts = wantsTexts;
  }

  @Override
  public void resultSet(Heading heading, Rows found) {
    resultSet(heading.fields(), heading.trimmed(found));
  }

  @Override
  public void resultSet(List<Type.Field> columns, Rows found) {
    // A query that fails before its first row gives no result, so it cannot pass for an empty one.
    boolean more = found.next();
    StringBuilder text = new StringBuilder();
    JsonRows json = new JsonRows(text);
    text.append("{\"columns\":");
    json.strings(columns.stream().map(Type.Field::name).toList());
    List<Type> types = columns.stream().map(Type.Field::type).toList();
    text.append(",\"types\":");
    json.strings(errand.session().inspector().declarationsOf(types));
    text.append(",\"kinds\":");
    json.strings(types.stream().map(Narrator::kindOf).toList());
    emit(Event.RESULT, text.append('}'));
    long before = rows;
    try {
      for (; more; more = found.next()) {
        text.setLength(0);
        if (wantsTexts) {
          json.rowOfTexts(columns, found);
        } else {
          json.row(columns, found);
        }
        emit(Event.ROW, text);
        rows++;
      }
    } finally {
      emit(Event.END, Long.toString(rows - before));
    }
  }

  private static String kindOf(Type type) {
    return switch (type) {
      case Type.Int _, Type.Decimal _, Type.Money _ -> "number";
      case Type.Timestamp _, Type.TimestampWithOffset _, Type.Instant _ -> "date";
      case Type.Document _ -> "json";
      case Type.Simple simple ->
          switch (simple) {
            case REAL, DOUBLE, NUMBER -> "number";
            case DATE, DATETIME, SMALL_DATETIME -> "date";
            case BOOLEAN, BIT -> "boolean";
            case JSON, JSONB -> "json";
            default -> "text";
          };
      default -> "text";
    };
  }

  @Override
  public void rowCount(RowCount count) {
    if (count.kind() != RowCount.Kind.SELECT) {
      rowCount(count.rows());
    }
  }

  @Override
  public void rowCount(long count) {
    rowsAffected += count;
    emit(Event.CHANGE, Long.toString(count));
  }

  @Override
  public void message(String text) {
    emit(Event.MESSAGE, ApiJson.write(text));
  }

  @Override
  public void error(SqlException error) {
    SqlException explained = errand.explain(error);
    Failure failure = Failure.of(explained, errand.session().dialect());
    wasCancelled = wasCancelled || explained.condition() == GeneralError.CANCELLED;
    firstError = firstError == null ? failure : firstError;
    emit(Event.ERROR, ApiJson.write(failure));
  }

  boolean hasFailed() {
    return firstError != null;
  }

  /** Takes whether the session outlasts the call. */
  Verdict verdict(boolean lasts) {
    LocalSession session = errand.session();
    return new Verdict(
        wasCancelled
            ? Verdict.State.CANCELLED
            : hasFailed() ? Verdict.State.FAILED : Verdict.State.SUCCEEDED,
        rows,
        rowsAffected,
        firstError,
        session.inspector().database(),
        session.dialect().id(),
        lasts && session.inTransaction() && errand.ending() == null);
  }

  private void emit(Event event, CharSequence json) {
    try {
      sink.add(event, json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
