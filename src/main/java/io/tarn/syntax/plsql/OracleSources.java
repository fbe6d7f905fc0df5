package io.tarn.syntax.plsql;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.OperandGrammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.Query;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What Oracle's joins join: tables, subqueries and collections. {@code TABLE(x)} is a function
 * named {@code table}, and so is a call that stands there without that word.
 */
final class OracleSources {

  private final Grammar grammar;
  private final Tokens tokens;

  OracleSources(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
  }

  FromItem source() {
    FromItem source = primary();
    Position position = tokens.position();
    if (tokens.accept("partition", "by")) {
      return new FromItem.Partitioned(source, tokens.parenthesizedList(tokens::name), position);
    } else if (tokens.at("match_recognize", "(")) {
      return refused(tokens.next().text(), position);
    }
    return source;
  }

  /** The table, view or subquery whose rows a statement changes. */
  FromItem target() {
    return tokens.at("(") || tokens.at("table", "(") ? primary() : table(tokens.name());
  }

  private FromItem primary() {
    Position position = tokens.position();
    if (tokens.at("lateral", "(") && tokens.accept("lateral")) {
      return new FromItem.Lateral(
          new FromItem.Derived(grammar.queries().subquery(), alias(), position), position);
    } else if (tokens.at("(")) {
      return grammar.from().parentheses(position);
    } else if (grammar.from().rowset() instanceof FromItem files) {
      return files;
    } else if (tokens.accept("table")) {
      return collection(grammar.operands().parentheses(), position);
    } else if (tokens.at("json_table", "(") && tokens.accept("json_table")) {
      return new FromItem.TableFunction(
          Name.of("%json_table", position),
          tokens.parenthesized(new OracleJson(grammar)::table),
          List.of(),
          alias(),
          position);
    } else if (tokens.at("xmltable", "(")) {
      return refused(tokens.next().text(), position);
    } else if (!tokens.atName()) {
      throw tokens.unexpected("a table");
    }
    Name name = tokens.name();
    if (tokens.at("(")) {
      return collection(new OracleCalls(grammar).call(name), position);
    }
    return Set.of("DUAL", "SYS.DUAL").contains(name.toString()) ? dual(position) : table(name);
  }

  private FromItem.@Nullable Alias alias() {
    return tokens.at("as", "of") ? null : grammar.from().alias(false);
  }

  private FromItem refused(String feature, Position position) {
    tokens.skipParentheses();
    var _ = alias();
    return new FromItem.Unsupported(feature, position);
  }

  private FromItem collection(Expression value, Position position) {
    if (tokens.accept("(", "+", ")")) {
      grammar.refuse("(+) after TABLE(…)", position);
    }
    return new FromItem.TableFunction(
        Name.of("table", position), List.of(value), List.of(), alias(), position);
  }

  private FromItem dual(Position position) {
    String name = alias() instanceof FromItem.Alias alias ? alias.name() : "DUAL";
    return new FromItem.Derived(
        Query.selecting(OperandGrammar.string("X", position)),
        new FromItem.Alias(name, List.of("DUMMY"), position),
        position);
  }

  private FromItem table(Name name) {
    Position position = tokens.position();
    if (tokens.accept("@")) {
      tokens.name();
      grammar.refuse("database links", position);
    }
    List<Option> hints = partition();
    Expression share = sample();
    FromItem.AsOf asOf = asOf();
    FromItem.Named table = new FromItem.Named(name, asOf, alias(), hints, name.position());
    return share == null ? table : new FromItem.Sampled(table, share, name.position());
  }

  private List<Option> partition() {
    Position position = tokens.position();
    if ((!tokens.peek(1).is("(") && !tokens.peek(1).is("for"))
        || !tokens.acceptAny("partition", "subpartition")) {
      return List.of();
    } else if (tokens.previous().is("subpartition")) {
      grammar.refuse("subpartitions", position);
    }
    return List.of(new OraclePartitions(grammar).inParentheses().asHint());
  }

  private @Nullable Expression sample() {
    Position position = tokens.position();
    if (!(tokens.peek(1).is("(") || tokens.peek(1).is("block")) || !tokens.accept("sample")) {
      return null;
    }
    tokens.accept("block");
    Expression share = tokens.parenthesized(grammar::value);
    if (tokens.at("seed", "(") && tokens.accept("seed")) {
      tokens.skipParentheses();
      grammar.refuse("SAMPLE with SEED", position);
    }
    return share;
  }

  private FromItem.@Nullable AsOf asOf() {
    Position position = tokens.position();
    if (tokens.at("for", "system_time") || tokens.at("for", "system_version")) {
      tokens.next();
      return grammar.from().pointInTime();
    } else if (tokens.accept("versions", "between")) {
      grammar.refuse("VERSIONS BETWEEN", position);
      tokens.next();
      grammar.phrases().operand();
      tokens.expect("and");
      grammar.phrases().operand();
    }
    return tokens.accept("as", "of") ? pastState() : null;
  }

  /** Reads {@code TIMESTAMP value} or {@code SCN value}. */
  FromItem.AsOf pastState() {
    Position position = tokens.position();
    if (tokens.expectAny("timestamp", "scn").equals("scn")) {
      grammar.refuse("system change numbers", position);
    }
    return new FromItem.AsOf(false, tokens.nested(grammar.phrases()::operand));
  }
}
