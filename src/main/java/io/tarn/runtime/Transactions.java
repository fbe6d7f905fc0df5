package io.tarn.runtime;

import com.google.common.collect.Maps;
import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.ChangeError;
import io.tarn.ir.error.ClauseError;
import io.tarn.ir.error.Condition;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.error.SessionError;
import io.tarn.ir.error.TableError;
import io.tarn.ir.error.UnitError;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.FastPaths;
import io.tarn.ir.session.Setting;
import io.tarn.ir.session.Settings;
import io.tarn.tables.Savepoint;
import io.tarn.tables.StatementScope;
import io.tarn.tables.Transaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a connection's changes commit. Outside BEGIN, the statements of one request join a
 * {@link CommitGroup}, as the short transactions of a loop do: nothing is acknowledged that is not
 * durable, and a crash leaves a prefix of the statements.
 */
public final class Transactions {
  private final Transaction tables;
  private final Supplier<Settings> settings;
  private final Listener listener;
  private final CommitGroup group;
  private final CommitPace pace = new CommitPace();
  private final List<Saved> savepoints = new ArrayList<>();
  private final Map<Long, Long> watched = new HashMap<>();

  /** For each watched table, the number of the last write that assigned each column. */
  private final Map<Long, Map<Integer, Long>> assigned = new HashMap<>();

  private final Deque<Table> beingChanged = new ArrayDeque<>();
  private final Deque<Mutation> mutations = new ArrayDeque<>();
  private final TriggerReads triggerReads = new TriggerReads();
  private int depth;
  private @Nullable String name;
  private boolean doomed;
  private boolean isAutonomous;
  private boolean lastWasUndone;
  private int openStatements;
  private int depthAtInsert;

  /** How many statements were open when the innermost running trigger began. */
  private int statementsAroundTrigger;

  private int functionsInQueries;
  private long generation;
  private Savepoint statementStart = Savepoint.START;

  /** Where an implied transaction began, if a group's uncommitted work lies before it. */
  private @Nullable Savepoint impliedStart;

  private record Saved(String name, Savepoint point) {}

  private record Mutation(long table, int callDepth) {}

  /** What the connection's own rules add to a change. */
  interface Listener {
    /** Returns whether the change, which comes outside any transaction, opens one. */
    boolean opensTransaction();

    void changing(Table table);

    /** Does work that a cancel must not stop. */
    void uninterrupted(Runnable work);
  }

  Transactions(Transaction tables, Supplier<Settings> settings, Listener listener) {
    this.listener = listener;
    this.tables = tables;
    this.settings = settings;
    this.group = new CommitGroup(tables, listener::uninterrupted);
  }

  int depth() {
    return depth;
  }

  /** Whether the latest transaction to end was rolled back. */
  boolean lastWasUndone() {
    return lastWasUndone;
  }

  /** Changes whenever a transaction ends. */
  long generation() {
    return generation;
  }

  /** The rows that a connection keeps between transactions are in its main one. */
  private void requireVisible(Table table) {
    if (isAutonomous
        && table.kind() == Table.Kind.TEMPORARY
        && table.facet(Facet.Transient.class) == null) {
      throw GeneralError.UNSUPPORTED.error(
          "a temporary table that preserves its rows, in an autonomous transaction");
    }
  }

  boolean isDoomed() {
    return doomed;
  }

  /** Runs a statement whose changes are undone if it fails. */
  public void atomically(Runnable statement) {
    Savepoint start = tables.savepoint();
    long startedIn = generation;
    if (openStatements++ == 0) {
      statementStart = start;
    }
    boolean finished = false;
    try {
      statement.run();
      finished = true;
    } finally {
      openStatements--;
      if (!finished) {
        // If the work before it was committed or rolled back meanwhile, it began at the start of
        // what is left.
        tables.rollbackTo(generation == startedIn ? start : statementStart);
      }
    }
  }

