package io.tarn.runtime;

import io.tarn.analysis.dml.Replicas;
import io.tarn.ir.error.SessionError;
import io.tarn.ir.error.StatementError;
import io.tarn.ir.error.UnitError;
import io.tarn.ir.result.Notice;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.session.Setting;
import io.tarn.ir.session.Settings;
import io.tarn.tables.Savepoint;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Transactions as PostgreSQL has them. Code always runs in one: the client's block, or else one
 * that is implied and ends with the request or call. An error fails the whole of it, and settings
 * are undone along with the data.
 */
public final class Blocks {
  private final Connection connection;
  private final Transactions transactions;
  private final List<Named> savepoints = new ArrayList<>();
  private final List<Ending> atEnd = new ArrayList<>();
  private State state = State.NONE;
  private Settings atStart = Settings.INITIAL;

  /** What the settings will be after a commit; null unless SET LOCAL has made them differ. */
  private @Nullable Settings lasting;

  private @Nullable OffsetDateTime start;
  private boolean isStartKnown;

  /** Whether it lies within another dialect's transaction, which then decides the outcome. */
  private boolean borrowed;

  /** Whether its work stands or falls with that of other statements of the client's. */
  private boolean shared;

  private boolean onlyCalls;

  /** Whether a statement has run that fixes the transaction's modes. */
  private boolean hasQueried;

  private enum State {
    NONE,
    IMPLIED,
    /**
     * Oracle's kind: a change opened it, an error undoes only its statement, and any code may end
     * it.
     */
    LASTING,
    OPEN,
    FAILED
  }

  /** A point to which the transaction can go back. */
  public record Mark(
      Savepoint data,
      Settings settings,
      @Nullable Settings lasting,
      long portals,
      int nameLocks,
      CommitWork.@Nullable Waiting calls,
      CommitWork.Timing timing) {}

  /** What must be done when a transaction ends. */
  @FunctionalInterface
  interface Ending {
    void ended(boolean committed);
  }

  private record Named(String name, Mark mark) {}

  Blocks(Connection connection, Transactions transactions) {
    this.connection = connection;
    this.transactions = transactions;
  }

  /** Whether a transaction is open that only COMMIT or ROLLBACK ends. */
  public boolean isExplicit() {
    return state == State.OPEN || state == State.LASTING || state == State.FAILED;
  }

  public boolean hasFailed() {
    return state == State.FAILED;
  }

  boolean isActive() {
    return state != State.NONE;
  }

  /** Whether the client's statement is the only one in its transaction, and so may end it. */
  public boolean standsAlone() {
    return state == State.IMPLIED && !shared && !borrowed;
  }

  /**
   * When the transaction began, or null outside one. Until that is first asked, it can still move
   * to after the commit of earlier transactions.
   */
  @Nullable OffsetDateTime start() {
    if (start != null && !isStartKnown) {
      isStartKnown = true;
      if (transactions.flushBeforeClock()) {
        start = connection.clock().moveOn(start);
      }
    }
    return start;
  }

  /**
   * Opens an implied transaction, unless one is open.
   *
   * @param joinsGroup whether it is short, so that earlier statements' commit may wait for it
   */
  void imply(boolean joinsGroup) {
    if (state != State.NONE) {
      return;
    }
    borrowed = transactions.depth() > 0;
    boolean wasPending = transactions.hasOpenGroup();
    if (!borrowed) {
      transactions.imply(joinsGroup);
    }
    state = State.IMPLIED;
    shared = false;
    atStart = connection.settings();
    start = connection.now();
    if (wasPending && !connection.tables().hasChanges()) {
      start = connection.clock().moveOn(start);
    }
  }

  /** Returns whether the running code opens a transaction with its first change, which has come. */
  boolean opensImplicitly() {
    if (state != State.NONE || !connection.frame().program().policy().beginsImplicitly()) {
      return false;
    }
    state = State.LASTING;
    atStart = connection.settings();
    return true;
  }

  /** Oracle's SET TRANSACTION. */
  void beginLasting(Map<Setting, Object> modes) {
    transactions.commitWaitingRows();
    if (connection.tables().hasChanges() && transactions.depth() > 0) {
      throw StatementError.TRANSACTION_BEGUN.error();
    }
    transactions.beforeWrite();
    modes.forEach((mode, value) -> apply(settings -> settings.with(mode, value), true));
  }

  /** Oracle's COMMIT and ROLLBACK, which leave the session's settings as they are. */
  void endAnywhere(boolean commits) {
    requireBetweenStatements();
    atStart = Objects.requireNonNullElse(lasting, connection.settings());
    if (commits || transactions.depth() > 0) {
      finish(commits);
    }
  }

  /** A name that is used again moves its savepoint. */
  void saveAnywhere(String name) {
    requireBetweenStatements();
    transactions.beforeWrite();
    savepoints.removeIf(each -> each.name().equals(name));
    savepoints.add(new Named(name, mark()));
  }

