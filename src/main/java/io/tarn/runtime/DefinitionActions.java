package io.tarn.runtime;

import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.Reach;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.error.SessionError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.result.Notice;
import io.tarn.ir.schema.Table;
import io.tarn.runtime.materialized.Refresh;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the steps of DDL that concern more than the catalog. */
final class DefinitionActions {
  private DefinitionActions() {}

  static Action of(DefinitionCommand command) {
    return switch (command) {
      case DefinitionCommand.Rewrite(Table definition, Plan rows) ->
          Action.of(Action.Kind.WRITES, frame -> rewrite(frame, definition, rows));
      case DefinitionCommand.Entitle(Command.Define change) ->
          Action.of(Action.Kind.WRITES, frame -> new CatalogChange(frame, change).make());
      case DefinitionCommand.Refresh refresh ->
          Action.of(Action.Kind.WRITES, frame -> Refresh.onRequest(frame, refresh));
      case DefinitionCommand.CommitEarlier _ ->
          Action.of(Action.Kind.STEERS, DefinitionActions::commitEarlier);
      case DefinitionCommand.Verify verify ->
          Action.of(Action.Kind.READS, frame -> verify(frame, verify));
      case DefinitionCommand.ComputeStatistics(Table table, var columns, boolean incremental) ->
          onStatistics(known -> known.compute(table, columns, incremental));
      case DefinitionCommand.DropStatistics(Table table) ->
          onStatistics(known -> known.drop(table));
      case DefinitionCommand.Restart restart ->
          Action.of(Action.Kind.WRITES, frame -> restart(frame.connection(), restart));
      case DefinitionCommand.Announce(Notice notice) ->
          onConnection(connection -> connection.notice(notice));
      case DefinitionCommand.StandAlone(String statement) ->
          onConnection(connection -> {
            if (connection.blocks().isActive() && !connection.blocks().standsAlone()) {
              throw SessionError.FORBIDDEN_IN_BLOCK.error(statement);
            }
          });
      case DefinitionCommand.Lock lock -> onConnection(connection -> lock(connection, lock));
      case DefinitionCommand.InBlock(String statement) ->
          onConnection(connection -> requireBlock(connection, statement));
      case DefinitionCommand.Defer(var constraints, boolean deferred) ->
          onConnection(connection -> connection.commitWork().choose(constraints, deferred));
      case DefinitionCommand.Each(var statements) ->
          Action.of(Action.Kind.STEERS, frame -> each(frame, statements));
    };
  }

  private static void commitEarlier(Frame frame) {
    Transactions transactions = frame.connection().transactions();
    if (transactions.depth() == 0 || frame.caller() == null) {
      transactions.sendHeld();
    }
  }

  private static void requireBlock(Connection connection, String statement) {
    if (connection.blocks().standsAlone() && connection.frame().caller() == null) {
      throw SessionError.NEEDS_BLOCK.error(statement);
    }
  }

  private static void lock(Connection connection, DefinitionCommand.Lock lock) {
    for (Table table : lock.tables()) {
      if (!lock.waits() && !connection.tables().tryLockForWrite(table, lock.shared())) {
        throw RelationError.LOCK_NOT_AVAILABLE.error(table.name());
      }
      connection.transactions().lock(table, lock.shared());
    }
  }

  private static Action onStatistics(Consumer<KnownTables> work) {
    return onConnection(connection -> work.accept(connection.knownTables()));
  }

  private static Action onConnection(Consumer<Connection> work) {
    return Action.of(
        Action.Kind.STEERS,
        frame -> {
          work.accept(frame.connection());
          frame.connection().outcome().counted(0);
        });
  }

  private static void rewrite(Frame frame, Table definition, Plan rows) {
    frame.connection().rights().require(Privilege.ALTER, definition);
    frame.connection().transactions().requireUnused(definition);

    try (PlanCloser closer = new PlanCloser(frame)) {
      Plan closed = closer.plan(rows);
      frame
          .connection()
          .tables()
          .rewrite(definition, closer.callsBack() ? closer.hold(closed) : closed);
    }
  }

  private static void restart(Connection connection, DefinitionCommand.Restart restart) {
    connection.rights().require(Privilege.ALTER, restart.counter());
    connection.transactions().commitWaitingRows();
    if (restart.counter() instanceof Table table) {
      connection.transactions().lock(table, false);
    }
    connection.tables().restart(restart.counter(), restart.next());
    if (restart.taken()) {
      connection.tables().reserve(restart.counter(), 1);
    }
  }

  private static void verify(Frame frame, DefinitionCommand.Verify verify) {
    List<@Nullable Object[]> rows =
        new Queries(new Plan.Limit(verify.offenders(), null, Expr.bigint(1))).list(frame);
    if (!rows.isEmpty()) {
      throw verify.error().get();
    }
  }

  private static void each(Frame frame, List<Deferred<Command>> statements) {
    List<SqlException> errors = new ArrayList<>();
    for (Deferred<Command> statement : statements) {
      try {
        Action.perform(Actions.site(statement), frame);
      } catch (SqlException e) {
        if (e.wording().reach() != Reach.STATEMENT) {
          throw e;
        }
        errors.add(e);
      }
    }
    if (!errors.isEmpty()) {
      throw errors.getFirst();
    }
  }
}