  /**
   * Lets a write call functions, which must leave its table's definition and row ids as they are.
   */
  public <T> T whileChanging(Table table, Supplier<T> write) {
    beingChanged.push(table);
    try (StatementScope _ = tables.keepRowIds()) {
      return write.get();
    } finally {
      beingChanged.pop();
    }
  }

  /** Runs a part of a write, during which the PL/SQL that it calls may not use its table. */
  public <T> T whileMutating(Table table, int callDepth, Supplier<T> write) {
    mutations.push(new Mutation(table.id(), callDepth));
    try {
      return write.get();
    } finally {
      mutations.pop();
    }
  }

  public TriggerReads triggerReads() {
    return triggerReads;
  }

  boolean isMutating(Table table, int callDepth) {
    for (Mutation mutation : mutations) {
      if (mutation.table() == table.id() && mutation.callDepth() < callDepth) {
        return true;
      }
    }
    return false;
  }

  /** Runs code that must end whatever transaction it begins. */
  void toItsEnd(Runnable code) {
    isAutonomous = true;
    try {
      code.run();
      flush();
      if (tables.hasChanges()) {
        throw UnitError.AUTONOMOUS_LEFT_OPEN.error();
      }
    } finally {
      tables.rollback();
    }
  }

  /** Locks a table in order to redefine it, or to replace all its rows. */
  public void lockWhole(Table table) {
    requireUnused(table);
    if (table.kind() == Table.Kind.STORED) {
      commitWaitingRows();
    }
    lock(table, false);
  }

  void requireUnused(Table table) {
    if (beingChanged.stream().anyMatch(changed -> changed.id() == table.id())) {
      throw BlockError.TABLE_IN_USE.error(table.name());
    }
  }

  /** Counts this connection's writes to a table, from the first time that it is asked. */
  long writesTo(Table table) {
    return watched.computeIfAbsent(table.id(), _ -> 0L);
  }

  /** Notes the places of the columns that a table's latest write assigns. */
  public void assigning(Table table, Set<Integer> places) {
    if (!watched.isEmpty() && watched.get(table.id()) instanceof Long write) {
      Map<Integer, Long> last = assigned.computeIfAbsent(table.id(), _ -> new HashMap<>());
      places.forEach(place -> last.put(place, write));
    }
  }

  Set<Integer> assignedSince(Table table, long writes) {
    return Maps.filterValues(assigned.getOrDefault(table.id(), Map.of()), write -> write > writes)
        .keySet();
  }

  /** Checks that a table may be changed now, and locks it. */
  public void lock(Table table, boolean appendOnly) {
    if (!watched.isEmpty()) {
      watched.computeIfPresent(table.id(), (_, writes) -> writes + 1);
    }
    if (table.kind() == Table.Kind.VARIABLE) {
      return;
    }
    if (table.kind() == Table.Kind.STORED) {
      requireWritable();
    }
    requireVisible(table);
    acquire(table, appendOnly);
    listener.changing(table);
  }

  void requireWritable() {
    if (settings.get().isReadOnly()) {
      throw SessionError.READ_ONLY_TRANSACTION.error();
    }
  }

  /** Takes the lock of a write that may not wait for it. */
  public void requireUnlocked(Table table, boolean appendOnly) {
    if (table.kind() == Table.Kind.STORED) {
      acquire(table, appendOnly, 0);
    }
  }

  private void acquire(Table table, boolean appendOnly) {
    acquire(table, appendOnly, settings.get().number(Setting.LOCK_TIMEOUT));
  }

  private void acquire(Table table, boolean appendOnly, long timeout) {
    beforeWrite();
    if (!tables.tryLockForWrite(table, appendOnly)) {
      flushBeforeStatement();
      tables.lockForWrite(table, appendOnly, timeout);
    }
  }

  /** Also keeps the rows of the tables that it refers to from being removed. */
  public void lock(Table table, boolean appendOnly, List<Table> parents) {
    lock(table, appendOnly);
    if (parents.isEmpty()
        || parents.stream().allMatch(parent -> tables.lockForReference(parent, 0))) {
      return;
    }
    flushBeforeStatement();
    long timeout = settings.get().number(Setting.LOCK_TIMEOUT);
    tables.lockForWrite(table, appendOnly, timeout);
    if (!parents.stream().allMatch(parent -> tables.lockForReference(parent, timeout))) {
      throw TableError.LOCK_TIMEOUT.error();
    }
  }

