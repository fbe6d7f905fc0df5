package io.tarn.analysis.routine;

import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.ddl.Placement;
import io.tarn.analysis.ddl.standard.PostgresDefinitions;
import io.tarn.analysis.ddl.standard.Upkeep;
import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SignatureError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.View;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.RoutineStatement;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates, renames and drops the triggers that call functions. */
public final class TriggerCreation {
  private TriggerCreation() {}

  static Command create(Context context, RoutineStatement.CreateTrigger create) {
    CatalogObject relation = context.names().require(create.table());
    requireFitting(relation, create);
    requireTransitionTables(create);
    Trigger old = find(context, create.name(), relation);
    if (old != null && !create.replaces()) {
      throw SignatureError.TRIGGER_EXISTS.error(create.name(), relation.name());
    }
    long schema = Math.max(relation.parent(), Placement.CONNECTION_SCOPE);
    Trigger trigger =
        new Trigger(
            old == null
                ? Identity.of(context.uncached().newObjectId(schema < 0), schema, create.name())
                : old.identity().modified(),
            relation.id(),
            create.events(),
            create.timing() == RoutineStatement.Timing.INSTEAD_OF,
            true,
            new Code(context.language().dialect(), create.text().text()),
            new Trigger.Call(
                function(context, create.function()).id(),
                create.timing() == RoutineStatement.Timing.BEFORE,
                create.forEachRow(),
                create.columns().stream().map(column -> Upkeep.columnId(relation, column)).toList(),
                create.standing(),
                Trigger.Sessions.ORIGIN));
    if (create.when() != null) {
      requireCondition(context, trigger, create, create.when());
    }
    return Command.Define.put(trigger);
  }

  private static Routine function(Context context, Name name) {
    if (Namesakes.of(context, name).isEmpty()
        && context.language().functions().lacks(name.last())) {
      throw GeneralError.UNSUPPORTED.error("the function " + name.last());
    }
    Routine function =
        Namesakes.require(
            context,
            RoutineStatement.Kind.FUNCTION,
            new RoutineStatement.Reference(name, List.of()));
    if (function.header() == null || function.header().result() != Type.Pseudo.TRIGGER) {
      throw SignatureError.BAD_TRIGGER.error("function " + name + " must return type trigger");
    }
    return function;
  }

  private static void requireFitting(
      CatalogObject relation, RoutineStatement.CreateTrigger create) {
    boolean instead = create.timing() == RoutineStatement.Timing.INSTEAD_OF;
    boolean truncates = create.events().contains(Trigger.Event.TRUNCATE);
    if (!(relation instanceof Table || relation instanceof View)) {
      throw SignatureError.OTHER_KIND_OF_ROUTINE.error(
          "relation \"" + relation.name() + "\" cannot have triggers");
    } else if (relation instanceof Table && instead) {
      throw SignatureError.WRONG_RELATION_FOR_TRIGGER
          .error(relation.name(), "table")
          .withDetail("Tables cannot have INSTEAD OF triggers.");
    } else if (relation instanceof View && (truncates || (create.forEachRow() && !instead))) {
      throw SignatureError.WRONG_RELATION_FOR_TRIGGER
          .error(relation.name(), "view")
          .withDetail(
              "Views cannot have "
                  + (truncates ? "TRUNCATE" : "row-level BEFORE or AFTER")
                  + " triggers.");
    } else if (relation instanceof View
        && (create.oldTable() != null || create.newTable() != null)) {
      throw SignatureError.WRONG_RELATION_FOR_TRIGGER
          .error(relation.name(), "view")
          .withDetail("Triggers on views cannot have transition tables.");
    } else if (truncates && create.forEachRow()) {
      throw BlockError.FORBIDDEN_HERE.error("TRUNCATE FOR EACH ROW triggers are not supported");
    } else if (instead
        && (!create.forEachRow() || create.when() != null || !create.columns().isEmpty())) {
      throw BlockError.FORBIDDEN_HERE.error(
          "INSTEAD OF triggers "
              + (!create.forEachRow()
                  ? "must be FOR EACH ROW"
                  : create.when() != null
                      ? "cannot have WHEN conditions"
                      : "cannot have column lists"));
    }
  }

