package io.tarn.pgwire;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SessionError;
import io.tarn.ir.result.Shape;
import io.tarn.ir.session.Requests;
import io.tarn.ir.text.ByteBuilder;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A statement with its values, and what the client has been told of its result.
 *
 * <p>The columns of a T-SQL or LPSQL procedure are known only when it runs. If a client asks for
 * them and then executes, as drivers do, the answer waits for the first result set.
 */
final class BoundPortal implements Layout {
  /**
   * With the value {@code all}, the client says that it can take several result sets from one
   * Execute.
   */
  private static final String RESULT_SETS = "tarn.result_sets";

  private final Requests session;
  private final PreparedQuery statement;
  private final Requests.Portal running;
  private final Formats formats;
  private boolean owesDescription;
  private int resultSets;
  private long rowsWanted;
  private @Nullable Backlog backlog;
  private @Nullable String heldTag;

  BoundPortal(
      Requests session, PreparedQuery statement, List<@Nullable Object> values, Formats formats) {
    if (statement.shape().kind() == Shape.Kind.ONE_RESULT) {
      formats.requireFor(statement.shape().columns());
    }
    this.session = session;
    this.statement = statement;
    this.formats = formats;
    this.running = session.bind(statement.described(), values);
  }

  PreparedQuery statement() {
    return statement;
  }

  /** Returns whether the answer waits. */
  boolean describe(Outbox outbox) {
    owesDescription = statement.shape().kind() == Shape.Kind.UNKNOWN;
    if (!owesDescription) {
      statement.describeResult(formats, outbox);
    }
    return owesDescription;
  }

  /** Gives up to so many more rows, or all for 0. Throws the statement's error. */
  void execute(int mostRows, Reply reply, Outbox outbox) {
    rowsWanted = mostRows == 0 ? Long.MAX_VALUE : mostRows;
    if (backlog != null && heldTag != null) {
      resume(backlog, heldTag, outbox);
      return;
    }
    resultSets = 0;
    boolean isSuspended = running.execute(mostRows, reply);
    settle(outbox);
    if (isSuspended) {
      reply.throwError();
      outbox.add('s');
    } else {
      reply.finish();
    }
  }

  private void resume(Backlog rest, String tag, Outbox outbox) {
    if (session.status() == Requests.Status.FAILED) {
      throw SessionError.TRANSACTION_FAILED.error();
    }
    if (rest.send(rowsWanted, outbox)) {
      outbox.add('s');
    } else {
      outbox.complete(tag);
    }
  }

  @Override
  public void row(Consumer<ByteBuilder> row, Outbox outbox) {
    if (rowsWanted-- > 0) {
      outbox.addData('D', row);
    } else {
      backlog = backlog == null ? new Backlog() : backlog;
      backlog.add(row);
    }
  }

  @Override
  public void complete(String tag, Outbox outbox) {
    if (backlog == null) {
      outbox.complete(tag);
    } else {
      heldTag = tag;
      outbox.add('s');
    }
  }

  @Override
  public Formats formatsOf(List<Type.Field> columns) {
    formats.requireFor(columns);
    if (!isExpected(columns)
        && !owesDescription
        && (backlog != null || !"all".equals(session.setting(RESULT_SETS)))) {
      throw GeneralError.UNSUPPORTED
          .error(
              (resultSets == 0 ? "a result set that was not described" : "a second result set")
                  + " in the extended query protocol")
          .withHint(
              "The statement has run. To get all its results, send it as a simple query (pgjdbc: preferQueryMode=simple; psycopg: ClientCursor).");
    }
    return formats;
  }

  @Override
  public void begin(List<Type.Field> columns, Outbox outbox) {
    if (owesDescription || !isExpected(columns)) {
      owesDescription = false;
      statement.noteDescribed(columns);
      outbox.add('T', body -> formats.describe(columns, body));
    }
    resultSets++;
  }

  private boolean isExpected(List<Type.Field> columns) {
    List<Type.Field> told =
        statement.shape().kind() == Shape.Kind.ONE_RESULT
            ? statement.shape().columns()
            : statement.lastDescribed();
    return resultSets == 0 && told != null && fits(told, columns);
  }

  private static boolean fits(List<Type.Field> told, List<Type.Field> columns) {
    return told.equals(columns) || oids(told).equals(oids(columns));
  }

  private static List<Integer> oids(List<Type.Field> columns) {
    return columns.stream().map(column -> TypeIdentity.oid(column.type())).toList();
  }

  @Override
  public void settle(Outbox outbox) {
    if (owesDescription) {
      owesDescription = false;
      statement.describeResult(formats, outbox);
    }
  }

  void close() {
    running.close();
    if (backlog != null) {
      backlog.discard();
    }
  }
}