  /** Oracle's ROLLBACK TO, which undoes only changes of data. */
  void undoWorkTo(String name) {
    requireBetweenStatements();
    int index = indexOf(name);
    connection.tables().rollbackTo(savepoints.get(index).mark().data());
    savepoints.subList(index + 1, savepoints.size()).clear();
  }

  /**
   * Runs code that may end transactions. If it fails, what it has changed since the last end is
   * undone.
   */
  void undoingIfFailed(Frame callee) {
    Savepoint before = connection.tables().savepoint();
    long generation = transactions.generation();
    try {
      Interpreter.run(callee);
    } catch (RuntimeException | StackOverflowError e) {
      Savepoint point = transactions.generation() == generation ? before : Savepoint.START;
      connection.tables().rollbackTo(point);
      savepoints.removeIf(each -> each.mark().data().changes() > point.changes());
      throw e;
    }
  }

  private void requireBetweenStatements() {
    if (transactions.inStatement()) {
      boolean inTrigger =
          connection.runningModules().stream()
              .anyMatch(module -> connection.catalog().byId(module.id()) instanceof Trigger);
      throw (inTrigger ? UnitError.END_IN_TRIGGER : StatementError.TRANSACTION_IN_STATEMENT)
          .error();
    }
  }

  /** Notes that the implied transaction has more than one statement of the client's. */
  void share() {
    shared = true;
  }

  /** Notes that the client's statement may read or write. */
  void expectQuery() {
    hasQueried = state == State.IMPLIED || state == State.OPEN;
  }

  /** Notes whether the client's statement is a CALL and nothing more. */
  void expectCall(boolean isCall) {
    onlyCalls = isCall;
  }

  /** A procedure that commits statement by statement does so too when the client calls it alone. */
  void stepAside() {
    if (onlyCalls && standsAlone()) {
      endImplied();
    }
  }

  /** Runs a routine whose caller has no such transaction, in one of its own. */
  void around(Frame callee) {
    imply(callee.isInFunction());
    boolean finished = false;
    try {
      try {
        Interpreter.run(callee);
      } finally {
        // What Oracle's code leaves open after a COMMIT of its own ends with the call too.
        state = state == State.LASTING ? State.IMPLIED : state;
      }
      endImplied();
      finished = true;
    } finally {
      if (!finished) {
        fail();
      }
    }
  }

  /** Ends an implied transaction. Its changes are durable once their group is committed. */
  void endImplied() {
    if (state == State.IMPLIED) {
      connection.commitWork().beforeCommit();
      if (!borrowed) {
        transactions.leaveToGroup();
      }
      ended(true);
    }
  }

  /** Takes in an error that no handler caught. */
  void fail() {
    if (state == State.IMPLIED) {
      undo(!borrowed);
    } else if (state == State.OPEN) {
      state = State.FAILED;
      if (savepoints.isEmpty()) {
        // Nothing can save it now, so others need not wait for its locks.
        transactions.abandon();
        transactions.imply(false);
      }
    }
  }

  /** Rolls back whatever is open. */
  void abandon() {
    transactions.rollback();
    if (state != State.NONE) {
      ended(false);
    }
  }

  /** Another dialect's procedure may have ended the transaction. */
  void noticeOutsideEnd() {
    if (state != State.NONE && transactions.depth() == 0) {
      ended(true);
    }
  }

  void begin(Map<Setting, Object> modes) {
    requireClient();
    if (isExplicit() || borrowed) {
      connection.notice(Notice.warning("25001", "there is already a transaction in progress"));
    }
    imply(false);

    state = State.OPEN;
    modes.forEach((mode, value) -> change(settings -> settings.with(mode, value), true));
  }

  void end(Frame frame, boolean commits, boolean chains) {
    boolean inRoutine = frame.caller() != null || frame.module() != null;
    if (inRoutine) {
      requireEndable(frame, commits);
    } else if (!isExplicit() && !borrowed) {
      if (chains) {
        throw SessionError.NEEDS_BLOCK.error((commits ? "COMMIT" : "ROLLBACK") + " AND CHAIN");
      }
      connection.notice(Notice.warning("25P01", "there is no transaction in progress"));
    }
    Map<Setting, Object> modes = chains ? connection.settings().transactionModes() : Map.of();
    finish(commits && state != State.FAILED);
    if (inRoutine || chains) {
      imply(false);
      state = inRoutine ? State.IMPLIED : State.OPEN;
      if (inRoutine) {
        start = StatementClock.systemTime();
      }
      modes.forEach((mode, value) -> change(settings -> settings.with(mode, value), true));
    }
  }

  private void requireEndable(Frame frame, boolean commits) {
    if (!standsAlone() || frame.isInFunction() || transactions.inStatement()) {
      throw SessionError.TRANSACTION_CANNOT_END.error();
    }
    for (Frame at = frame; at != null; at = at.caller()) {
      if (at.program().policy().runsInTransaction() && at.isGuarded()) {
        throw SessionError.END_IN_SUBTRANSACTION.error(commits ? "commit" : "roll back");
      }
    }
  }

