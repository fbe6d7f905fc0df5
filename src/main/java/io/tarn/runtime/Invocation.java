package io.tarn.runtime;

import io.tarn.analysis.query.TriggerFunctions;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Program;
import io.tarn.ir.program.ResultRows;
import io.tarn.ir.result.Rows;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.session.Setting;
import io.tarn.ir.session.Settings;
import io.tarn.ir.type.Type;
import io.tarn.tables.StatementScope;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a program in a frame of its own, and restores what a call must not change. */
public final class Invocation {
  private Invocation() {}

  static @Nullable Object function(
      Frame caller, Routine routine, List<Expr> written, @Nullable Object[] arguments) {
    if (RoutineSettings.of(routine) instanceof RoutineSettings settings) {
      return settings.around(
          caller,
          () -> function(frameFor(caller, routine, written, arguments), Invocation::valueOf));
    }
    if (caller.connection().impersonation().changeFor(routine) != null) {
      // Compiled code has no frame, and so would have its caller's rights.
      return function(frameFor(caller, routine, written, arguments), Invocation::valueOf);
    }
    Shortcut shortcut = caller.connection().routines().of(routine, caller).shortcut();
    @Nullable Object[] result = shortcut.attempt(caller, arguments);
    if (result != null) {
      return result[0];
    }
    return function(
        frameFor(caller, routine, written, arguments),
        callee -> {
          shortcut.warm(callee);
          return valueOf(callee);
        });
  }

  private static @Nullable Object valueOf(Frame callee) {
    return callee.variable(callee.program().result());
  }

  /** A table function's rows, which last as long as the calling statement. */
  static List<@Nullable Object[]> rows(
      Frame caller, Plan.RoutineScan call, @Nullable Object[] arguments) {
    Supplier<List<@Nullable Object[]>> rows =
        () -> {
          List<@Nullable Object[]> given = caller.spilling(call.columns());
          Frame callee = frameFor(caller, call.routine(), call.arguments(), arguments);
          if (call.routine().header() != null) {
            callee.set(callee.program().result(), new ResultRows(given), Type.Simple.DYNAMIC);
          }
          return function(callee, _ -> rowsOf(callee, given));
        };
    return RoutineSettings.of(call.routine()) instanceof RoutineSettings settings
        ? settings.around(caller, rows)
        : rows.get();
  }

  /** The rows that a table function has collected, or a copy of those in its table variable. */
  private static List<@Nullable Object[]> rowsOf(Frame callee, List<@Nullable Object[]> copy) {
    if (!(valueOf(callee) instanceof Table table)) {
      return ResultRows.of(valueOf(callee)).rows();
    }
    try (StatementScope _ = callee.connection().tables().beginStatement();
        Rows rows = new Queries(Plan.Scan.of(table)).open(callee)) {
      while (rows.next()) {
        copy.add(rows.row(table.columns().size()));
      }
      return copy;
    }
  }

  private static Frame frameFor(
      Frame caller, Routine routine, List<Expr> written, @Nullable Object[] arguments) {
    Connection connection = caller.connection();
    Frame callee =
        new Frame(connection, connection.routines().of(routine, caller), caller, routine);
    for (int i = 0; i < arguments.length; i++) {
      callee.set(
          callee.program().parameters().get(i).target().slot(),
          arguments[i],
          written.get(i).type());
    }
    if (routine.hasEffects()) {
      connection.outcome().usedVolatile();
    }
    return callee;
  }

  private static <T extends @Nullable Object> T function(Frame callee, Function<Frame, T> result) {
    return callee
        .connection()
        .outcome()
        .preserved(() -> run(callee, finished -> handedOver(result.apply(finished), finished)));
  }

  /** A cursor that a function returns, by itself or beside its outputs, is its caller's. */
  private static <T extends @Nullable Object> T handedOver(T result, Frame callee) {
    Frame caller = Objects.requireNonNull(callee.caller());
    if (result instanceof Cursor cursor) {
      cursor.passOn(callee, caller);
    }
    List<Program.Parameter> parameters = callee.program().parameters();
    for (int i = 0; i < parameters.size(); i++) {
      if (parameters.get(i).isOutput()
          && callee.variable(parameters.get(i).target().slot()) instanceof Cursor cursor) {
        cursor.passOn(callee, caller);
      }
    }
    return result;
  }

  /** Runs a trigger on the tables of its statement's new and old rows. */
  public static void trigger(
      Frame caller, Trigger trigger, Table inserted, Table deleted, byte[] updatedColumns) {
    Frame callee =
        new Frame(
            caller.connection(),
            caller.connection().routines().of(trigger, caller),
            caller,
            trigger);
    List<Program.Parameter> parameters = callee.program().parameters();
    callee.set(parameters.getFirst().target().slot(), inserted, Type.Simple.DYNAMIC);
    callee.set(parameters.get(1).target().slot(), deleted, Type.Simple.DYNAMIC);
    callee.set(parameters.getLast().target().slot(), updatedColumns, TriggerFunctions.BITS);
    Connection connection = caller.connection();
    Settings settings = connection.settings();
    // XACT_ABORT is on in a trigger, unless the trigger turns it off.
    connection.configure(settings.with(Setting.ABORT_ON_ERROR, true));
    try {
      run(callee, _ -> callee);
    } finally {
      connection.configure(settings);
    }
  }

  /** Runs a frame whose parameters are set, and reads its outcome before it is freed. */
  static <T extends @Nullable Object> T run(Frame callee, Function<Frame, T> outcome) {
    Connection connection = callee.connection();
    Program.Policy policy = callee.program().policy();
    if (callee.depth() > policy.deepestCall()) {
      throw RoutineError.NESTING_TOO_DEEP.error(policy.deepestCall());
    }
    Frame running = connection.frame();
    Settings settings = connection.settings();
    Schema schema = connection.schema();
    Acting.Turn turn = connection.impersonation().enter(callee.module());
    connection.enter(callee);
    try {
      if (policy.scopesState()) {
        enterDatabaseOf(callee, schema);
      }
      if (callee.program().framing().work() == Program.Work.AUTONOMOUS) {
        Work.autonomously(callee);
      } else if (needsTransaction(policy, running) && !connection.blocks().isActive()) {
        connection.blocks().around(callee);
      } else if (callee.program().framing().work() == Program.Work.WHOLE) {
        connection.blocks().undoingIfFailed(callee);
      } else {
        Interpreter.run(callee);
      }
      return outcome.apply(callee);
    } finally {
      connection.impersonation().leave(turn);
      callee.release();
      connection.enter(running);
      if (policy.scopesState()) {
        connection.configure(settings);
        connection.use(schema);
      }
      if (callee.depth() == 1) {
        connection.endCall();
      }
    }
  }

  private static boolean needsTransaction(Program.Policy policy, Frame caller) {
    return policy.runsInTransaction()
        || (policy.beginsImplicitly()
            && !caller.program().policy().beginsImplicitly()
            && caller.executable() != Executable.EMPTY);
  }

  private static void enterDatabaseOf(Frame callee, Schema current) {
    Catalog catalog = callee.connection().catalog();
    if (callee.module() instanceof CatalogObject module
        && catalog.byId(module.parent()) instanceof Schema own
        && own.parent() != current.parent()
        && catalog.find(own.parent(), Namespace.SCHEMA, Schema.DEFAULT) instanceof Schema first) {
      callee.connection().use(first);
    }
  }
}
