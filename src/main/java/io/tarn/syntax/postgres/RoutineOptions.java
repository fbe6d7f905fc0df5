package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.SignatureError;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.RoutineStatement;
import io.tarn.syntax.tree.SessionStatement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options of CREATE and ALTER FUNCTION. Those that only guide a planner are dropped. */
final class RoutineOptions {
  private static final Set<String> OF_PROCEDURES = Set.of("as", "language", "security", "access");

  private final Grammar grammar;
  private final Tokens tokens;
  private final RoutineStatement.Kind kind;
  private final Set<String> seen = new HashSet<>();
  private final List<RoutineStatement.Clause> settings = new ArrayList<>();
  private RoutineHeader.@Nullable Volatility volatility;
  private @Nullable Boolean strict;
  private @Nullable Boolean ownersRights;
  private @Nullable String language;
  private @Nullable Grammar code;

  RoutineOptions(Grammar grammar, RoutineStatement.Kind kind) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.kind = kind;
  }

  static String language(Tokens tokens) {
    return tokens.atString() ? tokens.string() : tokens.identifier();
  }

  @Nullable String language() {
    return language;
  }

  /** The string after AS. */
  @Nullable Grammar code() {
    return code;
  }

  RoutineStatement.Options behaviour() {
    return new RoutineStatement.Options(volatility, strict, ownersRights, List.copyOf(settings));
  }

  RoutineOptions read() {
    while (true) {
      Position position = tokens.position();
      if (tokens.at("set") || tokens.at("reset")) {
        setting();
      } else if (!(option() instanceof String subject)) {
        return this;
      } else if (!seen.add(subject)) {
        throw SignatureError.REDUNDANT_OPTION.error().at(position);
      } else if (kind == RoutineStatement.Kind.PROCEDURE && !OF_PROCEDURES.contains(subject)) {
        throw SignatureError.BAD_DEFINITION
            .error("invalid attribute in procedure definition")
            .at(position);
      }
    }
  }

  /** Reads an option, and returns its subject; null if none comes next. */
  private @Nullable String option() {
    if (tokens.accept("as")) {
      code = new Fragments(grammar).inString();
      if (tokens.accept(",")) {
        tokens.string();
      }
      return "as";
    } else if (tokens.accept("language")) {
      language = language(tokens);
      return "language";
    } else if (tokens.acceptAny("immutable", "stable", "volatile")) {
      volatility = RoutineHeader.Volatility.valueOf(tokens.previous().upperCase());
      return "volatility";
    } else if (tokens.at("called") || tokens.at("strict") || tokens.at("returns", "null")) {
      strict = !tokens.accept("called");
      if (!tokens.accept("strict")) {
        tokens.accept("returns", "null");
        tokens.expect("on", "null", "input");
      }
      return "strict";
    } else if (tokens.accept("security") || tokens.accept("external", "security")) {
      ownersRights = tokens.expectAny("definer", "invoker").equals("definer");
      return "security";
    }
    return advice();
  }

  private @Nullable String advice() {
    Position position = tokens.position();
    if (tokens.acceptAny("cost", "rows", "parallel")) {
      String subject = tokens.previous().key();
      tokens.next();
      return subject;
    } else if (tokens.accept("leakproof") || tokens.accept("not", "leakproof")) {
      return "leakproof";
    } else if (tokens.accept("support")) {
      tokens.name();
      return "support";
    } else if (tokens.accept("window")) {
      grammar.refuse("users' window functions", position);
      return "window";
    } else if (tokens.accept("execute", "on")) {
      if (tokens.accept("all", "segments")) {
        grammar.refuse("EXECUTE ON ALL SEGMENTS", position);
      } else {
        tokens.expectAny("any", "master", "coordinator", "initplan");
      }
      return "place";
    }
    boolean access =
        tokens.accept("contains", "sql")
            || tokens.accept("no", "sql")
            || tokens.accept("reads", "sql", "data")
            || tokens.accept("modifies", "sql", "data");
    return access ? "access" : null;
  }

  private void setting() {
    Tokens.Mark start = tokens.mark();
    if (tokens.accept("set") && tokens.atName()) {
      String name = tokens.name().toString();
      if (tokens.accept("from", "current")) {
        settings.add(new RoutineStatement.Clause(name, null));
        return;
      }
    }
    tokens.reset(start);
    switch (new SessionGrammar(grammar).statement()) {
      case SessionStatement.Configure configure ->
          configure
              .values()
              .forEach((name, values) -> settings.add(new RoutineStatement.Clause(name, values)));
      case SessionStatement.Reset reset ->
          settings.add(new RoutineStatement.Clause(reset.name(), List.of()));
      case null, default -> throw tokens.unexpected("a setting");
    }
  }
}
