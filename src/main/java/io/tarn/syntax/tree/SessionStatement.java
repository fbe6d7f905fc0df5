package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's statements about the connection. Names of settings are in lower case. */
public sealed interface SessionStatement extends Statement {
  /** How a transaction runs, as settings such as {@code transaction_isolation} and their values. */
  record Begin(boolean saysStart, Map<String, String> modes, Position position)
      implements SessionStatement {}

  record End(boolean commits, boolean chains, Position position) implements SessionStatement {}

  record Save(String name, Position position) implements SessionStatement {}

  /** ROLLBACK TO, or else RELEASE. */
  record Leave(String name, boolean undoes, Position position) implements SessionStatement {}

  /**
   * SET in all its forms.
   *
   * @param values the items of each setting's value; none for DEFAULT
   */
  record Configure(Map<String, List<String>> values, boolean local, Position position)
      implements SessionStatement {}

  /** With no name, all. */
  record Reset(@Nullable String name, Position position) implements SessionStatement {}

  /** With no name, all. */
  record Show(@Nullable String name, Position position) implements SessionStatement {}

  record Prepare(String name, List<TypeName> types, Source text, Position position)
      implements SessionStatement {}

  record Execute(String name, List<Expression> arguments, Position position)
      implements SessionStatement {}

  /** With no name, all. */
  record Deallocate(@Nullable String name, Position position) implements SessionStatement {}

  /** What it discards is all, plans, sequences or temp. */
  record Discard(String what, Position position) implements SessionStatement {}

  /** UNLISTEN, which pools send. It has nothing to do, since LISTEN is refused. */
  record Unlisten(Position position) implements SessionStatement {}

  /**
   * ALTER DATABASE or ALTER ROLE with SET or RESET.
   *
   * @param name null for all
   * @param values none to reset it
   */
  record Store(
      @Nullable String role,
      @Nullable String database,
      @Nullable String name,
      List<String> values,
      Position position)
      implements SessionStatement {}
}
