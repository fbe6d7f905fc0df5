package io.tarn.runtime;

import io.tarn.analysis.Variables;
import io.tarn.analysis.program.Declarations;
import io.tarn.analysis.program.Packages;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.UnitError;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.session.SharedVariable;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The variables that outlive a call: those of the client's script, and of each package that the
 * connection uses.
 */
final class SharedVariables {
  private final Connection connection;
  private final Declarations ofScript = new Declarations();
  private final Map<Long, Instance> packages = new HashMap<>();
  private final List<Place> places = new ArrayList<>();
  private final Map<Place, Integer> slots = new HashMap<>();
  private Frame script;

  /** A slot of a package's frame, or with no package of the script's. */
  private record Place(@Nullable Instance owner, int slot) {}

  /** One version of a package. Its variables get their first values when one is first used. */
  private final class Instance {
    private final RoutinePackage definition;
    private final Declarations declarations = new Declarations();
    private @Nullable Executable initialisation;
    private @Nullable Frame frame;

    /** Whether the connection is still to be told that an older version's state is gone. */
    private boolean hasLostState;

    Instance(RoutinePackage definition, @Nullable Instance older) {
      this.definition = definition;
      this.hasLostState =
          older != null
              && (older.frame != null || older.hasLostState)
              && definition.specification().dialect() == Dialect.PLSQL
              && connection.catalog().byId(definition.id()) instanceof RoutinePackage;
    }

    /** Compiling it fills the declarations. */
    Executable initialisation() {
      if (initialisation == null) {
        initialisation =
            new Executable(
                Packages.initialisation(definition, declarations).bind(connection.frame()).value());
      }
      return initialisation;
    }

    Frame frame() {
      return frame == null ? start() : frame;
    }

    private Frame start() {
      if (hasLostState) {
        hasLostState = false;
        throw UnitError.STATE_DISCARDED.error(definition.name());
      }
      Frame running = connection.frame();
      Frame fresh = new Frame(connection, initialisation(), running, definition);
      Acting.Turn turn = connection.impersonation().enter(definition);
      frame = fresh;
      connection.enter(fresh);
      try {
        return connection
            .outcome()
            .preserved(() -> {
              Interpreter.run(fresh);
              return fresh;
            });
      } catch (RuntimeException e) {
        frame = null;
        throw e;
      } finally {
        connection.impersonation().leave(turn);
        connection.enter(running);
      }
    }
  }

  SharedVariables(Connection connection, Frame empty) {
    this.connection = connection;
    this.script = empty;
  }

  Declarations ofScript() {
    return ofScript;
  }

  Frame script() {
    return script;
  }

  /** Hands the script's first variables on to the frame of its next batch. */
  void continueIn(Frame next, int count) {
    next.takeOver(script, count);
    script = next;
  }

  @Nullable SharedVariable find(@Nullable RoutinePackage owner, String name) {
    Instance instance = owner == null ? null : instanceOf(owner);
    if (instance != null) {
      instance.initialisation();
    }
    Variables.Slot slot = (instance == null ? ofScript : instance.declarations).shared(name);
    if (slot == null) {
      return null;
    }
    return new SharedVariable(
        numberOf(new Place(instance, slot.index())),
        slot.declared(),
        slot.kind() == Variables.Slot.Kind.CONSTANT,
        slot.kind() == Variables.Slot.Kind.CURSOR);
  }

  int slot(RoutinePackage owner, int slot, Type type) {
    if (instanceOf(owner).initialisation instanceof Executable compiled
        && !compiled.slots()[slot].equals(type)) {
      packages.put(owner.id(), new Instance(owner, instanceOf(owner)));
      connection.invalidate();
    }
    return numberOf(new Place(instanceOf(owner), slot));
  }

  private int numberOf(Place place) {
    return slots.computeIfAbsent(
        place,
        _ -> {
          places.add(place);
          return -places.size();
        });
  }

  void renew(CatalogObject unit) {
    if (packages.get(unit.id()) instanceof Instance known && !known.definition.equals(unit)) {
      packages.remove(unit.id());
    }
  }

  /** Lets each package start afresh. */
  void forgetPackages() {
    packages.values().stream()
        .map(instance -> instance.frame)
        .filter(Objects::nonNull)
        .forEach(Frame::release);
    packages.clear();
    connection.invalidate();
  }

  private Instance instanceOf(RoutinePackage definition) {
    Instance instance = packages.get(definition.id());
    if (instance == null || !instance.definition.equals(definition)) {
      instance = new Instance(definition, instance);
      packages.put(definition.id(), instance);
    }
    return instance;
  }

  /** The frame that holds a shared variable. */
  Frame frameOf(int shared) {
    return places.get(-shared - 1).owner() instanceof Instance owner ? owner.frame() : script;
  }

  int slotOf(int shared) {
    return places.get(-shared - 1).slot();
  }

  void release() {
    script.release();
    places.stream()
        .map(Place::owner)
        .filter(Objects::nonNull)
        .map(owner -> owner.frame)
        .filter(Objects::nonNull)
        .distinct()
        .forEach(Frame::release);
  }
}