  /** Runs a trigger, which is always in a transaction, and returns false if it ended that. */
  public boolean inTrigger(Runnable trigger) {
    return inTransaction(trigger, ChangeError.TRIGGER_FAILED);
  }

  /** Runs the call of INSERT … EXEC, which is in a transaction that it may not end. */
  public void inInsert(Runnable call) {
    int outer = depthAtInsert;
    depthAtInsert = Math.max(depth, 1);
    try {
      inTransaction(call, RoutineError.TRANSACTION_DOOMED);
    } finally {
      depthAtInsert = outer;
    }
  }

  private boolean inTransaction(Runnable code, Condition ifDoomed) {
    boolean implied = depth == 0;
    depth = Math.max(depth, 1);
    int outer = statementsAroundTrigger;
    statementsAroundTrigger = openStatements;
    try {
      code.run();
      if (doomed) {
        throw ifDoomed.error();
      }
      return depth > 0;
    } finally {
      statementsAroundTrigger = outer;
      if (implied && depth > 0 && --depth == 0) {
        doomed = false;
        savepoints.clear();
      } else if (implied && depth > 0 && group.hasStatements()) {
        // The code has left a transaction open, and the group is no part of it.
        impliedStart = statementStart;
      }
    }
  }

  /** Runs a function for a query, which decides neither how often nor in what order. */
  <T extends @Nullable Object> T withoutWrites(Supplier<T> function) {
    functionsInQueries++;
    try {
      return function.get();
    } finally {
      functionsInQueries--;
    }
  }

  /** Checks that anything may be changed now. */
  public void beforeWrite() {
    if (functionsInQueries > 0) {
      throw GeneralError.UNSUPPORTED.error("a function that changes data, called in a query");
    }
    if (doomed) {
      throw RoutineError.TRANSACTION_DOOMED.error();
    }
    beginImplicitly(true);
  }

  public void beforeRead(Table table, boolean locks) {
    requireVisible(table);
    if (table.kind() != Table.Kind.VARIABLE) {
      beginImplicitly(locks);
    }
    if (table.kind() == Table.Kind.STORED
        && depth > 0
        && !doomed
        && (locks || settings.get().locksReads())) {
      acquire(table, false);
    }
  }

  /** Takes the lock of a read that has NOWAIT. */
  void lockAtOnce(Table table) {
    beginImplicitly(true);
    if (table.kind() == Table.Kind.STORED
        && depth > 0
        && !doomed
        && !tables.tryLockForWrite(table, false)) {
      throw ClauseError.ROW_LOCK_NOT_AVAILABLE.error(table.name());
    }
  }

  private void beginImplicitly(boolean changes) {
    if (depth == 0
        && ((changes && listener.opensTransaction())
            || settings.get().isOn(Setting.IMPLICIT_TRANSACTIONS))) {
      if (!isBeforeChanges() || !tables.hasWaitingRows() || !leaveWaiting()) {
        flushBeforeStatement();
      }
      depth = 1;
    }
  }

  /** Opens a transaction that no statement has asked for. */
  void imply(boolean joinsGroup) {
    if (!joinsGroup) {
      commitEnded();
    }
    impliedStart = joinsGroup || openStatements > 0 ? tables.savepoint() : null;
    depth = 1;
  }

  /** Ends the transaction, and leaves its changes to be committed as a group's are. */
  void leaveToGroup() {
    depth = 0;
    impliedStart = null;
    savepoints.clear();
  }

  /** Undoes the transaction, but not the work of a group that it joined. */
  void abandon() {
    Savepoint start = impliedStart;
    doomed = false;
    leaveToGroup();
    if (start == null) {
      undoAll();
    } else {
      tables.rollbackTo(start);
    }
  }

