package io.tarn.ir.program;

import io.tarn.ir.error.Position;
import io.tarn.ir.plan.Expr;

/** One step of a program. Targets are indexes into its code; the length of the code is its end. */
public sealed interface Instruction {
  record Run(Deferred<Command> command, Position position) implements Instruction {}

  /**
   * Goes on if the condition is true, and otherwise jumps.
   *
   * @param afterStatement where the program resumes if the condition fails with an error
   * @param hidden whether no statement has written it, so that it leaves the row count alone
   */
  record Branch(
      Deferred<Expr> condition,
      int otherwise,
      int afterStatement,
      boolean hidden,
      Position position)
      implements Instruction {}

  record Jump(int target) implements Instruction {}

  /** Ends a handler by going on after the statement that failed. */
  record Resume(int handlerSlot) implements Instruction {}
}
