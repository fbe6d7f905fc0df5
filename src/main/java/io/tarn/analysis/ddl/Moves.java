package io.tarn.analysis.ddl;

import io.tarn.analysis.Context;
import io.tarn.ir.error.DefinitionError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Credential;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.DatabasePrincipal;
import io.tarn.ir.schema.EngineAssignment;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.FileFormat;
import io.tarn.ir.schema.Grant;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.MasterKey;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.RemoteEngine;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.schema.Schedule;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.schema.Synonym;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.schema.View;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives objects another name or schema. */
public final class Moves {
  private Moves() {}

  static Command transfer(Context context, Ddl.Transfer statement) {
    Schema schema = context.names().schema(context.names().database(), statement.schema());
    if (schema == null) {
      throw DefinitionError.NOT_FOUND.error("alter", "schema", statement.schema());
    }
    CatalogObject object =
        Optional.ofNullable(context.names().find(statement.object(), Namespace.OBJECT))
            .or(() -> Optional.ofNullable(context.names().find(statement.object(), Namespace.TYPE)))
            .filter(found -> found.parent() > CatalogObject.ROOT)
            .orElseThrow(
                () -> DefinitionError.NOT_FOUND.error("find", "object", statement.object().last()));
    if (object instanceof Trigger) {
      throw DefinitionError.CANNOT_TRANSFER.error();
    }
    if (schema.id() == object.parent()) {
      return Command.NOTHING;
    }
    if (context.names().find(schema.id(), object.namespace(), object.name()) != null) {
      throw DefinitionError.NAME_TAKEN_IN_SCHEMA.error(object.name());
    }
    if (isHeld(context, object)) {
      throw DefinitionError.TRANSFER_OF_BOUND.error();
    }
    return move(context, object, schema.id(), object.name());
  }

  /** Impala's ALTER TABLE … RENAME TO, which can also change the schema. */
  static Command rename(Context context, Table table, Name name) {
    if (table.kind() != Table.Kind.STORED) {
      throw GeneralError.UNSUPPORTED.error("renaming a temporary table");
    }
    Dependencies.requireUnused(context, table, "RENAME", name);
    return move(context, table, Placement.fresh(context, name).parent(), name.last());
  }

  /** Whether some definition would break if the object had another name. */
  public static boolean isHeld(Context context, CatalogObject object) {
    return Dependencies.users(context, object).findAny().isPresent();
  }

  /** Whether some definition would break if the column had another name. */
  public static boolean isHeld(Context context, Table table, TableColumn column) {
    return Dependencies.boundTo(context, table, column).isPresent()
        || Stream.concat(
                table.columns().stream().map(TableColumn::computed),
                table.constraints().stream().map(StoredExpressions::of))
            .anyMatch(
                code -> code != null && StoredExpressions.columnsIn(table, code).contains(column));
  }

  /** Triggers stay in the schema of their table. */
  public static Command move(Context context, CatalogObject object, long schema, String name) {
    List<CatalogObject> moved =
        new ArrayList<>(List.of(withIdentity(object, object.identity().moved(schema, name))));
    for (Trigger trigger :
        schema == object.parent()
            ? List.<Trigger>of()
            : TriggerDefinitions.on(Defining.catalog(context), object)) {
      if (context.names().find(schema, Namespace.OBJECT, trigger.name()) != null) {
        throw DefinitionError.NAME_TAKEN_IN_SCHEMA.error(trigger.name());
      }
      moved.add(withIdentity(trigger, trigger.identity().moved(schema, trigger.name())));
    }
    return new Command.Define(List.of(), moved);
  }

  public static Command renameColumn(
      Context context, Table table, TableColumn column, String name) {
    TableDraft draft = TableDraft.altering(context, table);
    draft.replace(column, column.as(column.id(), name));
    return Command.Define.put(draft.table());
  }

  public static Command renameConstraint(
      Context context, Table table, Constraint constraint, String name) {
    TableDraft draft = TableDraft.altering(context, table);
    draft.replace(
        constraint,
        switch (constraint) {
          case Constraint.Default old ->
              new Constraint.Default(old.id(), name, old.column(), old.value());
          case Constraint.Check old ->
              new Constraint.Check(old.id(), name, old.condition(), old.enabled(), old.untrusted());
          case Constraint.Index old -> old.named(name);
          case Constraint.ForeignKey old ->
              new Constraint.ForeignKey(
                  old.id(),
                  name,
                  old.columns(),
                  old.parent(),
                  old.parentColumns(),
                  old.onDelete(),
                  old.onUpdate(),
                  old.dialect(),
                  old.enabled(),
                  old.untrusted());
        });
    return Command.Define.put(draft.table());
  }

  public static CatalogObject withIdentity(CatalogObject object, Identity identity) {
    return switch (object) {
      case Database database -> new Database(identity, database.collation());
      case Schema _ -> new Schema(identity);
      case Table table ->
          new Table(
              identity,
              table.kind(),
              table.columns(),
              table.constraints(),
              table.partitioning(),
              table.facets());
      case View view -> new View(identity, view.code(), view.columns());
      case Routine routine ->
          new Routine(identity, routine.kind(), routine.code(), routine.header());
      case Trigger trigger -> trigger.with(identity, trigger.enabled());
      case Sequence sequence -> new Sequence(identity, sequence.type(), sequence.counter());
      case DataSource source ->
          new DataSource(
              identity,
              source.location(),
              source.replacesExisting(),
              source.credential(),
              source.endpoint(),
              source.region(),
              source.tokenEndpoint(),
              source.holdsTables());
      case Credential credential ->
          new Credential(identity, credential.principal(), credential.sealedSecret());
      case MasterKey _ -> new MasterKey(identity);
      case RemoteEngine _, EngineAssignment _ ->
          throw GeneralError.UNSUPPORTED.error("renaming an engine");
      case DatabasePrincipal principal ->
          new DatabasePrincipal(identity, principal.isRole(), principal.login());
      case Grant _ -> throw new IllegalArgumentException("a grant has no name to change");
      case Login login -> new Login(identity, login.verifier(), login.isEnabled());
      case Schedule _ -> throw new IllegalArgumentException("no statement renames a schedule");
      case FileFormat format -> new FileFormat(identity, format.layout());
      case ExternalTable table ->
          new ExternalTable(
              identity,
              table.columns(),
              table.dataSource(),
              table.fileFormat(),
              table.location(),
              table.partitionBy(),
              table.rejection(),
              table.mayChange(),
              table.located(),
              table.layout());
      case RoutinePackage moved ->
          new RoutinePackage(identity, moved.specification(), moved.body());
      case Synonym synonym -> new Synonym(identity, synonym.target());
      case UserType type -> new UserType(identity, type.isTable(), type.code(), type.shape());
    };
  }
}
