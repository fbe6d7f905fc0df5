package io.tarn.tds;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Heading;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.RowCount;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import io.tarn.server.Visit;
import io.tarn.tds.wire.MessageWriter;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns what one request produces into tokens. A DONE must say whether more follows, so each is
 * held back until that is known.
 */
final class Reply implements Output {
  private static final int SELECT = 0xC1;
  private static final int EXECUTE = 0xE0;

  private final Visit visit;
  private final Surroundings surroundings;
  private final MessageWriter out;
  private final Tokens tokens;
  private final BooleanSupplier isInterrupted;
  private @Nullable Done held;
  private boolean inCall;

  private record Done(int token, int status, int command, long rows) {
    boolean awaitsCount() {
      return command == SELECT && status == 0;
    }
  }

  Reply(Visit visit, Surroundings surroundings, MessageWriter out, BooleanSupplier isInterrupted) {
    this.visit = visit;
    this.surroundings = surroundings;
    this.out = out;
    this.tokens = new Tokens(out);
    this.isInterrupted = isInterrupted;
  }

  /** For tokens other than DONE, which may be written from now on. */
  Tokens tokens() {
    if (held instanceof Done done) {
      tokens.done(done.token(), done.status() | Tokens.MORE, done.command(), done.rows());
      held = null;
      var _ = out.sendIfFull();
    }
    return tokens;
  }

  private void hold(int token, int status, int command, long rows) {
    var _ = tokens();
    held = new Done(token, status, command, rows);
  }

  private int endOfStatement(boolean nested) {
    return inCall || nested ? Tokens.DONE_IN_PROCEDURE : Tokens.DONE;
  }

  @Override
  public void resultSet(List<Type.Field> columns, Rows rows) {
    resultSet(Heading.of(columns), rows);
  }

  @Override
  public void resultSet(Heading heading, Rows rows) {
    var _ = tokens();
    long count =
        new ResultWriter(out, surroundings.types(), heading.declared().get(), rows, false)
            .write(this::sendIfFull);
    hold(endOfStatement(false), 0, SELECT, count);
  }

  /** Sends a result set that is in tokens already. */
  void resultSet(Stream<byte[]> pieces, long count) {
    var _ = tokens();
    pieces.forEach(piece -> {
      out.bytes(piece);
      var _ = out.sendIfFull();
    });
    hold(endOfStatement(false), 0, SELECT, count);
  }

  private void sendIfFull() {
    if (out.sendIfFull() && isInterrupted.getAsBoolean()) {
      throw GeneralError.CANCELLED.error();
    }
  }

  @Override
  public void rowCount(long count) {
    rowCount(new RowCount(RowCount.Kind.UPDATE, count, false, false));
  }

  /** The count of a query, or of a change with OUTPUT, goes in the DONE that ends its rows. */
  @Override
  public void rowCount(RowCount count) {
    if (inCall && !count.nested() && count.kind() != RowCount.Kind.SELECT) {
      // The call has filled one of its own table-valued arguments.
      return;
    }
    if (count.endsResult() && held instanceof Done done && done.awaitsCount()) {
      held = null;
    }
    int command =
        switch (count.kind()) {
          case SELECT -> SELECT;
          case INSERT -> 0xC3;
          case DELETE -> 0xC4;
          case UPDATE -> 0xC5;
          case MERGE -> 0x117;
        };
    hold(endOfStatement(count.nested()), Tokens.COUNTED, command, count.rows());
  }

  @Override
  public void message(String text) {
    tokens().info(0, text);
    out.sendNow();
  }

  /** A client that has sent an attention knows why its request ended. */
  @Override
  public void error(SqlException error) {
    SqlException explained = visit.explain(error);
    if (explained.condition() != GeneralError.CANCELLED || !isInterrupted.getAsBoolean()) {
      tokens().error(explained);
      hold(endOfStatement(error.routine() != null), Tokens.FAILED, 0, 0);
      if (error.condition() == RoutineError.REPORTED) {
        out.sendNow();
      }
    }
  }

  @Override
  public void returned(int status) {
    if (!inCall) {
      tokens().returnStatus(status);
      hold(Tokens.DONE_PROCEDURE, 0, EXECUTE, 0);
    }
  }

  void beginCall() {
    inCall = true;
  }

  /** Ends a remote call; one that an error has ended has no values to give. */
  void endCall(@Nullable Consumer<Tokens> values) {
    boolean failed = held instanceof Done done && done.status() == Tokens.FAILED;
    if (failed && values == null) {
      held = null;
    }
    reportChanges();
    if (values != null) {
      values.accept(tokens());
    }
    hold(Tokens.DONE_PROCEDURE, failed && values == null ? Tokens.FAILED : 0, EXECUTE, 0);
    inCall = false;
  }

  void reportChanges() {
    if (surroundings.hasChanged()) {
      surroundings.update(tokens());
    }
  }

  void finish() {
    reportChanges();
    if (held instanceof Done last) {
      int token = last.token() == Tokens.DONE_IN_PROCEDURE ? Tokens.DONE_PROCEDURE : last.token();
      tokens.done(token, last.status(), last.command(), last.rows());
      out.endMessage();
    } else {
      tokens.end(0);
    }
  }
}
