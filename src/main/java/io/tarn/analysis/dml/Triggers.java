package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.ir.error.ChangeError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.View;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the triggers that a change sets off. */
final class Triggers {
  private Triggers() {}

  /** An object's triggers, and the tables that refer to it. A table variable has neither. */
  static List<CatalogObject> dependents(Context context, CatalogObject object) {
    return object instanceof Table table
            && table.kind() == Table.Kind.VARIABLE
            && table.parent() < 0
        ? List.of()
        : context.observeSession(session -> session.catalog().dependents(object.id()));
  }

  /**
   * The enabled triggers for any of some events that have bodies or divert a change, oldest first.
   */
  static List<Trigger> on(Context context, CatalogObject object, Set<Trigger.Event> events) {
    return dependents(context, object).stream()
        .filter(Trigger.class::isInstance)
        .map(Trigger.class::cast)
        .filter(trigger ->
            (trigger.call() == null || trigger.insteadOf())
                && trigger.enabled()
                && !Collections.disjoint(trigger.events(), events))
        .toList();
  }

  /** As in SQL Server with RECURSIVE_TRIGGERS off, a trigger does not set itself off directly. */
  static List<Trigger> after(Context context, Table table, Set<Trigger.Event> events) {
    return on(context, table, events).stream()
        .filter(trigger -> !trigger.insteadOf())
        .filter(trigger ->
            innermost(context, false).filter(each -> each.id() == trigger.id()).isEmpty())
        .toList();
  }

  /** What an INSTEAD OF trigger does to its own table is really done. */
  static List<Trigger> instead(Context context, CatalogObject object, Set<Trigger.Event> events) {
    List<Trigger> triggers =
        on(context, object, events).stream().filter(Trigger::insteadOf).toList();
    if (triggers.isEmpty()
        || innermost(context, true).filter(each -> each.table() == object.id()).isPresent()) {
      return List.of();
    }
    if (!triggers.stream().flatMap(each -> each.events().stream()).toList().containsAll(events)) {
      throw ChangeError.MERGE_PARTLY_DIVERTED.error(object.name());
    }
    return triggers;
  }

  /** Recursion is direct if only triggers of the other kind lie between. */
  private static Optional<Trigger> innermost(Context context, boolean insteadOf) {
    return context.observe(environment ->
        environment.session().runningTriggers().stream()
            .filter(each -> each.insteadOf() == insteadOf)
            .findFirst());
  }

  /** A change through a view goes straight to its table, past the triggers of any view between. */
  static void requireNoneBelow(Context context, View view, Set<Trigger.Event> events) {
    for (Code.Pin pin : view.code().pins()) {
      if (context.names().byId(pin.object()) instanceof View inner) {
        if (!on(context, inner, events).isEmpty()) {
          throw GeneralError.UNSUPPORTED
              .error("a change through a view of a view that has INSTEAD OF triggers")
              .withHint("Name the view " + inner.name() + ".");
        }
        requireNoneBelow(context, inner, events);
      }
    }
  }
}
