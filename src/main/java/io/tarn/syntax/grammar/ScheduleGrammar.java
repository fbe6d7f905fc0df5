package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.ScheduleDdl;
import io.tarn.syntax.tree.Statement;
import java.util.List;

/** The statements about schedules, each from after the word SCHEDULE. */
final class ScheduleGrammar {
  private final Grammar grammar;
  private final Tokens tokens;
  private final Position position;

  ScheduleGrammar(Grammar grammar, Position position) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.position = position;
  }

  Statement define(Creation written) {
    Creation creation = grammar.definitions().ifNotExists(written);
    String name = tokens.identifier();
    boolean alters = creation == Creation.ALTER;
    if (alters && tokens.accept("run")) {
      return new ScheduleDdl.Run(name, position);
    }
    List<Option> options = tokens.acceptAny("with", "set") ? grammar.options().list() : List.of();
    if (alters && !options.isEmpty() && !tokens.at("as")) {
      return new ScheduleDdl.Define(name, creation, options, null, position);
    }
    tokens.expect("as");
    return new ScheduleDdl.Define(
        name, creation, options, tokens.atString() ? tokens.contents() : statement(), position);
  }

  private Source statement() {
    Position start = tokens.position();
    if (grammar.wholeStatement() instanceof Statement.Unsupported(String feature, Position place)) {
      grammar.refuse(feature, place);
    }
    return tokens.excerpt(start, tokens.textFrom(start));
  }

  Statement drop() {
    boolean ifExists = tokens.accept("if", "exists");
    return new ScheduleDdl.Drop(tokens.identifier(), ifExists, position);
  }
}
