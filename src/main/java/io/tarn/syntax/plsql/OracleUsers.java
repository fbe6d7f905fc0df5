package io.tarn.syntax.plsql;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.AccessGrammar;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.GrantGrammar;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.AccessStatement;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Users, roles and grants. One of Oracle's users is a login that owns a schema of its name. */
final class OracleUsers {
  /** What every login may do in the schema that it owns. */
  private static final Set<String> OF_OWNERS =
      Set.of(
          "connect",
          "resource",
          "unlimited tablespace",
          "alter session",
          "create session",
          "create table",
          "create view",
          "create materialized view",
          "create sequence",
          "create synonym",
          "create procedure",
          "create trigger",
          "create type");

  private final Grammar grammar;
  private final Tokens tokens;
  private final Position position;
  private @Nullable String password;
  private @Nullable String oldPassword;
  private @Nullable Boolean enables;

  OracleUsers(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.position = tokens.position();
  }

  /** Reads one of these statements, or else nothing. */
  @Nullable Statement statement() {
    if (tokens.accept("create", "user")) {
      return create();
    } else if (tokens.accept("alter", "user")) {
      return login(tokens.identifier(), false);
    } else if (tokens.accept("drop", "user")) {
      return drop();
    } else if (AccessGrammar.atLoginOrKill(tokens) || AccessGrammar.atRole(tokens)) {
      return new AccessGrammar(grammar).statement();
    } else if (!GrantGrammar.isAt(tokens)) {
      return null;
    }
    return ofOwners() instanceof Statement grant
        ? grant
        : readingAsSelecting(new GrantGrammar(grammar).statement());
  }

  /** READ is SELECT without FOR UPDATE, which in Tarn needs a right to change the table anyway. */
  private static Statement readingAsSelecting(Statement statement) {
    return statement instanceof AccessStatement.Permit permit
        ? new AccessStatement.Permit(
            permit.verb(),
            permit.option(),
            permit.privileges().stream()
                .map(name -> name.equals("READ") && !isOfFiles(permit) ? "SELECT" : name)
                .toList(),
            permit.subject(),
            permit.defaults(),
            permit.grantees(),
            permit.grantor(),
            permit.cascade(),
            permit.position())
        : statement;
  }

  private static boolean isOfFiles(AccessStatement.Permit permit) {
    return permit.subject() instanceof AccessStatement.Securables subject
        && (subject.kind() == AccessStatement.Kind.DATA_SOURCE
            || subject.kind() == AccessStatement.Kind.MOUNT);
  }

  private Statement create() {
    String name = tokens.identifier();
    enables = true;
    return new Control.Group(
        List.of(
            login(name, true), new PostgresDdl.CreateSchema(name, true, name, List.of(), position)),
        position);
  }

  private Statement login(String name, boolean creates) {
    while (!OracleStatements.atEnd(tokens)) {
      if (!option()) {
        grammar.refuse("a user's option " + tokens.peek().upperCase(), tokens.position());
        return grammar.unsupported("this option", position);
      }
    }
    return new AccessStatement.DefineLogin(
        creates, name, null, password, oldPassword, enables, Map.of(), List.of(), position);
  }

  /** Returns false at an option that Tarn cannot follow. It has no tablespaces to choose from. */
  private boolean option() {
    if (tokens.accept("identified", "by") && !tokens.at("values")) {
      password = secret();
      oldPassword = tokens.accept("replace") ? secret() : null;
    } else if (tokens.accept("account")) {
      enables = tokens.expectAny("lock", "unlock").equals("unlock");
    } else if (tokens.accept("no", "authentication")) {
      password = "";
    } else if (tokens.accept("default", "tablespace") || tokens.accept("temporary", "tablespace")) {
      tokens.identifier();
    } else if (tokens.accept("quota")) {
      tokens.next();
      tokens.acceptAny("k", "m", "g", "t");
      tokens.expect("on");
      tokens.identifier();
    } else {
      return tokens.accept("profile", "default") || tokens.accept("default", "role", "all");
    }
    return true;
  }

  /** A password keeps its case even without quotes. */
  private String secret() {
    Position start = tokens.position();
    Token token = tokens.next();
    return token.is(Token.Kind.WORD) ? tokens.textFrom(start) : token.text();
  }

  /** The first step changes nothing, but fails if there is no such user. */
  private Statement drop() {
    String name = tokens.identifier();
    boolean cascade = tokens.accept("cascade");
    return new Control.Group(
        List.of(
            new AccessStatement.DefineLogin(
                false, name, null, null, null, null, Map.of(), List.of(), position),
            new PostgresDdl.Drop(
                PostgresDdl.Kind.SCHEMA, List.of(Name.of(name, position)), true, cascade, position),
            new AccessStatement.DropLogins(List.of(name), false, true, position)),
        position);
  }

  /** Reads a grant of what users have anyway, which only checks that they exist. */
  private @Nullable Statement ofOwners() {
    Tokens.Mark start = tokens.mark();
    boolean grants = tokens.word().equals("grant");
    List<String> rights = tokens.list(this::words);
    if (tokens.at("on") || rights.stream().noneMatch(OF_OWNERS::contains)) {
      tokens.reset(start);
      return null;
    } else if (!grants) {
      return grammar.unsupported("REVOKE of system privileges", position);
    }
    rights.stream()
        .filter(right -> !OF_OWNERS.contains(right))
        .forEach(right ->
            grammar.refuse(
                "GRANT " + right.toUpperCase(Locale.ROOT) + " among system privileges", position));
    tokens.expect("to");
    return new Control.Group(tokens.list(this::existing), position);
  }

  private Statement existing() {
    return new AccessStatement.DefineLogin(
        false, tokens.identifier(), null, null, null, null, Map.of(), List.of(), position);
  }

  private String words() {
    StringJoiner words = new StringJoiner(" ");
    while (tokens.at(Token.Kind.WORD) && !tokens.atAny(Set.of("on", "to", "from"))) {
      words.add(tokens.word());
    }
    return words.toString();
  }
}
