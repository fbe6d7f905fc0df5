package io.tarn.runtime;

import io.tarn.ir.eval.ExpressionCode;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Bound;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.program.Environment;
import io.tarn.ir.program.Instruction;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The instructions that can be reached from one place of a program, for as long as they only
 * compute, or take a cursor's next row. None of them has an effect before it has finished, so the
 * interpreter can always do one again that compiled code gave up on.
 */
final class Trace {
  /** What one instruction does. */
  sealed interface Step {}

  record Store(Command.Assign assignment) implements Step {}

  record Test(Expr condition, int otherwise) implements Step {}

  record Take(NextRow row) implements Step {}

  record Go(int target) implements Step {}

  private final Frame frame;
  private final boolean frameless;
  private final NavigableMap<Integer, Step> steps = new TreeMap<>();
  private final Map<Integer, Type> slots = new TreeMap<>();
  private final Set<Integer> written = new TreeSet<>();
  private final IdentityHashMap<Routine, Shortcut> callees = new IdentityHashMap<>();
  private final List<Predicate<SessionState>> aboutSession = new ArrayList<>();
  private final List<Predicate<Environment>> aboutFrame = new ArrayList<>();
  private long nodes;

  /**
   * Follows the program that a frame is running.
   *
   * @param frameless whether the code will run without a frame, and so may not ask about one
   */
  Trace(Frame frame, int entry, boolean frameless) {
    this.frame = frame;
    this.frameless = frameless;
    Deque<Integer> reached = new ArrayDeque<>(List.of(entry));
    while (!reached.isEmpty()) {
      int place = reached.remove();
      if (!steps.containsKey(place) && stepAt(place) instanceof Step step) {
        steps.put(place, step);
        reached.addAll(successors(place, step));
      }
    }
  }

  private static List<Integer> successors(int place, Step step) {
    return switch (step) {
      case Store _, Take _ -> List.of(place + 1);
      case Test(_, int otherwise) -> List.of(place + 1, otherwise);
      case Go(int target) -> List.of(target);
    };
  }

  private @Nullable Step stepAt(int place) {
    Instruction[] code = frame.executable().code();
    if (place == code.length || code[place] instanceof Instruction.Resume) {
      return null;
    }
    if (code[place] instanceof Instruction.Jump(int target)) {
      return new Go(target);
    }
    Bound<?> bound = frame.executable().site(place).latestBound(frame);
    if (bound == null || (frameless && !bound.aboutFrame().isEmpty())) {
      return null;
    }
    if (code[place] instanceof Instruction.Branch branch) {
      Expr condition = (Expr) bound.value();
      return admit(bound, condition) ? new Test(condition, branch.otherwise()) : null;
    }
    return switch (bound.value()) {
      case Command.Assign assignment when admitAll(bound, List.of(assignment)) ->
          new Store(assignment);
      case CursorCommand command
          when !frameless
              && NextRow.of(command, frame) instanceof NextRow row
              && admit(bound, row.key())
              && admitAll(bound, row.assignments()) ->
          new Take(row);
      default -> null;
    };
  }

  private boolean admitAll(Bound<?> bound, List<Command.Assign> assignments) {
    if (!assignments.stream().allMatch(each -> keepsType(each) && admit(bound, each.value()))) {
      return false;
    }
    for (Command.Assign assignment : assignments) {
      use(assignment.slot());
      written.add(assignment.slot());
    }
    return true;
  }

  private boolean keepsType(Command.Assign assignment) {
    return isDeclared(assignment.slot())
        || (!frameless && frame.typeOf(assignment.slot()).equals(assignment.value().type()));
  }

  private boolean isDeclared(int slot) {
    return slot >= 0 && frame.executable().slots()[slot] != Type.Simple.DYNAMIC;
  }

  private boolean admit(Bound<?> bound, Expr expr) {
    Contents contents = Contents.of(expr);
    long size = contents.exprs().count() + 1;
    if (nodes + size > ExpressionCode.MOST_NODES
        || contents.isVolatile()
        || !contents.exprs().allMatch(this::onlyComputes)) {
      return false;
    }
    nodes += size;
    aboutSession.addAll(bound.aboutSession());
    aboutFrame.addAll(bound.aboutFrame());
    contents
        .exprs()
        .forEach(part -> {
          switch (part) {
            case Expr.Variable(int slot, _) -> use(slot);
            case Expr.RoutineCall call -> link(call.routine());
            default -> {}
          }
        });
    return true;
  }

  private boolean onlyComputes(Expr part) {
    return switch (part) {
      case Expr.Variable(int slot, _) -> !frameless || isDeclared(slot);
      case Expr.Fail _, Expr.Let _, Column _ -> true;
      case Expr.SessionCall call -> !frameless && !call.function().readsCatalog();
      case Expr.RoutineCall call ->
          executable(call.routine()) instanceof Executable callee && callee.shortcut().isWanted();
      default -> ExpressionCode.emits(part);
    };
  }

  private @Nullable Executable executable(Routine routine) {
    return frame.connection().routines().known(routine, frame);
  }

  private void link(Routine routine) {
    Executable callee = Objects.requireNonNull(executable(routine));
    Connection connection = frame.connection();
    if (callees.put(routine, callee.shortcut()) == null) {
      aboutSession.add(
          _ -> callee.equals(connection.routines().known(routine, connection.frame())));
    }
  }

  private void use(int slot) {
    Type type = frame.typeOf(slot);
    if (slots.put(slot, type) == null && !isDeclared(slot)) {
      aboutFrame.add(environment -> type.equals(environment.typeOf(slot)));
    }
  }

  /** Whether there is more to it than jumps. */
  boolean computes() {
    return nodes > 0;
  }

  NavigableMap<Integer, Step> steps() {
    return steps;
  }

  /** The variables that it reads or writes, with their types. */
  Map<Integer, Type> slots() {
    return slots;
  }

  Set<Integer> written() {
    return written;
  }

  Shortcut callee(Routine routine) {
    return Objects.requireNonNull(callees.get(routine));
  }

  /** Ties its compiled form to what it assumes. */
  <T> Binding<T> binding(T compiled) {
    return new Binding<>(new Bound<>(compiled, aboutSession, aboutFrame), compiled);
  }
}
