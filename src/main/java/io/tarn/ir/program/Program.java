package io.tarn.ir.program;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A batch, a routine or a piece of dynamic SQL. Control flow is jumps in a flat list, since T-SQL's
 * GOTO can enter any block. Statements are bound when they first run.
 *
 * @param slots the declared type of each variable; DYNAMIC also for tables, cursors and errors
 * @param handlers innermost first
 * @param result where RETURN puts its value
 */
public record Program(
    Dialect dialect,
    Policy policy,
    List<Instruction> code,
    List<Type> slots,
    List<Parameter> parameters,
    List<Handler> handlers,
    int result,
    Whereabouts whereabouts,
    Framing framing) {
  private static final int SLOT_BITS = 20;

  /**
   * How a program's frame stands to those of its callers.
   *
   * @param nesting how many programs lie around its code, whose variables it sees
   */
  public record Framing(int nesting, Work work) {
    public static final Framing PLAIN = new Framing(0, Work.SHARED);
  }

  /** What becomes of a program's changes. */
  public enum Work {
    /** They are its caller's. */
    SHARED,
    /** Those that it has not committed are undone if it fails. */
    WHOLE,
    /** They are a transaction of their own, which it must end. */
    AUTONOMOUS
  }

  /** The slot by which nested code knows one of the program around it that has some nesting. */
  public static int outerSlot(int nesting, int slot) {
    return Integer.MIN_VALUE + (nesting << SLOT_BITS) + slot;
  }

  public static boolean isOuter(int slot) {
    return slot < Integer.MIN_VALUE / 2;
  }

  public static int nestingOf(int outerSlot) {
    return (outerSlot - Integer.MIN_VALUE) >> SLOT_BITS;
  }

  public static int ownSlotOf(int outerSlot) {
    return outerSlot & ((1 << SLOT_BITS) - 1);
  }

  public Program with(Framing newFraming) {
    return new Program(
        dialect, policy, code, slots, parameters, handlers, result, whereabouts, newFraming);
  }

  /** Tells a person where a program stands. */
  @FunctionalInterface
  public interface Whereabouts {
    Whereabouts UNTOLD = (_, _) -> null;

    /** The lines that an instruction adds to an error's context. */
    @Nullable String at(int instruction, boolean quotesSql);
  }

  public Program with(Whereabouts told) {
    return new Program(dialect, policy, code, slots, parameters, handlers, result, told, framing);
  }

  /**
   * How a language runs.
   *
   * @param goesOnAfterErrors whether an unhandled error ends only what its {@link Reach} says,
   *     rather than travelling up to the callers
   * @param scopesState whether a call's temporary tables, settings and current database end with it
   * @param runsInTransaction whether its code is always in a transaction, which an unhandled error
   *     fails
   * @param beginsImplicitly whether a change opens a transaction, which lasts until any code ends
   *     it
   * @param reportsCounts whether the client is told the row counts of its routines and blocks
   * @param ticksInFunctions whether the clock goes on while a function runs
   * @param deepestCall how many calls may be nested
   */
  public record Policy(
      boolean goesOnAfterErrors,
      boolean scopesState,
      boolean runsInTransaction,
      boolean beginsImplicitly,
      boolean reportsCounts,
      boolean ticksInFunctions,
      int deepestCall) {
    public Policy(
        boolean goesOnAfterErrors,
        boolean scopesState,
        boolean runsInTransaction,
        int deepestCall) {
      this(
          goesOnAfterErrors,
          scopesState,
          runsInTransaction,
          false,
          !runsInTransaction,
          false,
          deepestCall);
    }
  }

  /**
   * A parameter.
   *
   * @param fallback its default, already of its type
   */
  public record Parameter(
      String name, Target target, boolean isOutput, @Nullable Deferred<Expr> fallback) {}

  /**
   * Catches the errors of the instructions from {@code from} up to {@code to}.
   *
   * @param start its own first instruction
   * @param end the instruction after its last
   * @param slot holds the error while the handler runs; the next slot holds where {@link
   *     Instruction.Resume} goes on
   */
  public record Handler(
      int from, int to, int start, int end, int slot, Predicate<SqlException> catches) {}
}
