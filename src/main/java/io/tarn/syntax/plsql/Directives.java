package io.tarn.syntax.plsql;

import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Conditional compilation. A $IF that needs no catalog is decided before its unit is parsed, so it
 * may stand anywhere, and what it leaves out need not parse. Any other is left for the grammar.
 */
final class Directives {
  private static final Set<String> BRANCH_ENDS = Vocabulary.words("$elsif $else $end");

  private final Grammar grammar;
  private final Tokens tokens;

  private Directives(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
  }

  /** Decides those from here to the end of the unit, and takes no token. */
  static void decide(Grammar grammar, BooleanSupplier atEndOfUnit) {
    Tokens tokens = grammar.tokens();
    Tokens.Mark start = tokens.mark();
    while (!atEndOfUnit.getAsBoolean() && !tokens.peek().isLast()) {
      if (!tokens.at("$if") || !new Directives(grammar).choose()) {
        tokens.next();
      }
    }
    tokens.reset(start);
  }

  /**
   * Leaves only the chosen branch, and stands at its start; false if only the catalog can choose.
   */
  private boolean choose() {
    Tokens.Mark start = tokens.mark();
    while (!tokens.accept("$end")) {
      Optional<Boolean> holds = condition();
      if (holds.isEmpty()) {
        tokens.reset(start);
        return false;
      } else if (holds.get()) {
        tokens.discardSince(start);
        skipBranch(tokens);
        Tokens.Mark rest = tokens.mark();
        skipToEnd(tokens);
        tokens.discardSince(rest);
        tokens.reset(start);
        return true;
      }
      skipBranch(tokens);
    }
    tokens.discardSince(start);
    return true;
  }

  private Optional<Boolean> condition() {
    if (tokens.expectAny("$if", "$elsif", "$else").equals("$else")) {
      return Optional.of(true);
    }
    Optional<Boolean> holds = StaticConditions.holds(grammar.condition());
    tokens.expect("$then");
    return holds;
  }

  /** Passes over the rest of a directive, with its $END. */
  static void skipToEnd(Tokens tokens) {
    do {
      skipBranch(tokens);
    } while (!tokens.next().is("$end"));
  }

  private static void skipBranch(Tokens tokens) {
    for (int open = 0; open > 0 || !tokens.atAny(BRANCH_ENDS); ) {
      Token token = tokens.next();
      open += token.is("$if") || token.is("$error") ? 1 : token.is("$end") ? -1 : 0;
    }
  }
}
