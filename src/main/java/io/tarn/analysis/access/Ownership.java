package io.tarn.analysis.access;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.ddl.Modules;
import io.tarn.ir.access.Actor;
import io.tarn.ir.access.FixedRole;
import io.tarn.ir.access.Grants;
import io.tarn.ir.access.Principals;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.access.Refusals;
import io.tarn.ir.access.RunsAs;
import io.tarn.ir.access.Standing;
import io.tarn.ir.error.AccessError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Grant;
import io.tarn.ir.schema.Schedule;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.syntax.tree.AccessStatement;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the statements that give objects another owner. */
public final class Ownership {
  private Ownership() {}

  static Command change(Context context, AccessStatement.ChangeOwner statement) {
    Ledger ledger = new Ledger(context);
    Subject.objects(context, statement.subject())
        .forEach(object -> give(ledger, object, statement.owner()));
    return ledger.command();
  }

  public static Command change(Context context, CatalogObject object, String owner) {
    Ledger ledger = new Ledger(context);
    give(ledger, object, owner);
    return ledger.command();
  }

  /** Gives a new object the owner that its statement names, if it names one. */
  public static Command after(
      Context context, Command creation, long object, @Nullable String owner) {
    return owner == null
        ? creation
        : new Command.Steps(
            List.of(
                Deferred.of(creation),
                context.defer(later ->
                    change(
                        later,
                        Objects.requireNonNull(Defining.catalog(later).byId(object)),
                        owner))));
  }

  /** With no name, the object goes back to the owner of its schema. */
  private static void give(Ledger ledger, CatalogObject object, @Nullable String name) {
    Catalog catalog = ledger.catalog();
    long database = Grants.databaseOf(catalog, object);
    if (object.parent() < 0) {
      return;
    } else if (!(object instanceof Database
            || object instanceof Schema
            || object instanceof Schedule
            || catalog.byId(object.parent()) instanceof Schema)
        || object instanceof Trigger) {
      throw GeneralError.UNSUPPORTED.error("an owner of a " + Refusals.kindOf(object));
    }
    CatalogObject holder = Objects.requireNonNullElse(catalog.byId(object.parent()), object);
    long owner =
        name == null
            ? Grants.ownerOf(catalog, holder)
            : ledger.principal(
                object instanceof Database ? CatalogObject.ROOT : database,
                FixedRole.named(name) == FixedRole.DB_OWNER ? Schema.DEFAULT : name);
    if (owner == Principals.PUBLIC) {
      throw AccessError.UNKNOWN_PRINCIPAL.error("public");
    }
    ledger.rights().require(Privilege.CONTROL, object);
    // What has its owner's rights has them outside its database too.
    Actor recipient =
        object instanceof Schema
            ? Actor.within(catalog, owner, database)
            : Actor.of(catalog, owner);
    if (!ledger.rights().mayBecome(recipient)) {
      throw AccessError.CANNOT_IMPERSONATE.error(Principals.nameOf(catalog, owner));
    }
    if (ledger.context().has(Language.Trait.OWNERSHIP_CHAINS)
        && !(object instanceof Database)
        && owner != Grants.ownerOf(catalog, object)) {
      ledger.on(Grants.of(object.id())).stream()
          .filter(grant -> grant.right() != Standing.OWNER)
          .forEach(ledger::drop);
    }
    if (name != null || lendsRights(catalog, object)) {
      withSequences(catalog, object)
          .forEach(each ->
              ledger.put(Grants.owning(catalog, ledger::newId, each, owner, ledger.isNarrow())));
    } else if (Grants.ownership(catalog, object) instanceof Grant own) {
      ledger.drop(own);
    }
  }

  /**
   * Whether an object's code has all its owner's rights. It then keeps an owner of its own, or it
   * would gain rights when its schema is given away.
   */
  public static boolean lendsRights(Catalog catalog, CatalogObject object) {
    return !(Modules.codeOf(object) instanceof Code code
            && Language.of(code.dialect()).has(Language.Trait.OWNERSHIP_CHAINS))
        && (RunsAs.isDeclared(object) || RunsAs.ofQuery(catalog, object) != null);
  }

  private static Stream<CatalogObject> withSequences(Catalog catalog, CatalogObject object) {
    List<Facet.OwnedSequence> owned =
        object instanceof Table table ? table.facets(Facet.OwnedSequence.class) : List.of();
    return Stream.concat(
        Stream.of(object),
        owned.stream().map(each -> catalog.byId(each.sequence())).filter(Objects::nonNull));
  }

  /** REASSIGN OWNED and DROP OWNED, which work within the current database. */
  static Command disown(Context context, AccessStatement.Disown statement) {
    Ledger ledger = new Ledger(context);
    Catalog catalog = ledger.catalog();
    long database = context.names().database().id();
    for (String name : statement.owners()) {
      long owner = ledger.principal(database, name);
      if (owner < 0
          || ledger.rights().actor().confinement() != 0
          || !ledger.rights().includes(owner)) {
        throw AccessError.NOT_PERMITTED.error(
            statement.heir() == null ? "drop objects" : "reassign objects");
      }
      for (Grant grant : Grants.all(catalog).filter(each -> !each.isMembership()).toList()) {
        CatalogObject object = Grants.objectOf(catalog, grant);
        if (object != null
            && !(object instanceof Database)
            && Grants.databaseOf(catalog, object) != database) {
          continue;
        }
        if (grant.right() == Standing.OWNER && grant.grantee() == owner && object != null) {
          if (statement.heir() == null) {
            throw GeneralError.UNSUPPORTED
                .error("DROP OWNED for a role that still owns objects")
                .withHint("Use REASSIGN OWNED first.");
          }
          give(ledger, object, statement.heir());
        } else if (statement.heir() == null
            && grant.gives()
            && (grant.grantee() == owner || grant.grantor() == owner)) {
          ledger.drop(grant);
        }
      }
    }
    return ledger.command();
  }

  /** PostgreSQL keeps a role that has privileges, too. */
  static void requireNothingOwned(Catalog catalog, CatalogObject principal, boolean orGranted) {
    Grants.all(catalog)
        .filter(grant ->
            grant.grantor() == principal.id()
                || (grant.grantee() == principal.id()
                    && (grant.right() == Standing.OWNER || (orGranted && !grant.isMembership()))))
        .findFirst()
        .ifPresent(grant -> {
          String subject =
              Grants.objectOf(catalog, grant) instanceof CatalogObject object
                  ? Subject.of(catalog, object).title()
                  : grant.subject();
          throw AccessError.PRINCIPAL_IN_USE
              .error(principal.name(), subject)
              .withDetail(
                  (grant.right() == Standing.OWNER ? "owner of " : "privileges for ") + subject);
        });
  }
}