  /** Whether a statement that changes rows, or a query that calls a function, is half done. */
  boolean inStatement() {
    return openStatements > 0 || functionsInQueries > 0;
  }

  void begin(@Nullable String newName) {
    beginImplicitly(false);
    if (depth == 0) {
      commitEnded();
      name = newName;
    }
    depth++;
  }

  void commit(boolean needsBegin) {
    if (depth == 0 && needsBegin) {
      throw RoutineError.COMMIT_WITHOUT_BEGIN.error();
    }
    if (depth <= depthAtInsert && needsBegin) {
      throw ChangeError.COMMIT_IN_INSERT_EXEC.error();
    }
    if (doomed) {
      throw RoutineError.TRANSACTION_DOOMED.error();
    }
    depth = Math.max(0, depth - 1);
    lastWasUndone = false;
    if (depth == 0 && openStatements == statementsAroundTrigger) {
      savepoints.clear();
      commitOrLeaveWaiting(this::commitAsAsked);
    }
  }

  /** A handler may take the failure of a commit that holds no earlier transaction's work. */
  private void commitAsAsked() {
    if (tables.hasWaitingRows()) {
      commitGroup();
    } else {
      settle(tables::commit);
      group.release();
    }
  }

  /** Commits the group, between two transactions. */
  void commitEnded() {
    commitOrLeaveWaiting(this::flush);
  }

  private void commitOrLeaveWaiting(Runnable commit) {
    if (!tables.hasChanges()) {
      commit.run();
      return;
    }
    FastPaths paths = (FastPaths) settings.get().get(Setting.FAST_PATHS);
    if (!pace.isQuick(paths) || openStatements > 0 || !leaveWaiting()) {
      commit.run();
    }
    pace.startTurn();
  }

  private boolean leaveWaiting() {
    if (isAutonomous || !group.leaveWaiting()) {
      return false;
    }
    settle(() -> {});
    return true;
  }

  /** Rolls back, but keeps the rows that are waiting. */
  private void undoAll() {
    if (!tables.hasWaitingRows()) {
      settle(tables::rollback);
      return;
    }
    settle(() -> tables.rollbackTo(Savepoint.START));
    if (openStatements > 0 || !leaveWaiting()) {
      commitGroup();
    }
  }

  /** The next request's first commits are its own. */
  void endRequest() {
    pace.reset();
    flush();
    group.release();
  }

  void rollback(@Nullable String target, boolean needsBegin) {
    if (depth == 0) {
      if (needsBegin) {
        throw RoutineError.ROLLBACK_WITHOUT_BEGIN.error();
      }
      return;
    }
    int index =
        savepoints.stream().map(Saved::name).toList().lastIndexOf(target == null ? "" : target);
    if (index < 0 && target != null && !target.equals(name)) {
      throw RoutineError.UNKNOWN_SAVEPOINT.error(target);
    }
    if (index < 0 && depthAtInsert > 0) {
      throw ChangeError.ROLLBACK_IN_INSERT_EXEC.error();
    } else if (index < 0) {
      rollback();
    } else if (doomed) {
      throw RoutineError.DOOMED_SAVEPOINT.error();
    } else {
      tables.rollbackTo(savepoints.get(index).point());
      savepoints.subList(index, savepoints.size()).clear();
    }
  }

  /** Undoes the open transaction. With none open, the statements that have finished stay. */
  public void rollback() {
    boolean wasOpen = depth > 0;
    lastWasUndone |= wasOpen;
    depth = 0;
    doomed = false;
    name = null;
    savepoints.clear();
    if (wasOpen && openStatements == 0 && impliedStart != null) {
      // The group that it joined stays, and its own locks go with the group's.
      abandon();
      commitGroup();
    } else if (wasOpen && openStatements > 0 && group.hasStatements()) {
      // A trigger's transaction lies within one statement of a group, or began in an earlier one.
      tables.rollbackTo(
          impliedStart != null && impliedStart.changes() < statementStart.changes()
              ? impliedStart
              : statementStart);
      impliedStart = null;
    } else if (wasOpen) {
      undoAll();
    }
  }

