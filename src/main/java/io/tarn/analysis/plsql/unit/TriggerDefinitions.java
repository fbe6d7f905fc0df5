package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.standard.Upkeep;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.UnitError;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.View;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.RoutineStatement;
import io.tarn.syntax.tree.UnitStatement;
import io.tarn.syntax.tree.UnitStep;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Creates, finds and alters PL/SQL's triggers, whose names are their schema's. */
final class TriggerDefinitions {
  private TriggerDefinitions() {}

  static @Nullable Trigger find(Context context, Name name) {
    return (Trigger) context.names().find(name, Namespace.TRIGGER);
  }

  /** Null if it exists, and the statement leaves it as it is. */
  static @Nullable Trigger created(Context context, UnitStatement.CreateTrigger create) {
    CatalogObject relation = context.names().require(create.table());
    requireFitting(relation, create);
    String name = create.name().last();
    Trigger old = (Trigger) context.names().find(relation.parent(), Namespace.TRIGGER, name);
    if (old != null && create.creation() == Creation.IF_NOT_EXISTS) {
      return null;
    } else if (old != null
        && (create.creation() == Creation.CREATE || old.table() != relation.id())) {
      throw (create.creation() == Creation.CREATE
              ? UnitError.TRIGGER_NAME_TAKEN
              : UnitError.TRIGGER_ON_OTHER_TABLE)
          .error(name);
    }
    Identity identity =
        old == null
            ? Identity.of(
                context.uncached().newObjectId(relation.parent() < 0), relation.parent(), name)
            : old.identity().modified();
    UnitStatement.Section first = create.sections().getFirst();
    return new Trigger(
        UnitDefinitions.withRights(context, identity, true),
        relation.id(),
        create.events(),
        relation instanceof View,
        create.enabled(),
        new Code(Dialect.PLSQL, create.text().text()),
        OpenTrigger.callOf(
            first,
            create.columns().stream().map(column -> Upkeep.columnId(relation, column)).toList()));
  }

  private static void requireFitting(CatalogObject relation, UnitStatement.CreateTrigger create) {
    if (!(relation instanceof Table || relation instanceof View)) {
      throw NameError.UNKNOWN_OBJECT.error(create.table()).at(create.table().position());
    }
    for (UnitStatement.Section section : create.sections()) {
      boolean instead = section.timing() == RoutineStatement.Timing.INSTEAD_OF;
      if (instead != relation instanceof View) {
        throw (instead ? UnitError.INSTEAD_ON_TABLE : UnitError.TRIGGER_KIND_ON_VIEW).error();
      } else if (!section.forEachRow()
          && !Nodes.within(section, Expression.Variable.class).isEmpty()) {
        throw UnitError.ROW_IN_STATEMENT_TRIGGER.error();
      }
      for (UnitStep.Assign assign : Nodes.within(section, UnitStep.Assign.class)) {
        String row = Chain.of(assign.target()).name().parts().stream().findFirst().orElse("");
        if (row.equals(":" + create.oldName())) {
          throw UnitError.OLD_ROW_FIXED.error().at(assign.position());
        } else if (row.equals(":" + create.newName())
            && section.timing() != RoutineStatement.Timing.BEFORE) {
          throw UnitError.NEW_ROW_FIXED.error().at(assign.position());
        }
      }
    }
    if (create.when() != null
        && create.sections().stream().noneMatch(UnitStatement.Section::forEachRow)) {
      throw UnitError.WHEN_IN_STATEMENT_TRIGGER.error();
    }
  }

  static Trigger altered(Context context, Trigger old, UnitStatement.Alter alter) {
    String name = Objects.requireNonNullElse(alter.newName(), old.name());
    if (alter.newName() != null
        && context.names().find(old.parent(), Namespace.TRIGGER, name) != null) {
      throw UnitError.TRIGGER_NAME_TAKEN.error(name);
    }
    return old.with(
        old.identity().moved(old.parent(), name),
        Objects.requireNonNullElse(alter.enabled(), old.enabled()));
  }
}
