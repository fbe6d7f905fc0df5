package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement about who may connect, or who is connected. */
public sealed interface AccessStatement extends Statement {
  /**
   * CREATE or ALTER of a login, a user or a role. What is null stays as it is.
   *
   * @param name null for the connection's own login
   * @param password empty to have none
   * @param oldPassword what the present password must be
   */
  record DefineLogin(
      boolean creates,
      @Nullable String name,
      @Nullable String newName,
      @Nullable String password,
      @Nullable String oldPassword,
      @Nullable Boolean enables,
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
}
