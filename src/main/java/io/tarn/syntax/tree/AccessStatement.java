package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement about who may connect, who may do what, or who is connected. */
public sealed interface AccessStatement extends Statement {
  /**
   * CREATE or ALTER of a login, a user or a role. What is null stays as it is.
   *
   * @param name null for the connection's own login
   * @param password empty to have none
   * @param oldPassword what the present password must be
   * @param attributes superuser, createdb, createrole and inherit
   * @param roles those that a new one joins
   */
  record DefineLogin(
      boolean creates,
      @Nullable String name,
      @Nullable String newName,
      @Nullable String password,
      @Nullable String oldPassword,
      @Nullable Boolean enables,
      Map<String, Boolean> attributes,
      List<String> roles,
      Position position)
      implements AccessStatement {
    @Override
    public String toString() {
      return "the definition of the login " + name;
    }
  }

  /**
   * DROP of logins, users or roles.
   *
   * @param sparesConnected whether one that is logged in is refused, as DROP LOGIN has it
   */
  record DropLogins(
      List<String> names, boolean ifExists, boolean sparesConnected, Position position)
      implements AccessStatement {}

  record Kill(int session, Position position) implements AccessStatement {}

  /** CREATE of a database's user or role; with a new name, ALTER. */
  record DefineUser(
      String name,
      boolean isRole,
      @Nullable String login,
      @Nullable String newName,
      Position position)
      implements AccessStatement {}

  record DropUser(String name, boolean isRole, boolean ifExists, Position position)
      implements AccessStatement {}

  /** What is done to a privilege. */
  enum Verb {
    GRANT,
    DENY,
    REVOKE
  }

  /** What a statement calls a securable. */
  enum Kind {
    OBJECT,
    TABLE,
    SEQUENCE,
    FUNCTION,
    PROCEDURE,
    ROUTINE,
    TYPE,
    SCHEMA,
    DATABASE,
    SERVER,
    DATA_SOURCE,
    CREDENTIAL,
    ENGINE,
    MOUNT,
    USER,
    LOGIN
  }

  /** Objects by name; or {@code all} those of a kind, in the schemas that are named. */
  record Securables(Kind kind, boolean all, List<RoutineStatement.Reference> names) {}

  /** Whose later objects ALTER DEFAULT PRIVILEGES is about, and where. */
  record Defaults(List<String> creators, List<String> schemas) {}

  /**
   * GRANT, DENY or REVOKE of privileges.
   *
   * @param option whether the grant option is given too, or is all that is revoked
   * @param subject null for the current database or the server
   */
  record Permit(
      Verb verb,
      boolean option,
      List<String> privileges,
      @Nullable Securables subject,
      @Nullable Defaults defaults,
      List<String> grantees,
      @Nullable String grantor,
      boolean cascade,
      Position position)
      implements AccessStatement {}

  /** Adds members to roles, or takes them out. The option is that of {@link Permit}. */
  record Enrol(
      boolean adds, List<String> roles, List<String> members, boolean option, Position position)
      implements AccessStatement {}

  /** No owner means that of the schema. */
  record ChangeOwner(Securables subject, @Nullable String owner, Position position)
      implements AccessStatement {}

  /** REASSIGN OWNED; with no heir, DROP OWNED. */
  record Disown(List<String> owners, @Nullable String heir, Position position)
      implements AccessStatement {}

  record ExecuteAs(Expression name, boolean isLogin, boolean revertible, Position position)
      implements AccessStatement {}

  record Revert(Position position) implements AccessStatement {}
}
