package io.tarn.runtime;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.program.Instruction;
import java.util.Objects;

/** Steps through a program's instructions. */
final class Interpreter {
  private Interpreter() {}

  static void run(Frame frame) {
    Connection connection = frame.connection();
    Instruction[] code = frame.executable().code();
    Regions regions = frame.executable().regions();
    int next = 0;
    while (next < code.length && (next = regions.runFrom(frame, next)) < code.length) {
      frame.moveTo(next);
      // Tests of the class cost less here than a switch on patterns does.
      Instruction instruction = code[next];
      if (instruction instanceof Instruction.Run run) {
        next = step(frame, run.position(), next + 1, next + 1);
      } else if (instruction instanceof Instruction.Branch branch) {
        next = step(frame, branch.position(), branch.otherwise(), branch.afterStatement());
      } else if (instruction instanceof Instruction.Jump jump) {
        connection.poll();
        next = jump.target();
      } else {
        next =
            (Integer)
                Objects.requireNonNull(
                    frame.variable(((Instruction.Resume) instruction).handlerSlot() + 1));
      }
    }
  }

  /** Runs the instruction at the frame's place, and returns the next one. */
  private static int step(Frame frame, Position position, int ifFalse, int afterError) {
    Connection connection = frame.connection();
    int place = frame.place();
    try {
      connection.tick();
      frame.executable().countRun(place);
      Site<?, Action> site = frame.executable().site(place);
      Profile profile = connection.profile();
      boolean held =
          profile == null
              ? Action.perform(site, frame)
              : profile.measure(frame, position, () -> Action.perform(site, frame));
      if (!frame.isInFunction()) {
        connection.transactions().afterStatement(position);
      }
      frame.logStatement(position, null);
      return held ? place + 1 : ifFalse;
    } catch (SqlException e) {
      frame.logStatement(position, e);
      return new Recovery(frame, e, position, afterError).next();
    }
  }
}
