package io.tarn.runtime;

import com.google.common.collect.Iterables;
import io.tarn.analysis.Language;
import io.tarn.analysis.access.Ownership;
import io.tarn.catalog.DraftCatalog;
import io.tarn.ir.access.Actor;
import io.tarn.ir.access.Grants;
import io.tarn.ir.access.Principals;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.access.Refusals;
import io.tarn.ir.access.Rights;
import io.tarn.ir.access.RunsAs;
import io.tarn.ir.access.Standing;
import io.tarn.ir.error.AccessError;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Credential;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.DatabasePrincipal;
import io.tarn.ir.schema.EngineAssignment;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.FileFormat;
import io.tarn.ir.schema.Grant;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.MasterKey;
import io.tarn.ir.schema.RemoteEngine;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.schema.Schedule;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.schema.Synonym;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.schema.View;
import io.tarn.runtime.materialized.ViewGuard;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes one change to the catalog, if the actor may. Whatever statement it comes from, it is judged
 * by the objects that it makes, replaces and drops; a kind that is not named here is for
 * administrators.
 */
final class CatalogChange {
  private final Connection connection;
  private final Catalog catalog;
  private final Rights rights;
  private final Language language;
  private final Command.Define change;

  CatalogChange(Frame frame, Command.Define change) {
    this.connection = frame.connection();
    this.catalog = connection.catalog();
    this.rights = connection.rights();
    this.language = Language.of(frame.program().dialect());
    this.change = change;
  }

  void checkAndMake() {
    if (!rights.isAdministrator()) {
      change.dropped().reversed().forEach(this::requireDrop);
      change.put().forEach(this::requirePut);
    }
    make();
    if (!rights.isAdministrator()) {
      change.put().forEach(this::requireBorrowedRights);
    }
  }

  void make() {
    connection.transactions().requireWritable();
    connection.transactions().beforeWrite();
    for (CatalogObject object : Iterables.concat(change.dropped(), change.put())) {
      if (!DraftCatalog.isTemporary(object)) {
        connection.transactions().commitWaitingRows();
      }
      if (catalog.byId(object.id()) instanceof Table existing) {
        connection.transactions().lockWhole(existing);
      }
    }
    for (CatalogObject object : change.dropped()) {
      if (object.parent() >= 0 && !(object instanceof Grant)) {
        Grants.endingWith(catalog, object).forEach(connection.tables()::drop);
      }
      if (object instanceof Routine
          && EngineAssignment.of(catalog, object.id()) instanceof EngineAssignment own) {
        connection.tables().drop(own);
      }
      if (catalog.partialsOf(object) instanceof Table partials) {
        connection.tables().drop(partials);
      }
      connection.tables().drop(object);
    }
    change.put().forEach(this::put);
    change.put().forEach(connection.commitWork()::noteDefined);
    connection.outcome().counted(0);
  }

  private void put(CatalogObject object) {
    ViewGuard.check(catalog, object);
    CatalogObject old = catalog.byId(object.id());
    boolean isOwnable =
        object.parent() >= 0
            && (object instanceof Database
                || object instanceof Schema
                || catalog.byId(object.parent()) instanceof Schema)
            && !(object instanceof Trigger);
    long owner =
        old == null || !isOwnable || old.parent() == object.parent()
            ? Principals.NOBODY
            : Grants.ownerOf(catalog, old);
    connection.tables().put(connection.recycling().same(object));
    if (old == null && object instanceof ExternalTable && object.parent() < 0) {
      // It may have the id of one that was dropped.
      connection.rejectLog().clear(object.id());
    }
    if (object instanceof Schema schema && schema.isDropped()) {
      Grants.endingWith(catalog, schema).forEach(connection.tables()::drop);
    } else if (object instanceof Schedule && old == null) {
      own(object, rights.actor().principal());
    } else if (isOwnable && old == null) {
      created(object);
    } else if (owner != Principals.NOBODY) {
      moved(object, owner);
    } else if (isOwnable
        && Grants.ownership(catalog, object) == null
        && Ownership.lendsRights(catalog, object)) {
      own(object, Grants.ownerOf(catalog, object));
    }
  }

  private void created(CatalogObject object) {
    long creator = rights.actor().principal();
    boolean isFirstSchema = object instanceof Schema && object.name().equals(Schema.DEFAULT);
    if (!isFirstSchema && !goesToHolder(object)) {
      own(object, firstOwner(object, creator));
    }
    for (long container :
        new HashSet<>(List.of(Grants.databaseOf(catalog, object), object.parent()))) {
      for (Grant usual :
          Grants.on(catalog, Grants.ofDefaults(creator, container, Grants.kindOf(object)))) {
        Grant copy =
            Grants.make(
                connection.tables().newObjectId(),
                Grants.of(object.id()),
                usual.grantee(),
                usual.right(),
                0,
                usual.state(),
                usual.narrow());
        if (Grants.on(catalog, copy.subject()).stream()
            .noneMatch(other -> other.distinction().equals(copy.distinction()))) {
          connection.tables().put(copy);
        }
      }
    }
  }

