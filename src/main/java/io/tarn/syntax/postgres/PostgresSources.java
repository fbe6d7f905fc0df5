package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.SyntaxError;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.OptionGrammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.TypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What PostgreSQL's joins join: tables, subqueries and functions. */
final class PostgresSources {
  private final Grammar grammar;
  private final Tokens tokens;
  private final PostgresCalls calls;

  /** An alias, either part of which may be absent, with the types that it gives to its columns. */
  private record Naming(FromItem.@Nullable Alias alias, List<FromItem.DeclaredColumn> columns) {}

  PostgresSources(Grammar grammar, PostgresCalls calls) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.calls = calls;
  }

  FromItem source() {
    Position position = tokens.position();
    boolean lateral = tokens.accept("lateral");
    if (tokens.at("(")) {
      FromItem item = grammar.from().parentheses(position);
      return lateral && item instanceof FromItem.Derived subquery
          ? new FromItem.Lateral(subquery, position)
          : item;
    } else if (grammar.from().rowset() instanceof FromItem files) {
      return files;
    } else if (tokens.accept("only")) {
      return table(tokens.at("(") ? tokens.parenthesized(tokens::name) : tokens.name(), true);
    } else if (tokens.accept("rows", "from")) {
      return functions(tokens.parenthesizedList(this::member), position);
    } else if (calls.keywordCall() instanceof Expression special) {
      return keywordFunction(special, position);
    } else if (!tokens.atName() && !calls.atReservedName()) {
      throw tokens.unexpected("a table");
    }
    Name name = calls.name();
    return lateral || tokens.at("(")
        ? functions(List.of(function(name)), position)
        : table(name, false);
  }

  private FromItem keywordFunction(Expression special, Position position) {
    if (special instanceof Expression.Call call) {
      return functions(
          List.of(
              new FromItem.TableFunction(call.name(), call.arguments(), List.of(), null, position)),
          position);
    }
    naming();
    return new FromItem.Unsupported(
        special instanceof Expression.Unsupported(String feature, _) ? feature : "CAST in FROM",
        position);
  }

  /** The star asks for the heirs, which are read anyway. */
  private FromItem table(Name name, boolean only) {
    if (!only) {
      tokens.accept("*");
    }
    FromItem.AsOf asOf = null;
    if (tokens.at("for", "system_time") || tokens.at("for", "system_version")) {
      tokens.next();
      asOf = grammar.from().pointInTime();
    }
    FromItem.Alias alias = grammar.from().alias();
    FromItem.Named table =
        new FromItem.Named(name, asOf, alias, hints(only, name.position()), name.position());
    return tokens.accept("tablesample") ? sampled(table) : table;
  }

  private FromItem sampled(FromItem.Named table) {
    String method = tokens.name().last();
    Expression percent = tokens.parenthesized(grammar::value);
    if (tokens.accept("repeatable")) {
      tokens.skipParentheses();
      return new FromItem.Unsupported("TABLESAMPLE with REPEATABLE", table.position());
    }
    return method.equals("system") || method.equals("bernoulli")
        ? new FromItem.Sampled(table, percent, table.position())
        : new FromItem.Unsupported("TABLESAMPLE " + method, table.position());
  }

  private FromItem.TableFunction member() {
    Name name = calls.name();
    List<Expression> arguments = tokens.arguments(calls::argument);
    return new FromItem.TableFunction(
        name, arguments, tokens.accept("as") ? definitions() : List.of(), null, name.position());
  }

  private FromItem.TableFunction function(Name name) {
    return new FromItem.TableFunction(
        name, tokens.arguments(calls::argument), List.of(), null, name.position());
  }

  private FromItem functions(List<FromItem.TableFunction> functions, Position position) {
    boolean ordinality = tokens.accept("with", "ordinality");
    Naming naming = naming();
    FromItem.TableFunction first = functions.getFirst();
    if (!naming.columns().isEmpty()
        && (ordinality || functions.size() > 1 || !first.columns().isEmpty())) {
      throw SyntaxError.MALFORMED
          .error("put each column definition list beside its function, inside ROWS FROM()")
          .at(position);
    } else if (ordinality || functions.size() > 1) {
      return new FromItem.RowsFrom(functions, ordinality, naming.alias(), position);
    }
    List<FromItem.DeclaredColumn> columns =
        naming.columns().isEmpty() ? first.columns() : naming.columns();
    return new FromItem.TableFunction(
        first.name(), first.arguments(), columns, naming.alias(), first.position());
  }

  private Naming naming() {
    if (tokens.at("as", "(") && tokens.accept("as")) {
      return new Naming(null, definitions());
    }
    FromItem.Alias alias = grammar.from().alias(false);
    if (alias == null || !tokens.at("(")) {
      return new Naming(alias, List.of());
    }
    return tokens.peek(2).is(",") || tokens.peek(2).is(")")
        ? new Naming(
            new FromItem.Alias(alias.name(), tokens.optionalColumns(), alias.position()), List.of())
        : new Naming(alias, definitions());
  }

  private List<FromItem.DeclaredColumn> definitions() {
    return tokens.parenthesizedList(this::definition);
  }

  private FromItem.DeclaredColumn definition() {
    Position position = tokens.position();
    String name = tokens.identifier();
    TypeName type = grammar.type();
    String collation = tokens.accept("collate") ? tokens.name().last() : null;
    return new FromItem.DeclaredColumn(name, type, collation, null, null, false, position);
  }

  static List<Option> hints(boolean only, Position position) {
    return only ? List.of(OptionGrammar.flag("only", position)) : List.of();
  }
}
