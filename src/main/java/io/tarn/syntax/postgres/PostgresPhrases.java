package io.tarn.syntax.postgres;

import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.Phrases;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.TypeName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's values, types and tables, as the shared query grammar reaches them. */
final class PostgresPhrases implements Phrases {
  /** What shows that a keyword before it was an alias. */
  private static final Set<String> AFTER_LABEL = Vocabulary.words(", ) ; from");

  private final Tokens tokens;
  private final PostgresExpressions expressions;
  private final PostgresTypeNames types;
  private final PostgresSources sources;

  PostgresPhrases(Grammar grammar) {
    tokens = grammar.tokens();
    types = new PostgresTypeNames(tokens);
    PostgresCalls calls = new PostgresCalls(grammar);
    expressions = new PostgresExpressions(grammar, new PostgresOperands(grammar, types, calls));
    sources = new PostgresSources(grammar, calls);
  }

  @Override
  public Expression either() {
    return expressions.expression();
  }

  @Override
  public Expression operand() {
    return expressions.restricted();
  }

  @Override
  public TypeName type() {
    return types.type();
  }

  @Override
  public FromItem table() {
    return sources.source();
  }

  @Override
  public @Nullable String columnAlias() {
    if (tokens.accept("as")) {
      return label(tokens);
    }
    boolean bare =
        tokens.atFreeName()
            || (tokens.at(Token.Kind.WORD)
                && !tokens.at("end")
                && (AFTER_LABEL.contains(tokens.peek(1).key())
                    || tokens.peek(1).is(Token.Kind.END)));
    return bare && !tokens.atAny(Keywords.LABELS_AFTER_AS) ? label(tokens) : null;
  }

  /** Reads a name in a place where any word may be one. */
  static String label(Tokens tokens) {
    return tokens.at(Token.Kind.WORD) ? tokens.word() : tokens.identifier();
  }

  /** A temporary table is one in the schema pg_temp. */
  @Override
  public Name newTable() {
    boolean qualified = tokens.isName(tokens.peek(1)) || tokens.peek(1).is("table");
    if (qualified) {
      tokens.acceptAny("local", "global", "unlogged");
    }
    boolean temporary = qualified && tokens.acceptAny("temporary", "temp");
    tokens.accept("table");
    Name name = tokens.name();
    return temporary && name.qualifier().isEmpty()
        ? new Name(List.of("pg_temp", name.last()), name.position())
        : name;
  }
}
