package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Program;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.type.Type;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a declaration has made. A package is the same for all connections whatever its tables are
 * like, so types are found anew for each statement that asks.
 */
sealed interface Symbol
    permits Symbol.Variable,
        Symbol.TypeAlias,
        Symbol.Failure,
        Symbol.Attribute,
        DeclaredCursor,
        Member {
  /** Where a value is kept: in a package's frame, or else in that of the code with some nesting. */
  record Home(@Nullable RoutinePackage owner, int nesting, int slot) {
    int slotFor(Context user, Type type) {
      return owner != null
          ? user.observeSession(session -> session.sharedSlot(owner, slot, type))
          : slotFrom(UnitScope.nestingOf(user));
    }

    int slotFrom(int nestingOfUser) {
      return nestingOfUser == nesting || slot < 0 ? slot : Program.outerSlot(nesting, slot);
    }
  }

  /**
   * A variable, constant or parameter.
   *
   * @param literal stands for a constant whose value is written out
   */
  record Variable(
      Home home,
      Function<Context, DeclaredType> type,
      boolean constant,
      @Nullable Function<Context, Expr> literal)
      implements Symbol {
    static Variable local(int nesting, int slot, DeclaredType type, boolean constant) {
      return new Variable(new Home(null, nesting, slot), _ -> type, constant, null);
    }

    /** A constant that has no slot, but stands for an expression. */
    static Variable standingFor(Expr value) {
      return new Variable(
          new Home(null, 0, 0), _ -> DeclaredType.of(value.type()), true, _ -> value);
    }

    Expr.Variable slot(Context user) {
      Type held = type.apply(user).type();
      return new Expr.Variable(home.slotFor(user, held), held);
    }

    Expr read(Context user) {
      return literal == null ? slot(user) : literal.apply(user);
    }
  }

  /** An attribute of the object whose method is running. */
  record Attribute() implements Symbol {}

  record TypeAlias(Function<Context, DeclaredType> type) implements Symbol {}

  /**
   * An exception.
   *
   * @param key tells it from any other that has no number
   * @param number positive; 0 for none
   */
  record Failure(String key, ToIntFunction<Context> number) implements Symbol {}
}
