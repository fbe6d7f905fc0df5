package io.tarn.syntax.tsql;

import io.tarn.ir.error.Position;
import io.tarn.ir.schema.Schema;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.AccessStatement;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** T-SQL's statements on users and roles, and those that act as one. */
final class TsqlPrincipals {
  private final Grammar grammar;
  private final Tokens tokens;
  private final Position position;

  TsqlPrincipals(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.position = tokens.position();
  }

  static boolean isAt(Tokens tokens) {
    return (tokens.at("create") || tokens.at("alter") || tokens.at("drop"))
        && (tokens.peek(1).is("user")
            || tokens.peek(1).is("role")
            || (tokens.peek(1).is("server") && tokens.peek(2).is("role")));
  }

  Statement definition() {
    String verb = tokens.word();
    boolean ofServer = tokens.accept("server");
    boolean isRole = tokens.word().equals("role");
    boolean ifExists = verb.equals("drop") && tokens.accept("if", "exists");
    String name = tokens.identifier();
    if (verb.equals("drop")) {
      return ofServer
          ? new AccessStatement.DropLogins(List.of(name), ifExists, true, position)
          : new AccessStatement.DropUser(name, isRole, ifExists, position);
    } else if (verb.equals("alter")) {
      return alter(name, isRole, ofServer);
    } else if (!isRole) {
      return user(name);
    }
    String owner = tokens.accept("authorization") ? tokens.identifier() : null;
    if (owner != null && !owner.equalsIgnoreCase(Schema.DEFAULT) && !owner.equalsIgnoreCase("sa")) {
      return grammar.unsupported("a role with an owner of its own", position);
    }
    return ofServer
        ? new AccessStatement.DefineLogin(
            true, name, null, null, null, false, Map.of(), List.of(), position)
        : new AccessStatement.DefineUser(name, true, null, null, position);
  }

  private Statement alter(String name, boolean isRole, boolean ofServer) {
    boolean adds = isRole && tokens.accept("add", "member");
    if (adds || (isRole && tokens.accept("drop", "member"))) {
      return new AccessStatement.Enrol(
          adds, List.of(name), List.of(tokens.identifier()), false, position);
    }
    if (!ofServer && tokens.accept("with", "name", "=")) {
      return new AccessStatement.DefineUser(name, isRole, null, tokens.identifier(), position);
    }
    tokens.expect("with");
    return refusedOption() instanceof String option
        ? grammar.unsupported("ALTER " + (isRole ? "ROLE" : "USER") + " … " + option, position)
        : new AccessStatement.DefineUser(name, isRole, null, name, position);
  }

  private Statement user(String name) {
    String login = name;
    if (tokens.accept("without", "login")) {
      login = null;
    } else if (tokens.acceptAny("for", "from")) {
      if (!tokens.accept("login")) {
        return grammar.unsupported(
            "CREATE USER … FROM " + tokens.next().upperCase() + " " + tokens.next().upperCase(),
            position);
      }
      login = tokens.identifier();
    }
    return tokens.peek(2).is("=")
            && tokens.accept("with")
            && refusedOption() instanceof String option
        ? grammar.unsupported("CREATE USER … " + option, position)
        : new AccessStatement.DefineUser(name, false, login, null, position);
  }

  /** Reads a list of options, and returns the first that does not hold anyway. */
  private @Nullable String refusedOption() {
    String refused = null;
    do {
      String option = tokens.word();
      tokens.expect("=");
      String value = tokens.next().text();
      if (refused == null
          && !(option.equals("default_schema") && value.equalsIgnoreCase(Schema.DEFAULT))) {
        refused = option.toUpperCase(Locale.ROOT);
      }
    } while (tokens.accept(","));
    return refused;
  }

  /** Reads EXECUTE AS, from its second word. */
  Statement executeAs(Position start) {
    tokens.expect("as");
    if (tokens.accept("caller")) {
      return grammar.unsupported("EXECUTE AS CALLER as a statement", start);
    }
    boolean isLogin = tokens.expectAny("login", "user").equals("login");
    tokens.expect("=");
    Expression name = grammar.value();
    if (tokens.accept("with", "cookie", "into")) {
      tokens.next();
      return grammar.unsupported("EXECUTE AS … WITH COOKIE", start);
    }
    return new AccessStatement.ExecuteAs(
        name, isLogin, !tokens.accept("with", "no", "revert"), start);
  }

  Statement revert() {
    tokens.expect("revert");
    if (tokens.accept("with", "cookie", "=")) {
      tokens.next();
      return grammar.unsupported("REVERT WITH COOKIE", position);
    }
    return new AccessStatement.Revert(position);
  }
}
