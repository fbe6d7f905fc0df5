package io.tarn.analysis.session;

import io.tarn.analysis.Context;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.LoginError;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.PasswordVerifier;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.AccessStatement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Binds the statements about logins and sessions. */
public final class AccessStatements {
  private static final Pattern MD5_HASH = Pattern.compile("md5[0-9a-f]{32}");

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
            if (!session.sessions().end(id)) {
              throw LoginError.UNKNOWN_SESSION.error(id);
            }
            return null;
          });

  private AccessStatements() {}

  public static Command bind(Context context, AccessStatement statement) {
    return switch (statement) {
      case AccessStatement.DefineLogin define -> Command.Define.put(define(context, define));
      case AccessStatement.DropLogins drop -> drop(context, drop);
      case AccessStatement.Kill(int session, _) ->
          new Command.Evaluate(KILL.call(Type.Simple.NULL, Expr.bigint(session)));
    };
  }

  private static Login define(Context context, AccessStatement.DefineLogin statement) {
    String name =
        Objects.requireNonNullElse(statement.name(), context.uncached().session().login());
    Login login = statement.creates() ? fresh(context, name) : existing(context, name);
    if (statement.oldPassword() instanceof String old
        && !(login.verifier() instanceof PasswordVerifier present && present.matches(old))) {
      throw LoginError.WRONG_OLD_PASSWORD.error(name);
    }
    Identity identity = login.identity().modified();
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
    Set<CatalogObject> dropped = new LinkedHashSet<>();
    for (String name : statement.names()) {
      requireOrdinary(name);
      if (find(context, name) instanceof Login login) {
        if (login.name().equals(session.login())
            || (statement.sparesConnected() && isConnected(session, login))) {
          throw LoginError.LOGIN_IN_USE.error(name);
        }
        dropped.add(login);
      } else if (!statement.ifExists()) {
        throw LoginError.UNKNOWN_LOGIN.error(name, "drop");
      }
    }
    return new Command.Define(List.copyOf(dropped), List.of());
  }

  private static boolean isConnected(SessionState session, Login login) {
    return session.sessions().all(session.catalog()).stream()
        .anyMatch(each -> each.peer().login().equals(login.name()));
  }

  private static void requireFree(Context context, String name) {
    if (isAdmin(name) || find(context, name) != null) {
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
