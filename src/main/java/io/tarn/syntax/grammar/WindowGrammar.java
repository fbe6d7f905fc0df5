package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Trait;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Window;
import io.tarn.syntax.tree.Window.Bound;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** OVER, and the WINDOW clause. */
public final class WindowGrammar {
  private static final Set<String> CLAUSES = Set.of("partition", "rows", "range", "groups");

  private final Grammar grammar;
  private final Tokens tokens;

  WindowGrammar(Grammar grammar, Tokens tokens) {
    this.grammar = grammar;
    this.tokens = tokens;
  }

  public @Nullable Window over() {
    if (!tokens.accept("over")) {
      return null;
    }
    Position position = tokens.position();
    return tokens.at("(")
        ? tokens.parenthesized(this::window)
        : new Window(tokens.identifier(), List.of(), List.of(), null, position);
  }

  boolean atClause() {
    return tokens.at("window") && tokens.peek(2).is("as");
  }

  List<Window.Named> clause() {
    return atClause() && tokens.accept("window") ? tokens.list(this::named) : List.of();
  }

  private Window.Named named() {
    String name = tokens.identifier();
    tokens.expect("as");
    return new Window.Named(name, tokens.parenthesized(this::window));
  }

  private Window window() {
    Position position = tokens.position();
    String base = tokens.atName() && !tokens.atAny(CLAUSES) ? tokens.identifier() : null;
    List<Expression> partitionBy =
        tokens.accept("partition", "by") ? tokens.list(grammar::value) : List.of();
    return new Window(base, partitionBy, grammar.queries().orderBy(), frame(), position);
  }

  private Window.@Nullable Frame frame() {
    if (!tokens.acceptAny("rows", "range") && !(isStandard() && tokens.accept("groups"))) {
      return null;
    }
    Window.Frame.Unit unit = Window.Frame.Unit.valueOf(tokens.previous().upperCase());
    if (!tokens.accept("between")) {
      return new Window.Frame(unit, bound(), new Bound(Bound.Kind.CURRENT_ROW, null), exclusion());
    }
    Bound start = bound();
    tokens.expect("and");
    return new Window.Frame(unit, start, bound(), exclusion());
  }

  private boolean isStandard() {
    return tokens.has(Trait.STANDARD_FRAMES);
  }

  private Window.Frame.@Nullable Exclusion exclusion() {
    if (!isStandard() || !tokens.accept("exclude") || tokens.accept("no", "others")) {
      return null;
    }
    return tokens.accept("current", "row")
        ? Window.Frame.Exclusion.CURRENT_ROW
        : Window.Frame.Exclusion.valueOf(
            tokens.expectAny("group", "ties").toUpperCase(Locale.ROOT));
  }

  private Bound bound() {
    if (tokens.accept("current", "row")) {
      return new Bound(Bound.Kind.CURRENT_ROW, null);
    }
    if (tokens.at("-") && !isStandard()) {
      throw tokens.unexpected("a distance with no sign");
    }
    Expression distance = tokens.accept("unbounded") ? null : grammar.phrases().operand();
    boolean preceding = tokens.expectAny("preceding", "following").equals("preceding");
    if (distance == null) {
      return new Bound(
          preceding ? Bound.Kind.UNBOUNDED_PRECEDING : Bound.Kind.UNBOUNDED_FOLLOWING, null);
    }
    return new Bound(preceding ? Bound.Kind.PRECEDING : Bound.Kind.FOLLOWING, distance);
  }
}
