package io.tarn.analysis;

import io.tarn.ir.access.Privilege;
import io.tarn.ir.access.RunsAs;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.session.SharedVariable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds to some code's own variables those around it. As in HPL/SQL, a routine sees those of its
 * package, and then those that the client's script declared outside any block.
 */
record OuterVariables(Context context, Variables own) implements Variables {
  @Override
  public @Nullable Variable find(String name) {
    if (own.find(name) instanceof Variable variable) {
      return variable;
    }
    int dot = name.lastIndexOf('.');
    if (dot > 0) {
      RoutinePackage named =
          context.names().packageNamed(List.of(name.substring(0, dot).split("\\.", 3)));
      if (named == null) {
        return null;
      }
      context.permits().require(Privilege.EXECUTE, named);
      return shared(named, name.substring(dot + 1));
    }
    if (!(context.module() instanceof Routine routine)) {
      return null;
    }
    if (context.names().enclosingPackage() instanceof RoutinePackage around
        && shared(around, name) instanceof Slot slot) {
      return slot;
    }
    // A caller's variable could stand in for a column, in code that has another's rights.
    return RunsAs.isDeclared(routine) ? null : shared(null, name);
  }

  private @Nullable Slot shared(@Nullable RoutinePackage owner, String name) {
    SharedVariable found = context.observeSession(session -> session.sharedVariable(owner, name));
    if (found == null) {
      return null;
    }
    Slot.Kind kind =
        found.cursor() ? Slot.Kind.CURSOR : found.constant() ? Slot.Kind.CONSTANT : Slot.Kind.VALUE;
    return new Slot(name, found.slot(), found.declared(), kind);
  }
}
