package io.tarn.syntax.plsql;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.OperandGrammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Query;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What Oracle's joins join: tables, subqueries and collections. */
final class OracleSources {
  private final Grammar grammar;
  private final Tokens tokens;

  OracleSources(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
  }

  FromItem source() {
    Position position = tokens.position();
    if (tokens.at("(")) {
      return grammar.from().parentheses(position);
    }
    Name name = tokens.name();
    FromItem.Alias alias = grammar.from().alias(false);
    return Set.of("DUAL", "SYS.DUAL").contains(name.toString())
        ? dual(alias, position)
        : new FromItem.Named(name, null, alias, List.of(), position);
  }

  private FromItem dual(FromItem.@Nullable Alias alias, Position position) {
    return new FromItem.Derived(
        Query.selecting(OperandGrammar.string("X", position)),
        new FromItem.Alias(alias == null ? "DUAL" : alias.name(), List.of("DUMMY"), position),
        position);
  }
}
