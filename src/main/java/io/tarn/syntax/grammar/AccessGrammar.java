package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.AccessStatement;
import io.tarn.syntax.tree.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The statements about logins and sessions. LOGIN and KILL are spelled alike in every dialect. */
public final class AccessGrammar {
  /** PostgreSQL's attributes of a role, each of which NO turns off. */
  private static final Set<String> ATTRIBUTES =
      Vocabulary.words("superuser createdb createrole inherit");

  /** There is no row security to bypass, and no replication. */
  private static final Set<String> WITHOUT_EFFECT =
      Vocabulary.words("bypassrls nobypassrls noreplication");

  private static final Set<String> OTHER_ROLE_OPTIONS =
      Vocabulary.words(
          "replication connection valid in role admin user sysid set reset resource createexttable nocreateexttable deny");

  private final Grammar grammar;
  private final Tokens tokens;
  private final Position position;
  private @Nullable String newName;
  private @Nullable String password;
  private @Nullable String oldPassword;
  private @Nullable Boolean enables;
  private final Map<String, Boolean> attributes = new HashMap<>();
  private List<String> roles = List.of();

  public AccessGrammar(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.position = tokens.position();
  }

  public static boolean atLoginOrKill(Tokens tokens) {
    return atDefinitionOf(tokens, "login")
        || (tokens.at("kill") && tokens.peek(1).is(Token.Kind.INTEGER));
  }

  /** In PostgreSQL a user or a role is a login. */
  public static boolean atRole(Tokens tokens) {
    return atDefinitionOf(tokens, "role")
        || (atDefinitionOf(tokens, "user") && !tokens.peek(2).is("mapping"));
  }

  private static boolean atDefinitionOf(Tokens tokens, String kind) {
    return (tokens.at("create") || tokens.at("alter") || tokens.at("drop"))
        && tokens.peek(1).is(kind);
  }

  public Statement statement() {
    String verb = tokens.word();
    if (verb.equals("kill")) {
      return kill();
    }
    String kind = tokens.word();
    if (verb.equals("drop")) {
      boolean ifExists = tokens.accept("if", "exists");
      return new AccessStatement.DropLogins(
          tokens.list(tokens::identifier), ifExists, kind.equals("login"), position);
    }
    boolean creates = verb.equals("create");
    boolean isOwn = !creates && tokens.acceptAny("current_user", "session_user", "current_role");
    String name = isOwn ? null : tokens.identifier();
    enables = creates ? Boolean.valueOf(!kind.equals("role")) : null;
    String unsupported = kind.equals("login") ? loginOptions(creates) : roleOptions(creates);
    return unsupported != null
        ? grammar.unsupported(
            (verb + " " + kind + " … " + unsupported).toUpperCase(Locale.ROOT), position)
        : new AccessStatement.DefineLogin(
            creates,
            name,
            newName,
            password,
            oldPassword,
            enables,
            Map.copyOf(attributes),
            roles,
            position);
  }

  private Statement kill() {
    int session = tokens.integer();
    return tokens.accept("with", "statusonly")
        ? grammar.unsupported("KILL … WITH STATUSONLY", position)
        : new AccessStatement.Kill(session, position);
  }

  /** Returns the first option that is not supported, or null. */
  private @Nullable String loginOptions(boolean creates) {
    if (!creates && tokens.acceptAny("enable", "disable")) {
      enables = tokens.previous().is("enable");
      return null;
    }
    if (tokens.acceptAny("from", "add", "drop")) {
      return tokens.previous().text() + " " + tokens.word();
    }
    tokens.expect("with");
    if (creates && !tokens.at("password")) {
      throw tokens.unexpected("PASSWORD");
    }
    String unsupported = null;
    do {
      String option = loginOption(creates);
      unsupported = unsupported == null ? option : unsupported;
    } while (tokens.accept(","));
    return unsupported;
  }

  private @Nullable String loginOption(boolean creates) {
    String option = tokens.word();
    if (!tokens.accept("=")) {
      return option;
    }
    if (option.equals("password")) {
      return loginPassword(creates);
    }
    if (option.equals("name") && !creates) {
      newName = tokens.identifier();
      return null;
    }
    String value = tokens.next().lowerCase();
    boolean holdsAnyway =
        switch (option) {
          case "check_policy", "check_expiration" -> value.equals("off");
          case "default_database" -> value.equals("main") || value.equals("master");
          case "default_language" -> value.equals("us_english") || value.equals("english");
          default -> false;
        };
    return holdsAnyway ? null : option;
  }

  private @Nullable String loginPassword(boolean creates) {
    if (tokens.at(Token.Kind.BINARY)) {
      tokens.next();
    } else {
      password = tokens.string();
    }
    if (!creates && tokens.accept("old_password", "=")) {
      oldPassword = tokens.string();
    }
    if (tokens.acceptAny("hashed", "must_change", "unlock")) {
      return tokens.previous().text();
    }
    return password == null || password.isEmpty() ? "with no password" : null;
  }

  private @Nullable String roleOptions(boolean creates) {
    if (!creates && tokens.accept("rename", "to")) {
      newName = tokens.identifier();
      return null;
    }
    tokens.accept("with");
    while (!tokens.atAny(OTHER_ROLE_OPTIONS) || (creates && tokens.at("in"))) {
      String word = tokens.peek().key();
      if (tokens.accept("in")) {
        tokens.expectAny("role", "group");
        roles = tokens.list(tokens::identifier);
      } else if (ATTRIBUTES.contains(word)
          || (word.startsWith("no") && ATTRIBUTES.contains(word.substring(2)))) {
        attributes.put(
            ATTRIBUTES.contains(word) ? word : word.substring(2),
            ATTRIBUTES.contains(tokens.word()));
      } else if (tokens.acceptAny("login", "nologin")) {
        enables = tokens.previous().is("login");
      } else if (tokens.accept("encrypted", "password") || tokens.accept("password")) {
        password = tokens.accept("null") ? "" : tokens.string();
      } else if (tokens.atAny(WITHOUT_EFFECT)) {
        tokens.next();
      } else {
        return null;
      }
    }
    return tokens.word();
  }
}
