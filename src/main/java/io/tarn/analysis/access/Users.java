package io.tarn.analysis.access;

import io.tarn.analysis.Context;
import io.tarn.ir.access.FixedRole;
import io.tarn.ir.access.Grants;
import io.tarn.ir.access.Principals;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.access.Standing;
import io.tarn.ir.error.AccessError;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.DatabasePrincipal;
import io.tarn.ir.schema.Grant;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Schema;
import io.tarn.syntax.tree.AccessStatement;
import java.util.Locale;
import java.util.Set;

/** Binds the statements on a database's own users and roles. */
final class Users {
  private Users() {}

  static Command define(Context context, AccessStatement.DefineUser statement) {
    Ledger ledger = new Ledger(context);
    Database database = requireRight(ledger, statement.isRole());
    if (statement.newName() instanceof String newName) {
      DatabasePrincipal old = require(ledger, statement.name(), statement.isRole());
      if (!newName.equalsIgnoreCase(old.name())) {
        requireFree(ledger, database, newName);
      }
      ledger.put(
          new DatabasePrincipal(
              old.identity().moved(database.id(), newName), old.isRole(), old.login()));
      return ledger.command();
    }
    requireFree(ledger, database, statement.name());
    long login = statement.login() instanceof String name ? login(ledger, database, name) : 0;
    DatabasePrincipal created =
        new DatabasePrincipal(
            Identity.of(ledger.newId(), database.id(), statement.name()),
            statement.isRole(),
            login);
    ledger.put(created);
    if (login != 0) {
      ledger.record(Grants.of(created.id()), login, Standing.MEMBER, 0, Grant.State.GRANTED);
    }
    if (!statement.isRole()) {
      ledger.record(
          Grants.of(database.id()), created.id(), Privilege.CONNECT, 0, Grant.State.GRANTED);
    }
    return ledger.command();
  }

  private static long login(Ledger ledger, Database database, String name) {
    long login = Principals.login(ledger.catalog(), name);
    if (login == Principals.NOBODY) {
      throw AccessError.INVALID_LOGIN.error(name);
    }
    long user = Principals.userOf(ledger.catalog(), login, database.id());
    if (login == Principals.ADMIN || user != login) {
      throw AccessError.LOGIN_HAS_USER.error(
          user == login ? Schema.DEFAULT : Principals.nameOf(ledger.catalog(), user));
    }
    return login;
  }

  static Command drop(Context context, AccessStatement.DropUser statement) {
    Ledger ledger = new Ledger(context);
    Database database = requireRight(ledger, statement.isRole());
    if (statement.ifExists()
        && ledger.catalog().find(database.id(), Namespace.PRINCIPAL, statement.name()) == null) {
      return Command.NOTHING;
    }
    DatabasePrincipal principal = require(ledger, statement.name(), statement.isRole());
    Ownership.requireNothingOwned(ledger.catalog(), principal, false);
    if (principal.isRole()
        && Grants.all(ledger.catalog())
            .anyMatch(grant ->
                grant.isMembership() && grant.subject().equals(Grants.of(principal.id())))) {
      throw AccessError.ROLE_HAS_MEMBERS.error(principal.name());
    }
    ledger.drop(principal);
    return ledger.command();
  }

  private static Database requireRight(Ledger ledger, boolean isRole) {
    Database database = ledger.context().names().database();
    if (!ledger
        .rights()
        .holds(isRole ? Privilege.ALTER_ANY_ROLE : Privilege.ALTER_ANY_USER, database)) {
      throw AccessError.NOT_PERMITTED.error("perform this action");
    }
    return database;
  }

  private static DatabasePrincipal require(Ledger ledger, String name, boolean isRole) {
    if (ledger.catalog().find(ledger.context().names().database().id(), Namespace.PRINCIPAL, name)
            instanceof DatabasePrincipal found
        && found.isRole() == isRole) {
      return found;
    }
    throw AccessError.UNKNOWN_PRINCIPAL.error(name);
  }

  private static void requireFree(Ledger ledger, Database database, String name) {
    if (ledger.catalog().find(database.id(), Namespace.PRINCIPAL, name) != null
        || FixedRole.named(name) != null
        || Set.of("public", Schema.DEFAULT, "guest", "sys", Login.ADMIN)
            .contains(name.toLowerCase(Locale.ROOT))) {
      throw AccessError.PRINCIPAL_EXISTS.error(name);
    }
  }
}
