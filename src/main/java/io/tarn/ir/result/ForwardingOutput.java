package io.tarn.ir.result;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.type.Type;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/** Passes everything on to another output. A subclass overrides what it wants to see. */
public abstract class ForwardingOutput implements Output {
  private final Output next;

  protected ForwardingOutput(Output next) {
    this.next = next;
  }

  @Override
  public void resultSet(List<Type.Field> columns, Rows rows) {
    next.resultSet(columns, rows);
  }

  @Override
  public void resultSet(Heading heading, Rows rows) {
    next.resultSet(heading, rows);
  }

  @Override
  public void rowCount(long count) {
    next.rowCount(count);
  }

  @Override
  public void rowCount(RowCount count) {
    next.rowCount(count);
  }

  @Override
  public void message(String text) {
    next.message(text);
  }

  @Override
  public void error(SqlException error) {
    next.error(error);
  }

  @Override
  public void returned(int status) {
    next.returned(status);
  }

  @Override
  public void notice(Notice notice) {
    next.notice(notice);
  }

  @Override
  public void completed(Completion completion) {
    next.completed(completion);
  }

  @Override
  public InputStream copyIn(boolean binary, int columns) {
    return next.copyIn(binary, columns);
  }

  @Override
  public OutputStream copyOut(boolean binary, int columns) {
    return next.copyOut(binary, columns);
  }
}
