package io.tarn.analysis.access;

import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.access.Actor;
import io.tarn.ir.access.FixedRole;
import io.tarn.ir.access.Principals;
import io.tarn.ir.access.RunsAs;
import io.tarn.ir.error.AccessError;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.DatabasePrincipal;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.AccessStatement;
import io.tarn.syntax.tree.Option;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The ways to act as another: EXECUTE AS, SET ROLE and SET SESSION AUTHORIZATION. */
public final class Impersonations {
  /** Takes a name, whether it is a login's, and whether REVERT may end it. */
  private static final SessionFunction BEGIN =
      new SessionFunction(
          "execute_as",
          true,
          true,
          (session, arguments) -> {
            String name = Objects.toString(arguments[0], "").stripTrailing();
            Actor actor =
                Objects.equals(arguments[1], true)
                    ? login(session, name)
                    : user(session, session.database(), name);
            session.impersonation().begin(actor, Objects.equals(arguments[2], true));
            return null;
          });

  private static final SessionFunction REVERT =
      new SessionFunction(
          "revert",
          true,
          true,
          (session, _) -> {
            session.impersonation().revert();
            return null;
          });

  private Impersonations() {}

  static Command begin(Context context, AccessStatement.ExecuteAs statement) {
    return new Command.Evaluate(
        BEGIN.call(
            Type.Simple.NULL,
            ExpressionBinder.procedural(context)
                .convert(statement.name(), Type.STRING, TypeRules.Conversion.CAST),
            statement.isLogin() ? Expr.TRUE : Expr.FALSE,
            statement.revertible() ? Expr.TRUE : Expr.FALSE));
  }

  static Command revert() {
    return new Command.Evaluate(REVERT.call(Type.Simple.NULL));
  }

  private static Actor login(SessionState session, String name) {
    long login = Principals.login(session.catalog(), name);
    if (login == Principals.NOBODY || !session.rights().mayBecome(new Actor(login, 0))) {
      throw AccessError.CANNOT_IMPERSONATE_LOGIN.error(name);
    }
    return new Actor(login, 0);
  }

  private static Actor user(SessionState session, Database database, String name) {
    Actor actor =
        Actor.within(
            session.catalog(), userNamed(session.catalog(), database, name), database.id());
    if (!session.rights().mayBecome(actor)) {
      throw AccessError.CANNOT_IMPERSONATE.error(name);
    }
    return actor;
  }

  private static long userNamed(Catalog catalog, Database database, String name) {
    long user = Principals.find(catalog, database.id(), name, true);
    if (user == Principals.NOBODY
        || user == Principals.PUBLIC
        || (catalog.byId(user) instanceof DatabasePrincipal local && local.isRole())) {
      throw AccessError.CANNOT_IMPERSONATE.error(name);
    }
    return user;
  }

  /** Records whose rights the options of a routine or trigger give it. */
  public static Identity declare(Context context, Identity identity, List<Option> options) {
    String runsAs = null;
    for (Option option : options) {
      String value = Objects.toString(option.text(), "");
      runsAs =
          switch (option.name()) {
            case "sql security" -> value.equals("invoker") ? null : RunsAs.DEFINER;
            case "execute as" ->
                switch (value) {
                  case "caller" -> null;
                  case "self" ->
                      Long.toString(context.uncached().session().rights().actor().principal());
                  default -> RunsAs.OWNER;
                };
            case "execute as user" ->
                Long.toString(
                    userNamed(Defining.catalog(context), context.names().database(), value));
            default -> runsAs;
          };
    }
    return Notes.with(identity, RunsAs.KEY, runsAs);
  }

  public static boolean isSetting(String name) {
    return name.equalsIgnoreCase("role") || name.equalsIgnoreCase("session_authorization");
  }

  public static String readSetting(SessionState session, String name) {
    if (name.equalsIgnoreCase("is_superuser")) {
      return session.rights().isAdministrator() ? "on" : "off";
    }
    long principal =
        name.equalsIgnoreCase("role")
            ? session.settings().number(Setting.ROLE)
            : session.impersonation().sessionUser();
    return principal == 0 ? "none" : Principals.nameOf(session.catalog(), principal);
  }

  /** Sets the role or the session's user; with no value, back to the login. */
  public static void changeSetting(
      SessionState session, String name, @Nullable String value, boolean local) {
    if (session.impersonation().isActive()) {
      throw AccessError.ROLE_IS_FIXED.error(name);
    }
    boolean isRole = name.equalsIgnoreCase("role");
    long chosen =
        value == null || (isRole && value.equals("none")) ? 0 : allowed(session, value, isRole);
    session.change(
        settings ->
            isRole
                ? settings.with(Setting.ROLE, chosen)
                : settings.with(Setting.ROLE, 0L).with(Setting.SESSION_USER, chosen),
        local);
  }

  private static long allowed(SessionState session, String name, boolean isRole) {
    Catalog catalog = session.catalog();
    long wanted = Principals.find(catalog, session.database().id(), name, false);
    if (wanted == Principals.NOBODY || wanted == Principals.PUBLIC) {
      throw AccessError.UNKNOWN_ROLE_TO_SET.error(name);
    }
    long asker = isRole ? session.impersonation().sessionUser() : session.impersonation().login();
    if (Principals.has(catalog, asker, FixedRole.SYSADMIN)
        || asker == wanted
        || (isRole && Principals.withRoles(catalog, asker, false).contains(wanted))) {
      return wanted;
    }
    throw isRole
        ? AccessError.CANNOT_IMPERSONATE_LOGIN.error(name)
        : AccessError.NOT_PERMITTED.error("set session authorization");
  }
}
