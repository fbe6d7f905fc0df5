package io.tarn.analysis.access;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.ddl.Notes;
import io.tarn.ir.access.FixedRole;
import io.tarn.ir.access.Grants;
import io.tarn.ir.access.Principals;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.LoginError;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Grant;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.PasswordVerifier;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.AccessStatement;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Binds the statements about logins and sessions, and hands on the others about access. */
public final class AccessStatements {
  private static final Pattern MD5_HASH = Pattern.compile("md5[0-9a-f]{32}");

  private static final Map<String, FixedRole> ATTRIBUTES =
      Map.of(
          "superuser",
          FixedRole.SYSADMIN,
          "createrole",
          FixedRole.SECURITYADMIN,
          "createdb",
          FixedRole.DBCREATOR);

  private static final SessionFunction KILL =
      new SessionFunction(
          "kill",
          true,
          false,
          (session, arguments) -> {
            long id = (Long) Objects.requireNonNull(arguments[0]);
            if (id == session.connectionId()) {
              throw LoginError.KILLS_ITSELF.error();
            }
            if (!session.rights().holdsOnServer(Privilege.ALTER_ANY_CONNECTION)) {
              throw LoginError.MAY_NOT_KILL.error();
            }
            if (!session.sessions().end(id)) {
              throw LoginError.UNKNOWN_SESSION.error(id);
            }
            return null;
          });

  private AccessStatements() {}

  public static Command bind(Context context, AccessStatement statement) {
    return switch (statement) {
      case AccessStatement.DefineLogin define -> define(context, define);
      case AccessStatement.DefineUser define -> Users.define(context, define);
      case AccessStatement.DropUser drop -> Users.drop(context, drop);
      case AccessStatement.Permit permit -> new Granting(context, permit).bind();
      case AccessStatement.Enrol enrol -> Memberships.bind(context, enrol);
      case AccessStatement.ChangeOwner change -> Ownership.change(context, change);
      case AccessStatement.Disown disown -> Ownership.disown(context, disown);
      case AccessStatement.ExecuteAs executeAs -> Impersonations.begin(context, executeAs);
      case AccessStatement.Revert _ -> Impersonations.revert();
      case AccessStatement.DropLogins drop -> drop(context, drop);
      case AccessStatement.Kill(int session, _) ->
          new Command.Evaluate(KILL.call(Type.Simple.NULL, Expr.bigint(session)));
    };
  }

  private static Command define(Context context, AccessStatement.DefineLogin statement) {
    Ledger ledger = new Ledger(context);
    long own = ledger.rights().actor().principal();
    String name =
        Objects.requireNonNullElse(statement.name(), Principals.nameOf(ledger.catalog(), own));
    boolean onlyPassword =
        statement.newName() == null
            && statement.enables() == null
            && statement.attributes().isEmpty();
    // SQL Server asks one who changes their own password for the old one.
    if (!onlyPassword
        || own != Principals.login(ledger.catalog(), name)
        || ledger.rights().actor().confinement() != 0
        || (statement.oldPassword() == null && context.has(Language.Trait.OWNERSHIP_CHAINS))) {
      requireManageable(ledger, name, statement.creates() ? "create role" : "alter role");
    }
    Login login = changed(context, statement, name);
    ledger.put(login);
    ATTRIBUTES.forEach((attribute, role) -> {
      if (statement.attributes().get(attribute) instanceof Boolean isOn) {
        setAttribute(ledger, login, role, isOn);
      }
    });
    statement.roles().forEach(role -> new Memberships(ledger).add(role, login.id()));
    return ledger.command();
  }

  private static void requireManageable(Ledger ledger, String name, String action) {
    if (!ledger.rights().holdsOnServer(Privilege.ALTER_ANY_LOGIN)
        || Principals.leadsToAdministrator(
            ledger.catalog(), Principals.login(ledger.catalog(), name))) {
      ledger.rights().requireAdministrator(action);
    }
  }