  private static void requireTransitionTables(RoutineStatement.CreateTrigger create) {
    Set<Trigger.Event> events = create.events();
    if (create.oldTable() == null && create.newTable() == null) {
      return;
    } else if (create.timing() != RoutineStatement.Timing.AFTER) {
      throw SignatureError.BAD_TRIGGER.error(
          "transition table name can only be specified for an AFTER trigger");
    } else if (events.contains(Trigger.Event.TRUNCATE)) {
      throw BlockError.FORBIDDEN_HERE.error(
          "TRUNCATE triggers with transition tables are not supported");
    } else if (events.size() > 1 || !create.columns().isEmpty()) {
      throw BlockError.FORBIDDEN_HERE.error(
          "transition tables cannot be specified for triggers with "
              + (events.size() > 1 ? "more than one event" : "column lists"));
    } else if (create.newTable() != null && events.contains(Trigger.Event.DELETE)) {
      throw SignatureError.BAD_TRIGGER.error(
          "NEW TABLE can only be specified for an INSERT or UPDATE trigger");
    } else if (create.oldTable() != null && events.contains(Trigger.Event.INSERT)) {
      throw SignatureError.BAD_TRIGGER.error(
          "OLD TABLE can only be specified for a DELETE or UPDATE trigger");
    } else if (Objects.equals(create.oldTable(), create.newTable())) {
      throw SignatureError.BAD_TRIGGER.error(
          "OLD TABLE name and NEW TABLE name cannot be the same");
    }
  }

  private static void requireCondition(
      Context context, Trigger trigger, RoutineStatement.CreateTrigger create, Expression when) {
    TriggerFunction function = new TriggerFunction(context, trigger);
    List<Column> before = function.freshRow();
    List<Column> after = function.freshRow();
    Contents read = Contents.of(function.condition(when, before, after));
    boolean readsOld = !Collections.disjoint(read.freeColumns(), before);
    boolean readsNew = !Collections.disjoint(read.freeColumns(), after);
    if (read.plans().findAny().isPresent()) {
      throw BlockError.FORBIDDEN_HERE.error("cannot use subquery in trigger WHEN condition");
    } else if (!create.forEachRow() && (readsOld || readsNew)) {
      throw SignatureError.BAD_TRIGGER.error(
          "statement trigger's WHEN condition cannot reference column values");
    } else if (readsOld && create.events().contains(Trigger.Event.INSERT)) {
      throw SignatureError.BAD_TRIGGER.error(
          "INSERT trigger's WHEN condition cannot reference OLD values");
    } else if (readsNew && create.events().contains(Trigger.Event.DELETE)) {
      throw SignatureError.BAD_TRIGGER.error(
          "DELETE trigger's WHEN condition cannot reference NEW values");
    }
  }

  private static @Nullable Trigger find(Context context, String name, CatalogObject relation) {
    return Defining.catalog(context).dependents(relation.id()).stream()
        .filter(each -> each instanceof Trigger && each.name().equals(name))
        .map(Trigger.class::cast)
        .findFirst()
        .orElse(null);
  }

  /** The constraint triggers of a name. */
  public static List<Trigger> constraints(Context context, Name name) {
    return Stream.concat(
            Stream.of(Placement.CONNECTION_SCOPE),
            context.names().searchPath(name).stream().map(Schema::id))
        .flatMap(schema ->
            Defining.catalog(context).namesakes(schema, Namespace.TRIGGER, name.last()).stream())
        .map(Trigger.class::cast)
        .filter(each -> Objects.requireNonNull(each.call()).standing() != Trigger.Standing.ORDINARY)
        .toList();
  }

  static Trigger require(Context context, String name, Name table) {
    if (find(context, name, context.names().require(table)) instanceof Trigger trigger) {
      return trigger;
    }
    throw SignatureError.NO_SUCH_TRIGGER.error(name, table.last());
  }

  static Command rename(Context context, RoutineStatement.AlterTrigger alter) {
    Trigger old = require(context, alter.name(), alter.table());
    if (find(context, alter.newName(), context.names().require(alter.table())) != null) {
      throw SignatureError.TRIGGER_EXISTS.error(alter.newName(), alter.table().last());
    }
    return Command.Define.put(
        old.with(old.identity().moved(old.parent(), alter.newName()), old.enabled()));
  }

  static Command drop(Context context, RoutineStatement.DropTrigger drop) {
    try {
      return new Command.Define(List.of(require(context, drop.name(), drop.table())), List.of());
    } catch (SqlException e) {
      return PostgresDefinitions.skipOrFail(drop.ifExists(), e);
    }
  }
}
