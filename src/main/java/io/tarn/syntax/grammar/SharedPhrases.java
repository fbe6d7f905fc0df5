package io.tarn.syntax.grammar;

import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.TypeName;
import org.jspecify.annotations.Nullable;

/** The phrases of the dialects that differ only by their traits. */
record SharedPhrases(Grammar grammar) implements Phrases {
  @Override
  public Expression either() {
    return grammar.expressions().either();
  }

  @Override
  public Expression value() {
    return grammar.expressions().value();
  }

  @Override
  public Expression condition() {
    return grammar.expressions().condition();
  }

  @Override
  public Expression operand() {
    return grammar.expressions().sharedOperand();
  }

  @Override
  public TypeName type() {
    return new TypeGrammar(grammar.tokens()).type();
  }

  @Override
  public FromItem table() {
    return grammar.from().primary();
  }

  @Override
  public @Nullable String columnAlias() {
    return grammar.selects().alias();
  }

  @Override
  public Name newTable() {
    Name name = grammar.tokens().name();
    grammar.indexes().placement();
    return name;
  }
}
