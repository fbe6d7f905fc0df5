package io.tarn.analysis.access;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.ir.access.FixedRole;
import io.tarn.ir.access.Grants;
import io.tarn.ir.access.Principals;
import io.tarn.ir.access.Right;
import io.tarn.ir.access.Rights;
import io.tarn.ir.error.AccessError;
import io.tarn.ir.error.LoginError;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Grant;
import io.tarn.ir.session.SessionState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The grants as one statement changes them. It is bound anew each time, so it reads the catalog
 * freely.
 */
final class Ledger {
  private final Context context;
  private final SessionState session;
  private final Map<Long, CatalogObject> dropped = new LinkedHashMap<>();
  private final Map<Long, CatalogObject> put = new LinkedHashMap<>();

  Ledger(Context context) {
    this.context = context;
    this.session = context.uncached().session();
  }

  Context context() {
    return context;
  }

  Catalog catalog() {
    return session.catalog();
  }

  Rights rights() {
    return session.rights();
  }

  long newId() {
    return context.uncached().newObjectId(false);
  }

  boolean isNarrow() {
    return context.has(Language.Trait.SCHEMAS_NEED_USAGE);
  }

  /** T-SQL's names are first those of a database's users, and the others' those of logins. */
  long find(long database, String name) {
    return switch (name) {
      case "current_user", "current_role" -> rights().actor().principal();
      case "session_user" -> session.impersonation().sessionUser();
      default ->
          Principals.find(catalog(), database, name, context.has(Language.Trait.OWNERSHIP_CHAINS));
    };
  }

  long principal(long database, String name) {
    long found = find(database, name);
    if (found != Principals.NOBODY) {
      return found;
    }
    throw FixedRole.named(name) == null
        ? AccessError.UNKNOWN_PRINCIPAL.error(name)
        : LoginError.SPECIAL_LOGIN.error(name);
  }

  /** Whether two principals are the same, or are a login and its user. */
  boolean areAlike(long one, long other) {
    return Principals.loginOf(catalog(), one) == Principals.loginOf(catalog(), other);
  }

  List<Grant> on(String subject) {
    return pending(
        Grants.on(catalog(), subject),
        grant -> !grant.isMembership() && grant.subject().equals(subject));
  }

  List<Grant> membershipsOf(long member) {
    return pending(
        Grants.membershipsOf(catalog(), member),
        grant -> grant.isMembership() && grant.grantee() == member);
  }

  private List<Grant> pending(List<Grant> stored, Predicate<Grant> belongs) {
    return Stream.concat(
            stored.stream()
                .filter(grant -> !dropped.containsKey(grant.id()) && !put.containsKey(grant.id())),
            put.values().stream()
                .filter(Grant.class::isInstance)
                .map(Grant.class::cast)
                .filter(belongs))
        .toList();
  }

  /** Records a grant, in the place of what the same grantor said before. A grant option is kept. */
  void record(String subject, long grantee, Right right, long grantor, Grant.State state) {
    Grant wanted = Grants.make(0, subject, grantee, right, grantor, state, isNarrow());
    Grant old =
        (wanted.isMembership() ? membershipsOf(grantee) : on(subject))
            .stream()
                .filter(grant -> grant.distinction().equals(wanted.distinction()))
                .findFirst()
                .orElse(null);
    boolean keeps = old != null && old.gives() && wanted.gives();
    put(
        Grants.make(
            old == null ? newId() : old.id(),
            subject,
            grantee,
            right,
            grantor,
            keeps && old != null && old.state() == Grant.State.GRANTABLE ? old.state() : state,
            isNarrow() && (!keeps || (old != null && old.narrow()))));
  }

  void put(CatalogObject object) {
    put.put(object.id(), object);
  }

  void drop(CatalogObject object) {
    put.remove(object.id());
    if (catalog().byId(object.id()) != null) {
      dropped.put(object.id(), object);
    }
  }

  Command command() {
    return new DefinitionCommand.Entitle(
        new Command.Define(List.copyOf(dropped.values()), List.copyOf(put.values())));
  }
}