  private void finish(boolean commits) {
    boolean committed = false;
    try {
      if (commits) {
        connection.commitWork().beforeCommit();
        transactions.leaveToGroup();
        transactions.commitEnded();
        committed = true;
      }
    } finally {
      if (committed) {
        ended(true);
      } else {
        undo(true);
      }
    }
  }

  /** A rollback can fail, since it may commit earlier transactions. */
  private void undo(boolean ownsWork) {
    try {
      if (ownsWork) {
        transactions.abandon();
      }
    } finally {
      ended(false);
    }
  }

  private void ended(boolean committed) {
    state = State.NONE;
    borrowed = false;
    hasQueried = false;
    start = null;
    isStartKnown = false;
    savepoints.clear();
    connection.commitWork().ended();
    connection.configure(
        committed ? Objects.requireNonNullElse(lasting, connection.settings()) : atStart);
    lasting = null;
    while (!atEnd.isEmpty()) {
      atEnd.removeLast().ended(committed);
    }
  }

  /** Has something freed when the transaction ends, either way. */
  void atEnd(Ending release) {
    atEnd.add(release);
  }

  /** Changes the settings; if {@code local}, only until the transaction ends. */
  void change(UnaryOperator<Settings> change, boolean local) {
    if (state == State.IMPLIED || state == State.OPEN) {
      Settings now = connection.settings();
      Settings next = change.apply(now);
      if (hasQueried || !savepoints.isEmpty()) {
        requireSameModes(now, next);
      }
      keepMode(Setting.READ_ONLY, Setting.DEFAULT_READ_ONLY, now, next);
      keepMode(Setting.ISOLATION, Setting.DEFAULT_ISOLATION, now, next);
    }
    apply(change, local);
  }

  /** A new default is for the transactions that follow. */
  private void keepMode(Setting mode, Setting fallback, Settings now, Settings next) {
    if (now.get(mode).equals("") && !now.get(fallback).equals(next.get(fallback))) {
      apply(settings -> settings.with(mode, now.get(fallback)), true);
    }
  }

  /** A transaction that is under way can still become read-only. */
  private static void requireSameModes(Settings now, Settings next) {
    if (now.isReadOnly() && next.get(Setting.READ_ONLY).equals("off")) {
      throw SessionError.MODE_SET_TOO_LATE.error("transaction read-write mode");
    } else if (!next.get(Setting.ISOLATION).equals("")
        && !next.isolation().equals(now.isolation())) {
      throw SessionError.MODE_SET_TOO_LATE.error("the transaction's isolation level");
    }
  }

  private void apply(UnaryOperator<Settings> change, boolean local) {
    if (local && state == State.NONE) {
      return;
    }
    Settings changed = Replicas.permitted(connection, change.apply(connection.settings()));
    if (lasting == null) {
      lasting = local ? connection.settings() : null;
    } else if (!local) {
      lasting = change.apply(lasting);
    }
    connection.configure(changed);
  }

  public Mark mark() {
    return new Mark(
        connection.tables().savepoint(),
        connection.settings(),
        lasting,
        connection.portals().count(),
        connection.nameLocks().takenInTransaction(),
        connection.commitWork().waiting(),
        connection.commitWork().timing());
  }

  public void undoTo(Mark mark) {
    connection.portals().closeAfter(mark.portals());
    connection.commitWork().returnTo(mark.calls(), mark.timing());
    connection.tables().rollbackTo(mark.data());
    connection.nameLocks().unlockTakenAfter(mark.nameLocks());
    connection.configure(mark.settings());
    lasting = mark.lasting();
  }

  void save(String name) {
    requireBlock("SAVEPOINT");
    savepoints.add(new Named(name, mark()));
  }

  void leave(String name, boolean undoes) {
    requireBlock(undoes ? "ROLLBACK TO SAVEPOINT" : "RELEASE SAVEPOINT");
    int index = indexOf(name);
    if (undoes) {
      undoTo(savepoints.get(index).mark());
      state = State.OPEN;
    }
    savepoints.subList(undoes ? index + 1 : index, savepoints.size()).clear();
  }

  private int indexOf(String savepoint) {
    int index = savepoints.stream().map(Named::name).toList().lastIndexOf(savepoint);
    if (index < 0) {
      throw SessionError.NO_SUCH_SAVEPOINT.error(savepoint);
    }
    return index;
  }

  private void requireBlock(String command) {
    requireClient();
    if (!isExplicit()) {
      throw SessionError.NEEDS_BLOCK.error(command);
    }
  }

  private void requireClient() {
    if (connection.frame().caller() != null) {
      throw SessionError.TRANSACTION_CONTROL_IN_ROUTINE.error();
    }
  }
}
