package io.tarn.analysis.access;

import io.tarn.analysis.Context;
import io.tarn.ir.access.FixedRole;
import io.tarn.ir.access.Grants;
import io.tarn.ir.access.Principals;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.access.Right;
import io.tarn.ir.access.Rights;
import io.tarn.ir.access.Standing;
import io.tarn.ir.error.AccessError;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.DatabasePrincipal;
import io.tarn.ir.schema.Grant;
import io.tarn.ir.schema.Login;
import io.tarn.syntax.tree.AccessStatement;
import java.util.stream.Stream;

/** Binds the statements that add members to roles, and take them out. */
public final class Memberships {
  private final Ledger ledger;
  private final Catalog catalog;
  private final Database database;

  /** A role as a grant names it. A fixed one's subject is its database, or the server. */
  private record Role(String name, Right right, long subject, boolean isLocal) {}

  Memberships(Ledger ledger) {
    this.ledger = ledger;
    this.catalog = ledger.catalog();
    this.database = ledger.context().names().database();
  }

  public static Command bind(Context context, AccessStatement.Enrol statement) {
    Ledger ledger = new Ledger(context);
    Memberships memberships = new Memberships(ledger);
    for (String name : statement.roles()) {
      Role role = memberships.role(name);
      for (String member : statement.members()) {
        long principal = memberships.member(role, member);
        if (statement.adds()) {
          memberships.add(role, principal, statement.option());
        } else {
          memberships.remove(role, principal, statement.option());
        }
      }
    }
    return ledger.command();
  }

  /** Adds a login, which may be new, to a role. */
  void add(String role, long login) {
    add(role(role), login, false);
  }

  private Role role(String name) {
    long id = ledger.find(database.id(), name);
    Role role;
    if (id == Principals.NOBODY && FixedRole.named(name) instanceof FixedRole fixed) {
      role =
          new Role(
              name,
              fixed,
              fixed.isOfDatabase() ? database.id() : CatalogObject.ROOT,
              fixed.isOfDatabase());
    } else if (id == Principals.NOBODY
        || id == Principals.PUBLIC
        || (catalog.byId(id) instanceof DatabasePrincipal user && !user.isRole())) {
      throw AccessError.UNKNOWN_PRINCIPAL.error(name);
    } else {
      role =
          new Role(
              name, Standing.MEMBER, id, id > 0 && catalog.byId(id) instanceof DatabasePrincipal);
    }
    if (!mayManage(role)) {
      throw AccessError.MAY_NOT_ENROL.error(name);
    }
    return role;
  }

  private boolean mayManage(Role role) {
    Rights rights = ledger.rights();
    if (rights.isAdministrator()) {
      return true;
    } else if (role.isLocal()) {
      return rights.holds(
              role.right() instanceof FixedRole ? Privilege.CONTROL : Privilege.ALTER_ANY_ROLE,
              database)
          || rights.administers(role.right(), Grants.of(role.subject()));
    }
    return rights.actor().confinement() == 0
        && role.right() != FixedRole.SYSADMIN
        && !Principals.leadsToAdministrator(catalog, role.subject())
        && (rights.administers(role.right(), Grants.of(role.subject()))
            || (role.right() == Standing.MEMBER
                && rights.holdsOnServer(Privilege.ALTER_ANY_LOGIN)));
  }

  /** A database's own principals cannot join the roles of the whole home. */
  private long member(Role role, String name) {
    long member = ledger.principal(database.id(), name);
    member = role.isLocal() ? member : Principals.loginOf(catalog, member);
    if (member == Principals.PUBLIC
        || (!role.isLocal() && member > 0 && !(catalog.byId(member) instanceof Login))) {
      throw AccessError.UNKNOWN_PRINCIPAL.error(name);
    }
    return member;
  }

  private void add(Role role, long member, boolean option) {
    if (role.right() == Standing.MEMBER
        && Principals.withRoles(catalog, role.subject(), false).contains(member)) {
      throw AccessError.CIRCULAR_MEMBERSHIP.error(role.name(), Principals.nameOf(catalog, member));
    }
    ledger.record(
        Grants.of(role.subject()),
        member,
        role.right(),
        0,
        option ? Grant.State.GRANTABLE : Grant.State.GRANTED);
  }

  private void remove(Role role, long member, boolean onlyOption) {
    long login = Principals.loginOf(catalog, member);
    Stream.of(member, login, Principals.userOf(catalog, login, database.id()))
        .distinct()
        .flatMap(each -> ledger.membershipsOf(each).stream())
        .filter(grant ->
            grant.right() == role.right() && grant.subject().equals(Grants.of(role.subject())))
        .forEach(grant -> {
          if (onlyOption) {
            ledger.put(grant.with(Grant.State.GRANTED));
          } else {
            ledger.drop(grant);
          }
        });
  }
}
