package io.tarn.analysis.program;

import io.tarn.analysis.Variables;
import io.tarn.ir.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The slots of one frame, and the names that stand for them as compilation moves through the code.
 */
public final class Declarations {
  private final List<Type> slots = new ArrayList<>();
  private final Map<String, Variables.Slot> everywhere =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private @Nullable Local locals;

  /**
   * Variables that came into being by an assignment inside a block, and that routines do not see.
   */
  private final Set<Variables.Slot> unshared = new HashSet<>();

  private long version;

  /**
   * A variable of a block. The list is never changed, so a statement can keep the part that it
   * sees.
   */
  record Local(Variables.Slot slot, @Nullable Local earlier) {}

  /** Forgets the slots that no later batch can name, and returns how many remain. */
  public int trim() {
    Deque<Variables.Slot> outermost = new ArrayDeque<>();
    for (; locals != null; locals = locals.earlier()) {
      outermost.push(locals.slot());
    }
    outermost.forEach(slot -> everywhere.put(slot.name(), slot));
    int kept = everywhere.values().stream().mapToInt(slot -> slot.index() + 1).max().orElse(0);
    slots.subList(kept, slots.size()).clear();
    return kept;
  }

  /** Forgets what a batch that will not run has declared. */
  public void forgetFrom(int firstSlot) {
    locals = null;
    everywhere.values().removeIf(slot -> slot.index() >= firstSlot);
  }

  /** Changes when a name is declared. */
  public long version() {
    return version;
  }

  /** A variable that was declared outside any block, for other code to use. */
  public Variables.@Nullable Slot shared(String name) {
    return visible().find(name) instanceof Variables.Slot slot && !unshared.contains(slot)
        ? slot
        : null;
  }

  /** The names that earlier batches have left. */
  Set<String> names() {
    return everywhere.keySet();
  }

  void withhold(Variables.Slot slot) {
    unshared.add(slot);
  }

  public int unnamed(Type type) {
    slots.add(type);
    return slots.size() - 1;
  }

  Variables.Slot declare(String name, Type type, Variables.Slot.Kind kind, boolean local) {
    Variables.Slot slot = new Variables.Slot(name, unnamed(type), type, kind);
    version++;
    if (local) {
      locals = new Local(slot, locals);
    } else {
      everywhere.put(name, slot);
    }
    return slot;
  }

  /** Runs a step whose local variables end with it. */
  void inBlock(Runnable step) {
    Local outside = locals;
    try {
      step.run();
    } finally {
      locals = outside;
    }
  }

  /** The variables that the next statement sees. */
  Variables visible() {
    Local innermost = locals;
    return name -> {
      for (Local local = innermost; local != null; local = local.earlier()) {
        if (local.slot().name().equalsIgnoreCase(name)) {
          return local.slot();
        }
      }
      return everywhere.get(name);
    };
  }

  List<Type> slots() {
    return List.copyOf(slots);
  }
}
