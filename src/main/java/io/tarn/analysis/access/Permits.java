package io.tarn.analysis.access;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.ir.access.Actor;
import io.tarn.ir.access.Grants;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.access.Refusals;
import io.tarn.ir.access.Rights;
import io.tarn.ir.access.RunsAs;
import io.tarn.ir.access.Securable;
import io.tarn.ir.error.AccessError;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Synonym;
import io.tarn.ir.session.SessionState;
import io.tarn.syntax.tree.Name;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Checks the uses that a statement makes of objects. Each answer is an assumption of the bound
 * statement, which is how a revoke reaches cached plans and compiled code.
 */
public final class Permits {
  private final Context context;

  public Permits(Context context) {
    this.context = context;
  }

  public boolean isAdministrator() {
    return observe(rights -> rights.isAdministrator());
  }

  /** Takes what was tried, in words that follow "permission denied to". */
  public void requireAdministrator(String action) {
    if (!isAdministrator()) {
      throw AccessError.NOT_PERMITTED.error(action);
    }
  }

  /** Checks a right that the user must have in person, whatever code asks for it. */
  public void requireOwn(Privilege privilege, CatalogObject object) {
    if (!hasOwn(privilege, object)) {
      throw Refusals.denied(context.uncached().session().rights(), privilege, object);
    }
  }

  public boolean hasOwn(Privilege privilege, CatalogObject object) {
    return object.parent() < 0 || observe(rights -> rights.holds(privilege, object));
  }

  /** Checks a use of rows, of a routine or of a sequence, which the code around may vouch for. */
  public void require(Privilege privilege, CatalogObject object) {
    require(List.of(privilege), object, null);
  }

  /** The same where any one of several privileges is enough, and the name may be a synonym's. */
  public void require(List<Privilege> enough, CatalogObject object, @Nullable Name written) {
    if (object.parent() < 0
        || context.onlyTellsColumns()
        || observe(rights -> allows(rights, enough, object))
        || (written != null
            && context.names().find(written, Namespace.OBJECT) instanceof Synonym synonym
            && observe(rights ->
                allows(rights, enough, synonym) && isChained(rights.catalog(), synonym, object)))) {
      return;
    }
    throw Refusals.denied(
        rightsFor(context.uncached().session().rights(), object), enough.getFirst(), object);
  }

  public void requireCall(Routine routine, @Nullable Name written) {
    require(Securable.of(routine).usual(), routine, written);
  }

  /** What a call of a procedure runs, if it may. */
  public Command.Stored stored(Routine routine, @Nullable Name written) {
    requireCall(routine, written);
    return new Command.Stored(routine);
  }

  private boolean allows(Rights user, List<Privilege> enough, CatalogObject object) {
    Rights rights = rightsFor(user, object);
    return rights.isAdministrator()
        || !Collections.disjoint(rights.held(object), enough)
        || (context.has(Language.Trait.OWNERSHIP_CHAINS)
            && context.module() instanceof CatalogObject module
            && isChained(rights.catalog(), module, object));
  }

  /** A chain holds within one database, as with SQL Server's DB_CHAINING off. */
  private static boolean isChained(Catalog catalog, CatalogObject user, CatalogObject used) {
    return user.parent() > CatalogObject.ROOT
        && Grants.ownerOf(catalog, user) == Grants.ownerOf(catalog, used)
        && Grants.databaseOf(catalog, user) == Grants.databaseOf(catalog, used);
  }

  /** A view of PostgreSQL's reads relations as its owner, but calls functions as its reader. */
  private Rights rightsFor(Rights rights, CatalogObject object) {
    return !(object instanceof Routine) && viewOwner(rights.catalog()) instanceof Actor owner
        ? new Rights(rights.catalog(), owner)
        : rights;
  }

  private @Nullable Actor viewOwner(Catalog catalog) {
    // One that is being created has no owner yet.
    return context.module() instanceof CatalogObject module
            && !context.has(Language.Trait.OWNERSHIP_CHAINS)
            && catalog.byId(module.id()) != null
        ? RunsAs.ofQuery(catalog, module)
        : null;
  }

  /** On whose behalf the statement opens files. No ownership chain reaches those. */
  public Actor actor() {
    return observe(
        rights -> viewOwner(rights.catalog()) instanceof Actor owner ? owner : rights.actor());
  }

  /** An external table opens its files on behalf of its owner. */
  public Actor actor(ExternalTable table) {
    return observe(rights ->
        RunsAs.owner(rights.catalog(), table) instanceof Actor owner ? owner : rights.actor());
  }

  private <T> T observe(Function<Rights, T> question) {
    return context.observeSession(new Answer<>(question));
  }

  /**
   * Settings change far more often than rights do, and each change has every assumption checked.
   */
  private static final class Answer<T> implements Function<SessionState, T> {
    private final Function<Rights, T> question;
    private @Nullable Rights asked;
    private @Nullable T given;

    Answer(Function<Rights, T> question) {
      this.question = question;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public T apply(SessionState session) {
      Rights rights = session.rights();
      if (given == null || rights != asked) {
        given = question.apply(rights);
        asked = rights;
      }
      return given;
    }
  }
}