  private static void setAttribute(Ledger ledger, Login login, FixedRole role, boolean isOn) {
    if (isAdmin(login.name())) {
      if (!isOn) {
        throw LoginError.SPECIAL_LOGIN.error(login.name());
      }
    } else if (isOn) {
      if (role == FixedRole.SYSADMIN) {
        ledger.rights().requireAdministrator("create superusers");
      }
      ledger.record(Grants.SERVER, login.id(), role, 0, Grant.State.GRANTED);
    } else {
      ledger.membershipsOf(login.id()).stream()
          .filter(grant -> grant.right() == role)
          .forEach(ledger::drop);
    }
  }

  private static Login changed(
      Context context, AccessStatement.DefineLogin statement, String name) {
    Login login = statement.creates() ? fresh(context, name) : existing(context, name);
    if (statement.oldPassword() instanceof String old
        && !(login.verifier() instanceof PasswordVerifier present && present.matches(old))) {
      throw LoginError.WRONG_OLD_PASSWORD.error(name);
    }
    Identity identity = login.identity().modified();
    if (statement.attributes().get("inherit") instanceof Boolean inherits) {
      identity = Notes.with(identity, Principals.NO_INHERIT, inherits ? null : "");
    }
    if (statement.newName() instanceof String newName) {
      requireOrdinary(name);
      if (!newName.equalsIgnoreCase(name)) {
        requireFree(context, newName);
      }
      identity = identity.moved(CatalogObject.ROOT, newName);
    }
    return new Login(
        identity,
        statement.password() instanceof String password ? verifier(password) : login.verifier(),
        Objects.requireNonNullElse(statement.enables(), login.isEnabled()));
  }

  /** A client may have hashed the password itself, as psql's {@code \password} does. */
  private static @Nullable PasswordVerifier verifier(String password) {
    if (MD5_HASH.matcher(password).matches()) {
      throw GeneralError.UNSUPPORTED.error("a password that is hashed with MD5");
    }
    return PasswordVerifier.parse(password) instanceof PasswordVerifier hashed
        ? hashed
        : password.isEmpty() ? null : PasswordVerifier.of(password);
  }

  private static Login fresh(Context context, String name) {
    requireFree(context, name);
    return withoutPassword(context, name);
  }

  /**
   * The login admin is always there to its users, but is stored only once it has been changed or
   * served.
   */
  private static Login existing(Context context, String name) {
    if (find(context, name) instanceof Login login) {
      return login;
    }
    if (!isAdmin(name)) {
      throw LoginError.UNKNOWN_LOGIN.error(name, "alter");
    }
    return withoutPassword(context, Login.ADMIN);
  }

  private static Login withoutPassword(Context context, String name) {
    return new Login(
        Identity.of(context.uncached().newObjectId(false), CatalogObject.ROOT, name), null, true);
  }

  private static Command drop(Context context, AccessStatement.DropLogins statement) {
    SessionState session = context.uncached().session();
    Ledger ledger = new Ledger(context);
    for (String name : statement.names()) {
      requireManageable(ledger, name, "drop role");
      requireOrdinary(name);
      if (find(context, name) instanceof Login login) {
        if (login.name().equals(session.login())
            || login.id() == session.rights().actor().principal()
            || (statement.sparesConnected() && isConnected(session, login))) {
          throw LoginError.LOGIN_IN_USE.error(name);
        }
        Ownership.requireNothingOwned(session.catalog(), login, !statement.sparesConnected());
        ledger.drop(login);
      } else if (!statement.ifExists()) {
        throw LoginError.UNKNOWN_LOGIN.error(name, "drop");
      }
    }
    return ledger.command();
  }

  private static boolean isConnected(SessionState session, Login login) {
    return session.sessions().all(session.catalog()).stream()
        .anyMatch(each -> each.peer().login().equals(login.name()));
  }

  private static void requireFree(Context context, String name) {
    if (isAdmin(name)
        || name.equalsIgnoreCase("public")
        || FixedRole.named(name) != null
        || find(context, name) != null) {
      throw LoginError.LOGIN_EXISTS.error(name);
    }
  }

  private static void requireOrdinary(String name) {
    if (isAdmin(name)) {
      throw LoginError.SPECIAL_LOGIN.error(name);
    }
  }

  private static boolean isAdmin(String name) {
    return name.equalsIgnoreCase(Login.ADMIN);
  }

  private static @Nullable CatalogObject find(Context context, String name) {
    return context.names().find(CatalogObject.ROOT, Namespace.LOGIN, name);
  }
}