  /** In Oracle, what an administrator makes in a user's schema is that user's, rights and all. */
  private long firstOwner(CatalogObject object, long creator) {
    return language.has(Language.Trait.USERS_HAVE_SCHEMAS)
            && rights.isAdministrator()
            && catalog.byId(object.parent()) instanceof Schema schema
        ? Grants.ownerOf(catalog, schema)
        : creator;
  }

  /** SQL Server drops the permissions on what changes its schema, and PostgreSQL keeps them. */
  private void moved(CatalogObject object, long owner) {
    if (language.has(Language.Trait.OWNERSHIP_CHAINS)) {
      Grants.on(catalog, Grants.of(object.id())).stream()
          .filter(grant -> grant.right() != Standing.OWNER)
          .forEach(connection.tables()::drop);
    }
    if (!goesToHolder(object) && Grants.ownership(catalog, object) == null) {
      own(object, owner);
    }
  }

  /**
   * In T-SQL an object belongs to its schema's owner, which only one who may alter the schema can
   * bring about.
   */
  private boolean goesToHolder(CatalogObject object) {
    return language.has(Language.Trait.OWNERSHIP_CHAINS)
        && !(object instanceof Table table && table.isMaterializedView())
        && (rights.isAdministrator()
            || (catalog.byId(object.parent()) instanceof Schema schema
                && rights.holds(Privilege.ALTER, schema)));
  }

  private void own(CatalogObject object, long owner) {
    connection
        .tables()
        .put(
            Grants.owning(
                catalog,
                connection.tables()::newObjectId,
                object,
                owner,
                language.has(Language.Trait.SCHEMAS_NEED_USAGE)));
  }

  /** The owner of a schema or database may drop whatever is in it. */
  private void requireDrop(CatalogObject object) {
    boolean allowed =
        switch (object) {
          case Login _, Grant _, RemoteEngine _, EngineAssignment _ -> false;
          case DataSource _, Credential _, MasterKey _, DatabasePrincipal _ ->
              goesWithItsDatabase(object);
          case Database _ -> rights.holds(Privilege.CONTROL, object);
          case Schedule _ -> rights.holds(Privilege.CONTROL, object) || goesWithItsDatabase(object);
          case Trigger _ -> rights.holds(Privilege.ALTER, object) || goesWithItsDatabase(object);
          default ->
              rights.holds(Privilege.CONTROL, object)
                  || goesWithItsDatabase(object)
                  || (catalog.byId(object.parent()) instanceof CatalogObject holder
                      && rights.holds(
                          object instanceof FileFormat
                              ? Privilege.ALTER_ANY_EXTERNAL_FILE_FORMAT
                              : Privilege.ALTER,
                          holder));
        };
    if (!allowed) {
      throw AccessError.MAY_NOT_DROP.error(object.name(), Refusals.kindOf(object));
    }
  }

  private boolean goesWithItsDatabase(CatalogObject object) {
    return catalog.byId(Grants.databaseOf(catalog, object)) instanceof Database database
        && change.dropped().contains(database);
  }

  private void requirePut(CatalogObject object) {
    CatalogObject old = catalog.byId(object.id());
    switch (object) {
      case Database database -> requireDatabase(database, (Database) old);
      case Trigger trigger -> requireTrigger(trigger, old);
      case Schema _,
          Schedule _,
          Table _,
          View _,
          Routine _,
          RoutinePackage _,
          Sequence _,
          Synonym _,
          UserType _,
          ExternalTable _,
          FileFormat _ -> {
        if (old != null) {
          rights.require(
              old.parent() == object.parent() ? Privilege.ALTER : Privilege.CONTROL, old);
        }
        if (old == null || old.parent() != object.parent()) {
          requireCreate(object);
        }
      }
      default -> rights.requireAdministrator("define a " + Refusals.kindOf(object));
    }
    if (object instanceof Table table) {
      requireTies(table, (Table) old);
    } else if (object instanceof ExternalTable table) {
      connection.lake().requireFilesOf(catalog, rights.actor(), table);
    }
  }

  private void requireDatabase(Database database, @Nullable Database old) {
    if (old != null) {
      rights.require(Privilege.CONTROL, old);
    } else if (!rights.holdsOnServer(Privilege.CREATE_ANY_DATABASE)) {
      throw AccessError.MAY_NOT_CREATE.error("CREATE DATABASE", "master", "to create database");
    }
    if (Actor.isTrustworthy(database) && (old == null || !Actor.isTrustworthy(old))) {
      rights.requireAdministrator("make a database trustworthy");
    }
  }

