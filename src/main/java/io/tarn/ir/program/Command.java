package io.tarn.ir.program;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.Setting;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A bound statement. */
public sealed interface Command
    permits Command.Query,
        Command.Describe,
        Command.Assign,
        Command.QueryInto,
        Command.Print,
        Command.Evaluate,
        Command.Call,
        Command.Late,
        Command.Steps,
        Command.Define,
        Command.DeclareTable,
        Write,
        JointWrites,
        Command.Restore,
        Command.Truncate,
        Command.Transact,
        Command.Configure,
        Command.Use,
        Command.Pause,
        DefinitionCommand,
        Delivery,
        Command.Mark,
        Command.Undo,
        NamedLock,
        Explanation,
        SessionCommand,
        ShapedCall,
        LakeCommand,
        TrackedQuery,
        CursorCommand {
  Command NOTHING = new Steps(List.of());

  /** Sends a result set to the client. */
  record Query(Plan plan) implements Command {}

  /** Sends the columns of a query that is not run, with no rows. */
  record Describe(Plan plan) implements Command {}

  /**
   * Sets a variable. The value has the variable's type, or gives a dynamic one its own.
   *
   * @param counts whether it counts as having read one row, as T-SQL's SET does
   */
  record Assign(int slot, Expr value, boolean counts) implements Command {}

  /**
   * Runs assignments, whose values may read the plan's columns, for each row.
   *
   * @param oneRow whether no row raises NO_DATA, and a second TOO_MANY_ROWS
   */
  record QueryInto(Plan plan, List<Assign> assignments, boolean oneRow) implements Command {}

  record Print(Expr text) implements Command {}

  /** Evaluates an expression for its effect, such as raising an error. */
  record Evaluate(Expr expression) implements Command {}

  /**
   * Runs a routine or dynamic SQL in a frame of its own.
   *
   * @param status receives the return value
   * @param into receive the first row of the first result set, which then does not go to the client
   * @param answers whether the values of the output parameters go to the client, as a row
   */
  record Call(
      Callee callee,
      List<Argument> arguments,
      @Nullable Target status,
      List<Target> into,
      boolean answers)
      implements Command {
    public Call(
        Callee callee, List<Argument> arguments, @Nullable Target status, List<Target> into) {
      this(callee, arguments, status, into, false);
    }
  }

  /** What a {@link Call} runs. */
  sealed interface Callee {}

  record Stored(Routine routine) implements Callee {}

  /** Dynamic SQL, with the text that declares its parameters. NULL text does nothing. */
  record Text(Dialect dialect, Expr text, Expr parameters) implements Callee {}

  record Compiled(Deferred<Program> program) implements Callee {}

  /**
   * Dynamic SQL whose meaning depends on how it is called, such as on the types of its values.
   *
   * @param home the current schema while it runs; null for the caller's
   */
  record Dynamic(Dialect dialect, Expr text, Usage usage, @Nullable Schema home)
      implements Callee {}

  /** Equal usages of one text share a program. */
  interface Usage {
    Deferred<Program> program(Source text);

    /** Whether the text means here what it would as a batch. */
    boolean isPlain(String text);
  }

  /**
   * An argument of a call, which is matched with its parameter when the call runs.
   *
   * @param value null for DEFAULT; a table or cursor is passed as a variable of the type DYNAMIC
   * @param variable where the value of an output parameter goes
   * @param wantsOutput whether the caller wrote OUTPUT, so that the parameter must be one
   */
  record Argument(
      @Nullable String name,
      @Nullable Expr value,
      @Nullable Target variable,
      boolean wantsOutput) {}

  /** A statement that can be bound only once the values of some expressions are known. */
  record Late(List<Expr> inputs, Function<List<Expr.Constant>, Deferred<Command>> binder)
      implements Command {}

  /** Steps that succeed or fail together. Each is bound after the one before it has run. */
  record Steps(List<Deferred<Command>> steps) implements Command {}

  /** Drops catalog objects, then creates or replaces others. */
  record Define(List<CatalogObject> dropped, List<CatalogObject> put) implements Command {
    public static Define put(CatalogObject object) {
      return new Define(List.of(), List.of(object));
    }
  }

  /** Creates the table of a table variable. */
  record DeclareTable(int slot, Table table) implements Command {}

  /** Brings back the rows of a past state, which is given as for a {@link Plan.Scan}. */
  record Restore(Table table, Expr asOf) implements Command {}

  record Truncate(Table table) implements Command {}

  /**
   * Controls the transaction.
   *
   * @param name of the transaction or savepoint, as text; NULL for none
   * @param needsBegin whether COMMIT and ROLLBACK fail outside a transaction
   */
  record Transact(Action action, Expr name, boolean needsBegin) implements Command {
    /** What it does. */
    public enum Action {
      BEGIN,
      COMMIT,
      ROLLBACK,
      SAVE
    }
  }

  /** Keeps in a variable the point that the transaction has reached. */
  record Mark(int slot) implements Command {}

  /** Undoes what the transaction has done since a {@link Mark}. */
  record Undo(int slot) implements Command {}

  record Configure(Map<Setting, Object> settings) implements Command {}

  /** Changes the current database and schema. */
  record Use(Schema schema) implements Command {}

  /** Waits for a number of milliseconds. */
  record Pause(Expr milliseconds) implements Command {}
}
