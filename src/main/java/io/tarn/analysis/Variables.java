package io.tarn.analysis;

import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.error.SyntaxError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Target;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Name;
import org.jspecify.annotations.Nullable;

/** The variables that a piece of code can see. Names match without case. */
public interface Variables {
  Variables NONE = _ -> null;

  @Nullable Variable find(String name);

  /**
   * What a name in an expression means, in a language whose variables compete with columns.
   *
   * @param column what it means in the query; null for nothing
   */
  default @Nullable Expr meaning(Context context, Name name, @Nullable Expr column) {
    return column;
  }

  /** What a name stands for. */
  sealed interface Variable {}

  /** A slot of the frame. If its declared type is DYNAMIC, it has the type of its present value. */
  record Slot(String name, int index, Type declared, Kind kind) implements Variable {
    /** What it holds. */
    public enum Kind {
      VALUE,
      CONSTANT,
      TABLE,
      READ_ONLY_TABLE,
      CURSOR
    }

    public boolean holdsTable() {
      return kind == Kind.TABLE || kind == Kind.READ_ONLY_TABLE;
    }

    /** Makes a value fit this variable. */
    public Expr fit(TypeRules rules, Expr value) {
      return declared == Type.Simple.DYNAMIC
          ? value
          : rules.convert(value, declared, TypeRules.Conversion.ASSIGN);
    }

    public Target target(TypeRules rules) {
      return new Target(index, value -> fit(rules, value));
    }
  }

  /** A parameter of an inlined function, which stands for the caller's argument. */
  record Inlined(Expr value) implements Variable {}

  /** Returns the slot that a statement assigns to. */
  default Slot assignable(String name, Position position) {
    if (!(find(name) instanceof Slot slot)) {
      throw SyntaxError.UNDECLARED_VARIABLE.error(name).at(position);
    }
    if (slot.kind() == Slot.Kind.CONSTANT) {
      throw RoutineError.CONSTANT_ASSIGNED.error(name).at(position);
    }
    return slot;
  }
}
