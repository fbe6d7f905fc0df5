package io.tarn.runtime;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.program.Program;
import io.tarn.ir.session.FastPaths;
import org.jspecify.annotations.Nullable;

/**
 * A function's compiled form, which needs no frame. It does only what has no effect, and gives up
 * at anything else, errors included; the interpreter then runs the call from its start.
 */
final class Shortcut {
  private static final int CALLS_BEFORE_BYTECODE = 200;
  private static final int MOST_ATTEMPTS = 3;

  /** Giving up costs about as much as this many calls save. */
  private static final int COST_OF_FAILURE = 8;

  private static final int MOST_CREDIT = 400;

  private final int deepestCall;
  private volatile @Nullable Binding<TraceCode.Function> compiled;
  private int calls;
  private int attempts;
  private int credit;

  Shortcut(int deepestCall) {
    this.deepestCall = deepestCall;
  }

  /** Whether it is compiled, or will be soon. */
  boolean isWanted() {
    return compiled != null || attempts == 0;
  }

  /** Counts a call that the interpreter has finished in this frame. */
  void warm(Frame callee) {
    if (compiled != null
        || attempts == MOST_ATTEMPTS
        || ++calls
            < callee.connection().compilation().runsBefore(CALLS_BEFORE_BYTECODE, attempts)) {
      return;
    }
    Program program = callee.program();
    Trace trace = new Trace(callee, 0, true);
    attempts++;
    if (trace.written().contains(program.result())) {
      compiled = trace.binding(TraceCode.function(trace, program));
      credit = MOST_CREDIT;
    }
  }

  /** Returns the result in an array of one, or null if the interpreter must make the call. */
  @Nullable Object @Nullable [] attempt(Frame caller, @Nullable Object[] arguments) {
    if (compiled == null || caller.connection().compilation() == FastPaths.OFF) {
      return null;
    }
    @Nullable Object[] result =
        compiled.fits(caller) ? attemptOnAnyThread(caller, arguments) : null;
    credit = result == null ? credit - COST_OF_FAILURE : Math.min(credit + 1, MOST_CREDIT);
    compiled = credit < 0 ? null : compiled;
    return result;
  }

  /** The same for an engine's threads, which may all call it at once: it changes nothing. */
  @Nullable Object @Nullable [] attemptOnAnyThread(Frame caller, @Nullable Object[] arguments) {
    if (compiled == null || caller.connection().compilation() == FastPaths.OFF) {
      return null;
    }
    try {
      return new @Nullable Object[] {call(caller, caller.depth() + 1, arguments)};
    } catch (SqlException | GivingUp _) {
      return null;
    }
  }

  /** Called by generated code too. */
  @Nullable Object call(Frame caller, int depth, @Nullable Object[] arguments) {
    Binding<TraceCode.Function> function = compiled;
    if (function == null
        || depth > deepestCall
        || caller.connection().isCancelled()
        || !function.isCurrent(caller.connection())) {
      throw new GivingUp();
    }
    return function.ready().call(caller, depth, arguments);
  }
}