  void save(@Nullable String savepoint) {
    if (depth == 0) {
      throw RoutineError.SAVE_WITHOUT_BEGIN.error();
    }
    beforeWrite();
    savepoints.add(new Saved(Objects.toString(savepoint), tables.savepoint()));
  }

  /** Leaves the open transaction, if there is one, fit only to be rolled back. */
  void doom() {
    doomed = depth > 0;
  }

  /** Commits the group if it is old, or if another connection waits for it. */
  void afterStatement(Position position) {
    if (group.areRowsDueAfter(position) || (group.hasOutlastedItsRows() && !hasOpenGroup())) {
      flush();
    }
    if (depth == 0 && openStatements > 0 && openStatements == statementsAroundTrigger) {
      // A trigger has ended its transaction, so each further statement of it stands by itself.
      commitGroup();
    }
    if (depth == 0 && openStatements == 0 && tables.hasChanges() && group.isDueWith(position)) {
      flush();
    }
  }

  /** Whether output must wait for a commit. */
  boolean holdsOutput() {
    return group.holdsOutput() || hasOpenGroup();
  }

  /** Whether statements or transactions that have finished are yet to be committed. */
  boolean hasOpenGroup() {
    return depth == 0 ? tables.hasChanges() : tables.hasWaitingRows();
  }

  void emit(Runnable output) {
    if (holdsOutput()) {
      group.hold(output);
    } else {
      output.run();
    }
  }

  /** Lets out the output that waits for a commit, before a statement has changed anything. */
  void sendHeld() {
    flushBeforeStatement();
  }

  /** Commits the group now, unless a statement is half done. */
  public void flush() {
    if (openStatements == 0) {
      commitGroup();
    } else {
      commitWaitingRows();
    }
  }

  /** The same, from a function, before it waits or lets another transaction go on. */
  void flushFromFunction() {
    if (inStatement()) {
      commitWaitingRows();
    } else {
      commitGroup();
    }
  }

  /**
   * A script may note the time in order to travel back to it, so what it has done should be
   * committed by then. A loop that reads the clock in every turn soon goes back to committing in
   * groups. It returns whether anything was committed.
   */
  boolean flushBeforeClock() {
    boolean commits =
        functionsInQueries == 0
            && (openStatements == 0 ? hasOpenGroup() : tables.hasWaitingRows())
            && group.mayCommitEarly();
    if (commits) {
      flush();
    }
    return commits;
  }

  /**
   * The same for a query of what only a commit brings about. A routine may hold locks that it must
   * keep.
   */
  public void flushBeforeReading(Frame frame) {
    if (!inStatement() && (depth == 0 || frame.caller() == null) && group.mayCommitEarly()) {
      flushBeforeStatement();
    }
    commitWaitingRows();
  }

  /** Commits the group from within a statement that has changed nothing yet. */
  private void flushBeforeStatement() {
    if (depth == 1 && beingChanged.isEmpty() && tables.savepoint().equals(impliedStart)) {
      depth = 0;
      commitGroup();
      depth = 1;
    }
    if (isBeforeChanges()) {
      commitGroup();
    } else {
      commitWaitingRows();
    }
  }

  private boolean isBeforeChanges() {
    return openStatements == 0 || tables.savepoint().equals(statementStart);
  }

  private void commitGroup() {
    if (depth == 0 && tables.hasChanges()) {
      settle(group::commit);
    }
    commitWaitingRows();
    if (impliedStart == null && (openStatements == 0 || !group.hasStatements())) {
      group.release();
    }
  }

  /** Commits the transactions that have ended, whatever has been done since. */
  void commitWaitingRows() {
    if (tables.hasWaitingRows()) {
      try {
        group.commitWaitingRows();
      } catch (RuntimeException | Error e) {
        doomed = false;
        settle(this::leaveToGroup);
        throw e;
      }
    }
  }

  private void settle(Runnable end) {
    impliedStart = null;
    generation++;
    try {
      end.run();
    } finally {
      group.forgetStatements();
      statementStart = tables.savepoint();
    }
  }
}
