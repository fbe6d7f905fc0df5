package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.OptionGrammar;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.Partitioning;
import io.tarn.syntax.tree.PostgresDdl;
import java.util.ArrayList;
import java.util.List;

/** The clauses that say how a table is kept, Greenplum's among them. */
final class StorageClauses {
  private final Grammar grammar;
  private final Tokens tokens;

  StorageClauses(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
  }

  /** Reads the clauses, in any order, and adds them to those that came earlier. */
  PostgresDdl.Storage all(PostgresDdl.Storage earlier) {
    List<Option> options = new ArrayList<>(earlier.options());
    PostgresDdl.Distribution distribution = earlier.distribution();
    Partitioning partitioning = earlier.partitioning();
    List<Name> inherited = earlier.inherited();
    while (true) {
      Position position = tokens.position();
      if (tokens.at("with", "(")) {
        options.addAll(with());
      } else if (tokens.accept("using")) {
        options.add(OptionGrammar.text("using", tokens.identifier(), position));
      } else if (tokens.accept("on", "commit")) {
        String action = tokens.expectAny("preserve", "delete", "drop");
        if (!action.equals("drop")) {
          tokens.expect("rows");
        }
        options.add(OptionGrammar.text("on commit", action, position));
      } else if (tokens.accept("inherits")) {
        inherited = tokens.parenthesizedList(tokens::name);
      } else if (tokens.at("distributed")) {
        distribution = distribution();
      } else if (tokens.at("partition", "by")) {
        partitioning = new PartitionClauses(grammar).partitioning();
      } else if (!tablespace() && !tokens.accept("without", "oids")) {
        return new PostgresDdl.Storage(List.copyOf(options), distribution, partitioning, inherited);
      }
    }
  }

  PostgresDdl.Distribution distribution() {
    tokens.expect("distributed");
    String way = tokens.expectAny("by", "randomly", "replicated");
    return new PostgresDdl.Distribution(
        way.equals("replicated"),
        way.equals("by") ? tokens.parenthesizedList(this::distributionKey) : List.of());
  }

  private String distributionKey() {
    String column = tokens.identifier();
    if (tokens.atName()) {
      tokens.name();
    }
    return column;
  }

  boolean tablespace() {
    boolean found = tokens.accept("tablespace");
    if (found) {
      tokens.identifier();
    }
    return found;
  }

  /** Passes over Greenplum's COLUMN … ENCODING, if it comes next. */
  boolean columnEncoding() {
    if (tokens.accept("column")) {
      tokens.identifier();
    } else if (!tokens.accept("default", "column")) {
      return false;
    }
    tokens.expect("encoding");
    parameters();
    return true;
  }

  /** Reads {@code WITH (parameters)} if it comes next. */
  List<Option> with() {
    return tokens.at("with", "(") && tokens.accept("with") ? parameters() : List.of();
  }

  /** Reads parameters in parentheses. A value is text, and one that is left out is {@code true}. */
  List<Option> parameters() {
    return tokens.parenthesizedList(this::parameter);
  }

  private Option parameter() {
    Position position = tokens.position();
    String name = tokens.next().lowerCase();
    if (tokens.accept(".")) {
      name += "." + tokens.next().lowerCase();
    }
    return OptionGrammar.text(name, tokens.accept("=") ? value() : "true", position);
  }

  /** Reads a word, a string or a number, as text. */
  String value() {
    String sign = tokens.accept("-") ? "-" : "";
    if (tokens.at(Token.Kind.SYMBOL)) {
      throw tokens.unexpected("a value");
    }
    return sign + (tokens.at(Token.Kind.WORD) ? tokens.word() : tokens.next().text());
  }
}
