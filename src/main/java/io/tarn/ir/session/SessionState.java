package io.tarn.ir.session;

import io.tarn.ir.access.Rights;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.program.Environment;
import io.tarn.ir.result.Notice;
import io.tarn.ir.schedule.ScheduleLog;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A connection, as the running statement sees it. The runtime implements this. */
public interface SessionState {
  Catalog catalog();

  Database database();

  /** The schema in which a name with one part is looked for. */
  Schema schema();

  /** The innermost temporary table of this name, {@code #} included. */
  @Nullable Table temporaryTable(String name);

  /** The temporary tables of the connection and of the routines that are running. */
  List<Table> temporaryTables();

  /** Counts a table's rows. */
  long rowsIn(Table table);

  /** Where the running statement is, for code that must bind a stored definition. */
  Environment environment();

  Settings settings();

  /** Those to which RESET goes back. */
  Settings loginSettings();

  /** Changes the settings; if {@code local}, only until the transaction ends. */
  void change(UnaryOperator<Settings> change, boolean local);

  /** The statements that the client has prepared, by name. */
  Map<String, PreparedText> prepared();

  /** Sends a notice to the client, unless its level is too low. */
  void notice(Notice notice);

  /** Waits, unless the statement is cancelled. */
  void pause(long milliseconds);

  /** When the running transaction began; outside one, when the statement did. */
  OffsetDateTime transactionStart();

  TableFacts facts();

  /** A variable of a package, or with none of the client's script. */
  @Nullable SharedVariable sharedVariable(@Nullable RoutinePackage owner, String name);

  /**
   * The slot by which any frame knows one of a package's. If that has had another type until now,
   * the package starts afresh.
   */
  int sharedSlot(RoutinePackage owner, int slot, Type type);

  /**
   * Notes that the connection itself has stored a unit, and so knows that any state of an older one
   * is gone.
   */
  void renewPackage(CatalogObject unit);

  /** Whether a statement of a caller is in the middle of changing a table. */
  boolean isMutating(Table table);

  /** Has something done once, when the call that the client has made ends, even by an error. */
  void afterCall(Runnable work);

  ImplicitCursor implicitCursor();

  /** As {@link #rowCount}, but procedural statements leave it alone. */
  long sqlRowCount();

  /** The latest messages of the routines of all connections, oldest first. */
  List<OutputLine> output();

  /** The latest set-based statements of all connections, oldest first. */
  List<LoggedQuery> queries();

  int connectionId();

  /** All the connections of the home, this one included. */
  Sessions sessions();

  /** The name of the login that connected, whoever it acts as now. */
  String login();

  /** What the running statement's user may do. */
  default Rights rights() {
    return impersonation().rights();
  }

  Impersonation impersonation();

  /** When the running statement began, in the server's zone. */
  OffsetDateTime now();

  /** The rows that the last statement read or changed. */
  long rowCount();

  /** The error of the last statement, if it failed. */
  @Nullable SqlException lastError();

  /** The error that the innermost running handler caught. */
  @Nullable SqlException caughtError();

  /**
   * Of the last FETCH of any cursor: 0 for a row, -1 for none, and -2 for one that has been
   * deleted.
   */
  long fetchStatus();

  /** The rows of the cursor that was opened last: -1 if it cannot tell, and 0 if it is closed. */
  long cursorRows();

  NameLocks nameLocks();

  /** The connection's cursor of this name, or else the running routine's. */
  @Nullable CursorState cursor(String name, boolean global);

  /**
   * 0 if the last SQL statement succeeded, 100 if it found no row to fetch, and -1 if it failed.
   */
  int sqlCode();

  /** How many BEGINs are open. */
  int transactionDepth();

  /**
   * Makes durable what has finished outside the open transaction, so that others see it and its
   * output need not wait.
   */
  void commitFinished();

  /** Whether the open transaction can only be rolled back. */
  boolean transactionDoomed();

  /** The statements and routines that are running, innermost first, one on each line. */
  String callStack();

  /** How many routines and dynamic batches are running. */
  int callDepth();

  /** The innermost stored routine or trigger that is running. */
  @Nullable CatalogObject runningRoutine();

  List<OpenCursor> openCursors();

  /** The stored routines and triggers that are running, innermost first. */
  List<CatalogObject> runningModules();

  /** The triggers that are running, innermost first. */
  default List<Trigger> runningTriggers() {
    return runningModules().stream()
        .filter(Trigger.class::isInstance)
        .map(Trigger.class::cast)
        .toList();
  }

  /** The last identity value made by this connection, or by the running routine or batch alone. */
  @Nullable BigDecimal lastIdentity(boolean thisScopeOnly);

  /** The last value that a sequence, or a table's identity column, gave to any connection. */
  @Nullable BigDecimal currentValue(CatalogObject counter);

  /** The same, or if it has given none since it was started, the value that it will give first. */
  long standingValue(CatalogObject counter);

  SequenceValues sequences();

  RejectLog rejectLog();

  ScheduleLog scheduleLog();

  /** Values that programs keep for the length of the connection; functions may change them. */
  Map<String, Object> context();
}