  /**
   * A trigger with a body of its own is in its table's ownership chain, so TRIGGER is too little.
   */
  private void requireTrigger(Trigger trigger, @Nullable CatalogObject old) {
    if (catalog.byId(trigger.table()) instanceof CatalogObject table) {
      rights.require(
          old == null && trigger.call() != null ? Privilege.TRIGGER : Privilege.ALTER, table);
    }
    if (old instanceof Trigger replaced) {
      rights.require(Privilege.ALTER, replaced);
    } else if (trigger.call() instanceof Trigger.Call call
        && catalog.byId(call.function()) instanceof Routine function) {
      rights.require(Privilege.EXECUTE, function);
    }
  }

  private void requireCreate(CatalogObject object) {
    CatalogObject holder = catalog.byId(object.parent());
    Privilege kind = privilegeToCreate(object);
    if (object.parent() < 0) {
      if (!(object instanceof Table table && table.kind() == Table.Kind.VARIABLE)
          && !rights.holds(Privilege.TEMPORARY, connection.database())) {
        throw AccessError.NOT_PERMITTED.error(
            "create temporary tables in database \"" + connection.database().name() + "\"");
      }
    } else if (holder instanceof Schema schema) {
      requireCreateIn(schema, kind);
    } else if (holder instanceof Database database && !rights.holds(kind, database)) {
      throw AccessError.MAY_NOT_CREATE.error(
          kind.words(), database.name(), "for database " + database.name());
    } else if (holder instanceof RoutinePackage) {
      rights.require(Privilege.ALTER, holder);
    } else if (holder == null
        && change.put().stream().noneMatch(other -> other.id() == object.parent())) {
      rights.requireAdministrator("define a " + Refusals.kindOf(object));
    }
  }

  /**
   * PostgreSQL asks for CREATE on the schema; SQL Server for ALTER on it, and for the kind in its
   * database.
   */
  private void requireCreateIn(Schema schema, Privilege kind) {
    if (rights.holds(Privilege.CREATE, schema)) {
      return;
    }
    if (catalog.byId(schema.parent()) instanceof Database database
        && !rights.holds(kind, database)) {
      throw AccessError.MAY_NOT_CREATE.error(
          kind.words(), database.name(), "for schema " + Refusals.nameOf(schema));
    } else if (!rights.holds(Privilege.ALTER, schema)) {
      throw AccessError.SCHEMA_CLOSED.error(schema.name(), Refusals.nameOf(schema));
    }
  }

  private static Privilege privilegeToCreate(CatalogObject object) {
    return switch (object) {
      case Schema _ -> Privilege.CREATE_SCHEMA;
      case Schedule _ -> Privilege.CREATE_SCHEDULE;
      case View _ -> Privilege.CREATE_VIEW;
      case Table table when table.isMaterializedView() -> Privilege.CREATE_VIEW;
      case Routine routine when routine.kind() != Routine.Kind.PROCEDURE ->
          Privilege.CREATE_FUNCTION;
      case Routine _, RoutinePackage _ -> Privilege.CREATE_PROCEDURE;
      case Synonym _ -> Privilege.CREATE_SYNONYM;
      case UserType _ -> Privilege.CREATE_TYPE;
      case FileFormat _ -> Privilege.ALTER_ANY_EXTERNAL_FILE_FORMAT;
      default -> Privilege.CREATE_TABLE;
    };
  }

  /**
   * A new foreign key tells which keys its parent has, and a partition shares its parent's rows.
   */
  private void requireTies(Table table, @Nullable Table old) {
    for (Constraint.ForeignKey key : table.constraints(Constraint.ForeignKey.class)) {
      boolean isNew =
          old == null || old.constraints().stream().noneMatch(each -> each.id() == key.id());
      if (isNew
          && key.parent() != table.id()
          && catalog.byId(key.parent()) instanceof Table parent) {
        rights.require(Privilege.REFERENCES, parent);
      }
    }
    if (table.facet(Facet.PartitionOf.class) instanceof Facet.PartitionOf place
        && catalog.byId(place.parent()) instanceof Table parent
        && (old == null || old.facet(Facet.PartitionOf.class) == null)) {
      rights.require(Privilege.CONTROL, old == null ? parent : old);
      rights.require(Privilege.ALTER, parent);
    }
  }

  /** Nobody may write code that would have rights which are not theirs to take. */
  private void requireBorrowedRights(CatalogObject object) {
    Actor borrowed =
        RunsAs.isDeclared(object)
            ? RunsAs.of(catalog, object)
            : Ownership.lendsRights(catalog, object) ? RunsAs.ofQuery(catalog, object) : null;
    if (borrowed != null && !rights.mayBecome(borrowed)) {
      throw AccessError.CANNOT_IMPERSONATE.error(Principals.nameOf(catalog, borrowed.principal()));
    }
  }
}
