package io.tarn.syntax;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.Language;
import io.tarn.syntax.lpsql.Lpsql;
import io.tarn.syntax.plsql.Plsql;
import io.tarn.syntax.postgres.PartitionClauses;
import io.tarn.syntax.postgres.Postgres;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Partitioning;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TypeName;
import io.tarn.syntax.tsql.Tsql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The way from SQL text to trees. Each method reads all of its text, or throws a SqlException. */
public final class Parser {
  /** A tree takes many times the memory of its text. */
  public static final int MOST_CHARACTERS = 1 << 26;

  private Parser() {}

  /**
   * Parses a batch. The {@code declaredVariables} are those in scope already, in any case, and in
   * T-SQL with their sign.
   */
  public static List<Statement> batch(
      Dialect dialect, Source source, Set<String> declaredVariables) {
    return parse(dialect, source, declaredVariables, language(dialect)::batch);
  }

  /** Parses a batch of T-SQL on a connection whose QUOTED_IDENTIFIER is off. */
  public static List<Statement> batchWithDoubleQuotedStrings(
      Source source, Set<String> declaredVariables) {
    return parse(
        Dialect.TSQL,
        source,
        declaredVariables,
        grammar -> {
          grammar.tokens().quoteIdentifiers(false);
          return new Tsql().batch(grammar);
        });
  }

  /** Parses a stored default or computed column. */
  public static Expression expression(Dialect dialect, Source source) {
    return parse(dialect, source, Set.of(), Grammar::value);
  }

  /** Parses a stored check or index filter. */
  public static Expression condition(Dialect dialect, Source source) {
    return parse(dialect, source, Set.of(), Grammar::condition);
  }

  /** Parses a list of parameters, such as sp_executesql takes. It may be empty. */
  public static List<ParameterDefinition> parameters(Dialect dialect, Source source) {
    return parse(
        dialect,
        source,
        Set.of(),
        grammar ->
            grammar.tokens().atEnd()
                ? List.of()
                : grammar.tokens().list(() -> language(dialect).parameter(grammar)));
  }

  /**
   * Parses a name that was given as a string, such as OBJECT_ID takes. Its parts need no quotes,
   * even if they are reserved words or hold blanks.
   */
  public static Name name(Dialect dialect, String text) {
    return parse(
        dialect, new Source("name", text), Set.of(), grammar -> looseName(grammar.tokens()));
  }

  public static TypeName type(Dialect dialect, Source source) {
    return parse(dialect, source, Set.of(), Grammar::type);
  }

  /** Parses Greenplum's stored SUBPARTITION clauses. */
  public static Partitioning subpartitioning(Source source) {
    return parse(
        Dialect.POSTGRES, source, Set.of(), grammar -> new PartitionClauses(grammar).lowerLevel());
  }

  /** Parses types with commas between them. There may be none. */
  public static List<TypeName> types(Dialect dialect, Source source) {
    return parse(
        dialect,
        source,
        Set.of(),
        grammar -> grammar.tokens().atEnd() ? List.of() : grammar.tokens().list(grammar::type));
  }

  /** The offset just past the name that starts at a position. */
  public static int endOfName(Dialect dialect, Position start) {
    Tokens tokens =
        new Grammar(language(dialect), start.source(), start.offset(), Set.of()).tokens();
    tokens.name();
    return start.offset() + tokens.textFrom(start).length();
  }

  public static Vocabulary vocabulary(Dialect dialect) {
    return language(dialect).vocabulary();
  }

  private static Language language(Dialect dialect) {
    return switch (dialect) {
      case TSQL -> new Tsql();
      case LPSQL -> new Lpsql();
      case POSTGRES -> new Postgres();
      case PLSQL -> new Plsql();
    };
  }

  private static <T> T parse(
      Dialect dialect, Source source, Set<String> variables, Function<Grammar, T> production) {
    if (source.text().length() > MOST_CHARACTERS) {
      throw GeneralError.LIMIT_EXCEEDED
          .error("the characters of one batch", MOST_CHARACTERS)
          .at(source.at(0));
    }
    Grammar grammar = new Grammar(language(dialect), source, 0, variables);
    T result = production.apply(grammar);
    grammar.finish();
    return result;
  }

  private static Name looseName(Tokens tokens) {
    Position position = tokens.position();
    List<String> parts = new ArrayList<>();
    do {
      parts.add(tokens.at(".") ? "" : loosePart(tokens));
    } while (tokens.accept("."));
    return new Name(List.copyOf(parts), position);
  }

  private static String loosePart(Tokens tokens) {
    Position start = tokens.position();
    Token first = tokens.next();
    if (first.is(Token.Kind.QUOTED_NAME) || first.is(Token.Kind.DOUBLE_QUOTED)) {
      return first.text();
    }
    while (!tokens.atEnd() && !tokens.at(".")) {
      tokens.next();
    }
    return tokens.textFrom(start);
  }
}
