package io.tarn.ir.result;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.type.Type;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/** Receives what a request produces, in order, on the thread that runs it. */
public interface Output {
  /** Reads a result set to its end. If reading fails, the exception must be let through. */
  void resultSet(List<Type.Field> columns, Rows rows);

  /** The rows that a statement returned or changed, also within a T-SQL or LPSQL procedure. */
  void rowCount(long count);

  /** PRINT's text, and warnings. */
  void message(String text);

  /** An error that no handler caught. In T-SQL, later statements may still run. */
  void error(SqlException error);

  /** The same as the plainer form, for a client that is told how columns were declared. */
  default void resultSet(Heading heading, Rows rows) {
    resultSet(heading.fields(), rows);
  }

  /** The same as the plainer form, for a client that is told what kind of statement it was. */
  default void rowCount(RowCount count) {
    rowCount(count.rows());
  }

  /** A procedure or dynamic SQL that the client's own batch called has ended, with this status. */
  default void returned(int status) {}

  default void notice(Notice notice) {
    message(notice.shown());
  }

  /**
   * Follows each statement of the client's that succeeds, or each batch in a dialect that runs
   * batches whole. A call may have given any number of result sets before it.
   */
  default void completed(Completion completion) {}

  /** Asks the client for the data of COPY FROM STDIN. The caller closes the stream. */
  default InputStream copyIn(boolean binary, int columns) {
    throw GeneralError.UNSUPPORTED.error("COPY FROM STDIN for this client");
  }

  /** Takes the data of COPY TO STDOUT, a row for each write. The caller closes the stream. */
  default OutputStream copyOut(boolean binary, int columns) {
    throw GeneralError.UNSUPPORTED.error("COPY TO STDOUT for this client");
  }
}
