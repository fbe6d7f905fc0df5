package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.block.NestedVariables;
import io.tarn.ir.Dialect;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that one place in PL/SQL can see. A label, or the name of a routine or package,
 * qualifies those that it declares.
 *
 * @param depth how many blocks and loops lie around the place
 * @param nesting how many programs lie around the one that runs there
 * @param owner the stored unit; null in an anonymous block
 */
record UnitScope(
    @Nullable Entry latest,
    @Nullable String label,
    int depth,
    int nesting,
    @Nullable CatalogObject owner)
    implements NestedVariables<UnitScope> {
  record Entry(
      String name, @Nullable String label, int depth, Symbol symbol, @Nullable Entry earlier) {
    Stream<Entry> andEarlier() {
      return Stream.iterate(this, Objects::nonNull, Entry::earlier);
    }
  }

  /**
   * What the first words of a name stand for.
   *
   * @param symbols several only for overloaded routines
   */
  record Found(List<Symbol> symbols, int words) {
    Symbol symbol() {
      return symbols.getFirst();
    }
  }

  static UnitScope of(@Nullable CatalogObject owner) {
    return new UnitScope(null, null, 0, 0, owner);
  }

  static int nestingOf(Context context) {
    return context.variables() instanceof UnitScope scope ? scope.nesting : 0;
  }

  UnitScope withNesting(int newNesting) {
    return new UnitScope(latest, label, depth, newNesting, owner);
  }

  /** The context of something that was written here, and that other code is about to use. */
  Context enteredFrom(Context user) {
    boolean isAtHome = owner == null || (user.module() != null && user.module().id() == owner.id());
    Context inside =
        isAtHome ? user : user.inside(Objects.requireNonNull(owner), Dialect.PLSQL, Variables.NONE);
    return inside.seeing(withNesting(nestingOf(user))).procedural(true);
  }

  @Override
  public UnitScope inner(@Nullable String innerLabel) {
    return new UnitScope(latest, innerLabel, depth + 1, nesting, owner);
  }

  @Override
  public UnitScope with(String name, Variables.Variable variable) {
    Slot slot = (Slot) variable;
    return with(
        name,
        Symbol.Variable.local(
            nesting,
            slot.index(),
            DeclaredType.of(slot.declared()),
            slot.kind() == Slot.Kind.CONSTANT));
  }

  UnitScope with(String name, Symbol symbol) {
    return new UnitScope(
        new Entry(name, label, depth, symbol, latest), label, depth, nesting, owner);
  }

  /** What the innermost block has declared under a name, the latest first. */
  List<Symbol> declared(String name) {
    return latest == null ? List.of() : namesakes(latest, depth, name);
  }

  private static List<Symbol> namesakes(Entry from, int depth, String name) {
    return from.andEarlier()
        .takeWhile(entry -> entry.depth() == depth)
        .filter(entry -> entry.name().equalsIgnoreCase(name))
        .map(Entry::symbol)
        .toList();
  }

  @Nullable Found lookUp(List<String> words) {
    String first = words.getFirst();
    for (Entry entry = latest; entry != null; entry = entry.earlier()) {
      int used =
          words.size() > 1
                  && first.equalsIgnoreCase(entry.label())
                  && entry.name().equalsIgnoreCase(words.get(1))
              ? 2
              : entry.name().equalsIgnoreCase(first) ? 1 : 0;
      if (used > 0) {
        return new Found(
            entry.symbol() instanceof Member
                ? namesakes(entry, entry.depth(), entry.name())
                : List.of(entry.symbol()),
            used);
      }
    }
    return null;
  }

  /** Other dialects' binders see only the slots that {@link #seenByOthers} has added. */
  @Override
  public Variables.@Nullable Variable find(String name) {
    return lookUp(List.of("%" + name)) instanceof Found found
            && found.symbol() instanceof Symbol.Variable variable
        ? new Slot(name, variable.home().slotFrom(nesting), Type.Simple.DYNAMIC, Slot.Kind.CURSOR)
        : null;
  }

  /** Lets the shared binders find a cursor under the name that WHERE CURRENT OF gives it. */
  UnitScope seenByOthers(String name, int slot) {
    return with("%" + name, Symbol.Variable.local(nesting, slot, DeclaredType.CURSOR, true));
  }
}
