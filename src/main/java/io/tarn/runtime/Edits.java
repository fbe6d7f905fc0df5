package io.tarn.runtime;

import io.tarn.ir.function.EditingBody;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.type.Type;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The assignments of a trace that may change a collection in place, and the steps that end that.
 */
final class Edits {
  private final Set<Integer> slots = new HashSet<>();

  Edits(Collection<Trace.Step> steps) {
    for (Trace.Step step : steps) {
      if (step instanceof Trace.Store(Command.Assign assignment) && bodyOf(assignment) != null) {
        slots.add(assignment.slot());
      }
    }
  }

  /** Null unless the assignment gives a variable an edited copy of its own value. */
  static @Nullable EditingBody bodyOf(Command.Assign assignment) {
    return assignment.value() instanceof Expr.Call call
            && call.function().acceptsNulls()
            && !call.arguments().isEmpty()
            && call.arguments().getFirst() instanceof Expr.Variable(int slot, _)
            && slot == assignment.slot()
            && call.function().java().bodyFor(call) instanceof EditingBody body
        ? body
        : null;
  }

  boolean isEmpty() {
    return slots.isEmpty();
  }

  /** Whether an assignment may give an edited collection a second holder. */
  boolean shares(Command.Assign assignment) {
    List<Expr> parts = Contents.of(assignment.value()).exprs().toList();
    long looks =
        parts.stream()
            .filter(Expr.Call.class::isInstance)
            .map(Expr.Call.class::cast)
            .flatMap(call -> call.arguments().stream().filter(each -> onlyLooks(call, each)))
            .filter(this::isEdited)
            .count();
    return parts.stream().filter(this::isEdited).count()
        > looks + (bodyOf(assignment) == null ? 0 : 1);
  }

  private boolean isEdited(Expr expr) {
    return expr instanceof Expr.Variable(int slot, _) && slots.contains(slot);
  }

  /** Whether the call's result cannot hold on to an argument. */
  private static boolean onlyLooks(Expr.Call call, Expr argument) {
    return call.type() instanceof Type.Int
        || call.type() instanceof Type.Text
        || call.type() == Type.Simple.BOOLEAN
        || (argument.type() instanceof Type.Array array && array.element().equals(call.type()));
  }
}
