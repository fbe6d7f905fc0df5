package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.EngineStatement;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.Statement;
import java.util.List;

/** CREATE, ALTER, DROP and SET ENGINE. */
public final class EngineGrammar {
  private final Grammar grammar;
  private final Tokens tokens;

  public EngineGrammar(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
  }

  /** {@code SET engine = 1} and {@code SET engine TO 1} set a variable of that name. */
  public static boolean isAt(Tokens tokens) {
    return tokens.at("create", "engine")
        || tokens.at("alter", "engine")
        || tokens.at("drop", "engine")
        || (tokens.at("set", "engine")
            && !tokens.peek(2).is("to")
            && (tokens.isName(tokens.peek(2)) || tokens.peek(2).is("default")));
  }

  public Statement statement() {
    Position position = tokens.position();
    String verb = tokens.expectAny("create", "alter", "drop", "set");
    tokens.expect("engine");
    return switch (verb) {
      case "create" -> define(grammar.definitions().ifNotExists(Creation.CREATE), position);
      case "alter" -> define(Creation.ALTER, position);
      case "drop" -> {
        boolean ifExists = tokens.accept("if", "exists");
        yield new EngineStatement.Drop(tokens.identifier(), ifExists, position);
      }
      default -> choose(position);
    };
  }

  private Statement define(Creation creation, Position position) {
    String name = tokens.identifier();
    tokens.expect("with");
    return new EngineStatement.Define(name, creation, grammar.options().list(), position);
  }

  private Statement choose(Position position) {
    String name = tokens.accept("default") ? null : tokens.identifier();
    boolean forServer = tokens.accept("for", "server");
    Name procedure = !forServer && tokens.accept("for", "procedure") ? tokens.name() : null;
    List<Option> options = tokens.at("with", "(") ? grammar.options().with() : List.of();
    return new EngineStatement.Choose(name, forServer, procedure, options, position);
  }
}
