package io.tarn.tds;

import io.tarn.ir.error.ClientError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Heading;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.RowCount;
import io.tarn.ir.result.Rows;
import io.tarn.ir.session.RemoteCalls;
import io.tarn.ir.type.Type;
import io.tarn.tds.value.WireTypes;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The cursors that drivers open through the sp_cursor procedures. Each is static and read-only: its
 * statement runs to the end, as it would without a cursor, and the rows are kept.
 */
final class ServerCursors implements AutoCloseable {
  private static final Set<String> PROCEDURES =
      Set.of(
          "sp_cursoropen",
          "sp_cursorprepare",
          "sp_cursorprepexec",
          "sp_cursorexecute",
          "sp_cursorfetch",
          "sp_cursoroption",
          "sp_cursorclose");

  private static final int MOST_OPEN = 256;

  private static final int SEES_CHANGES = 0x01 | 0x02;
  private static final int STATIC = 0x08;
  private static final int KINDS = 0x1F;
  private static final int FETCHES_OR_CLOSES_BY_ITSELF = 0x2000 | 0x4000;
  private static final int READ_ONLY = 0x01;
  private static final int CONCURRENCIES = 0x0F;
  private static final int OPTION_NAME = 2;
  private static final int FETCH_INFORMATION = 0x100;

  private final RemoteCalls calls;
  private final Map<Long, Snapshot> open = new HashMap<>();
  private long lastHandle;

  ServerCursors(RemoteCalls calls) {
    this.calls = calls;
  }

  static boolean handles(String routine) {
    return PROCEDURES.contains(routine.toLowerCase(Locale.ROOT));
  }

  /** Returns null if the call has failed. */
  RemoteCalls.@Nullable Returned call(CursorCall call, WireTypes types, Reply reply) {
    Capture capture = new Capture(types, reply);
    try {
      return switch (call.procedure()) {
        case "sp_cursoropen" -> open(call, 0, 2, capture, "sp_executesql", List.of(1));
        case "sp_cursorprepexec" -> open(call, 1, 4, capture, "sp_prepexec", List.of(0, 2, 3));
        case "sp_cursorexecute" -> open(call, 1, 2, capture, "sp_execute", List.of(0));
        case "sp_cursorprepare" ->
            call.pass(calls, "sp_prepare", List.of(0, 1, 2), Integer.MAX_VALUE, reply)
                ? call.returning(0)
                : null;
        case "sp_cursorfetch" -> fetch(call, reply);
        case "sp_cursoroption" -> option(call);
        default -> close(call);
      };
    } catch (SqlException e) {
      reply.error(e);
      return null;
    }
  }

  /**
   * At the place of the options come the kind, the concurrency, the count of rows, and the rest.
   */
  private RemoteCalls.@Nullable Returned open(
      CursorCall call,
      int handle,
      int options,
      Capture capture,
      String runner,
      List<Integer> statement) {
    if (open.size() == MOST_OPEN) {
      throw GeneralError.LIMIT_EXCEEDED.error("a connection's server cursors", MOST_OPEN);
    }
    settleKind(call, options);
    boolean ran = call.pass(calls, runner, statement, options + 3, capture);
    call.answer(handle, 0);
    if (capture.snapshot instanceof Snapshot rows && (!ran || capture.hasFailed)) {
      rows.close();
    } else if (capture.snapshot instanceof Snapshot rows) {
      open.put(++lastHandle, rows);
      call.answer(handle, lastHandle);
      call.answer(options + 2, rows.size());
      rows.sendColumns(capture.reply);
    }
    return ran ? call.returning(0) : null;
  }

  /** As in SQL Server, a client that asks what it was given may be given less than it wanted. */
  private static void settleKind(CursorCall call, int options) {
    long kind = call.number(options, STATIC);
    boolean seesChanges = (kind & SEES_CHANGES) != 0;
    if ((kind & FETCHES_OR_CLOSES_BY_ITSELF) != 0) {
      throw GeneralError.UNSUPPORTED.error("a server cursor that fetches or closes by itself");
    }
    if ((seesChanges && !call.isOutput(options))
        || ((call.number(options + 1, READ_ONLY) & CONCURRENCIES) > READ_ONLY
            && !call.isOutput(options + 1))) {
      throw GeneralError.UNSUPPORTED.error("a server cursor that sees or makes changes");
    }
    call.answer(options, seesChanges ? STATIC : kind & KINDS);
    call.answer(options + 1, READ_ONLY);
  }

  private RemoteCalls.Returned fetch(CursorCall call, Reply reply) {
    Snapshot rows = find(call);
    int direction = (int) call.number(1, Snapshot.NEXT);
    if (direction == FETCH_INFORMATION) {
      call.answer(2, rows.position());
      call.answer(3, rows.size());
      return call.returning(0);
    }
    boolean isShort =
        rows.move(direction, (int) call.number(2, 0), Math.max(0, (int) call.number(3, 20)));
    rows.sendBlock(reply);
    return call.returning(isShort ? 2 : 0);
  }

  /** A name matters only to WHERE CURRENT OF, which then fails to find the cursor. */
  private RemoteCalls.Returned option(CursorCall call) {
    var _ = find(call);
    if (call.number(1, 0) != OPTION_NAME) {
      throw GeneralError.UNSUPPORTED.error(
          "the option " + call.number(1, 0) + " of a server cursor");
    }
    return call.returning(0);
  }

  private RemoteCalls.Returned close(CursorCall call) {
    find(call).close();
    open.remove(call.number(0, 0));
    return call.returning(0);
  }

  private Snapshot find(CursorCall call) {
    if (open.get(call.number(0, 0)) instanceof Snapshot rows) {
      return rows;
    }
    throw ClientError.UNKNOWN_SERVER_CURSOR.error(call.procedure(), call.number(0, 0));
  }

  /** Closes those that are open. Others may be opened afterwards. */
  @Override
  public void close() {
    open.values().forEach(Snapshot::close);
    open.clear();
  }

  /** Keeps a statement's result set, and passes on the rest of its output. */
  private static final class Capture implements Output {
    private final WireTypes types;
    private final Reply reply;
    private @Nullable Snapshot snapshot;
    private boolean hasFailed;

    Capture(WireTypes types, Reply reply) {
      this.types = types;
      this.reply = reply;
    }

    @Override
    public void resultSet(List<Type.Field> columns, Rows rows) {
      resultSet(Heading.of(columns), rows);
    }

    @Override
    public void resultSet(Heading heading, Rows rows) {
      if (snapshot != null) {
        throw GeneralError.UNSUPPORTED.error("a server cursor on several result sets");
      }
      snapshot = new Snapshot();
      snapshot.fill(heading, rows, types);
    }

    @Override
    public void rowCount(long count) {
      reply.rowCount(count);
    }

    @Override
    public void rowCount(RowCount count) {
      if (count.kind() != RowCount.Kind.SELECT) {
        reply.rowCount(count);
      }
    }

    @Override
    public void message(String text) {
      reply.message(text);
    }

    @Override
    public void error(SqlException error) {
      hasFailed = true;
      reply.error(error);
    }
  }
}
