package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.CursorStatement;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Statement;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** SQL's DECLARE, FETCH, MOVE and CLOSE, and the clauses that PL/pgSQL shares with them. */
final class CursorGrammar {
  private final Grammar grammar;
  private final Tokens tokens;
  private final Position position;

  CursorGrammar(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.position = tokens.position();
  }

  /** Null, having read nothing, if the next statement is of another subject. */
  @Nullable Statement statement() {
    if (tokens.accept("declare")) {
      return declare();
    } else if (tokens.accept("close")) {
      return new CursorStatement.CloseCursor(
          tokens.accept("all") ? null : tokens.identifier(), position);
    } else if (!tokens.acceptAny("fetch", "move")) {
      return null;
    }
    boolean sends = tokens.previous().is("fetch");
    CursorStatement.Movement movement = movement(tokens, atLastWord(), this::signedNumber);
    return new CursorStatement.Fetch(tokens.identifier(), movement, sends, position);
  }

  private boolean atLastWord() {
    return tokens.peek(1).is(";") || tokens.peek(1).isLast();
  }

  private Expression signedNumber() {
    Position start = tokens.position();
    boolean negative = !tokens.accept("+") && tokens.accept("-");
    return number(negative, tokens.expect(Token.Kind.INTEGER, "a number of rows").text(), start);
  }

  private static Expression number(boolean negative, String digits, Position position) {
    Expression size = new Expression.Literal(Expression.Literal.Kind.INTEGER, digits, position);
    return negative ? new Expression.Unary(Expression.Unary.Operator.MINUS, size, position) : size;
  }

  private Statement declare() {
    String name = tokens.identifier();
    CursorStatement.Scroll scroll = CursorStatement.Scroll.UNSTATED;
    while (!tokens.accept("cursor")) {
      if (tokens.at("scroll") || tokens.at("no", "scroll")) {
        scroll = scroll(tokens);
      } else if (tokens.expectAny("insensitive", "asensitive", "binary").equals("binary")) {
        grammar.refuse("BINARY cursors", position);
      }
    }
    boolean holds = !tokens.accept("without", "hold") && tokens.accept("with", "hold");
    tokens.expect("for");
    Position start = tokens.position();
    Statement query = new Statement.Select(grammar.queries().query(), null, List.of(), start);
    return new CursorStatement.DeclareCursor(
        name, scroll, holds, query, tokens.textFrom(position), position);
  }

  static CursorStatement.Scroll scroll(Tokens tokens) {
    return tokens.accept("no", "scroll")
        ? CursorStatement.Scroll.NO
        : tokens.accept("scroll") ? CursorStatement.Scroll.YES : CursorStatement.Scroll.UNSTATED;
  }

  /**
   * Reads what stands before a cursor's name.
   *
   * @param absent whether that name comes next
   */
  static CursorStatement.Movement movement(
      Tokens tokens, boolean absent, Supplier<Expression> count) {
    CursorStatement.Movement movement =
        absent || tokens.at("from") || tokens.at("in")
            ? oneRow(CursorStatement.Direction.RELATIVE, false, tokens.position())
            : stated(tokens, count);
    tokens.acceptAny("from", "in");
    return movement;
  }

  private static CursorStatement.Movement stated(Tokens tokens, Supplier<Expression> count) {
    Position position = tokens.position();
    if (tokens.acceptAny("next", "prior")) {
      return oneRow(CursorStatement.Direction.RELATIVE, tokens.previous().is("prior"), position);
    } else if (tokens.acceptAny("first", "last")) {
      return oneRow(CursorStatement.Direction.ABSOLUTE, tokens.previous().is("last"), position);
    } else if (tokens.acceptAny("absolute", "relative")) {
      return new CursorStatement.Movement(
          CursorStatement.Direction.valueOf(tokens.previous().upperCase()), count.get());
    }
    boolean backward = !tokens.accept("forward") && tokens.accept("backward");
    CursorStatement.Direction direction =
        backward ? CursorStatement.Direction.BACKWARD : CursorStatement.Direction.FORWARD;
    if (tokens.accept("all")) {
      return new CursorStatement.Movement(direction, null);
    }
    return tokens.at("from") || tokens.at("in") || tokens.peek(1).is(";") || tokens.peek(1).isLast()
        ? oneRow(CursorStatement.Direction.RELATIVE, backward, position)
        : new CursorStatement.Movement(direction, count.get());
  }

  private static CursorStatement.Movement oneRow(
      CursorStatement.Direction direction, boolean negative, Position position) {
    return new CursorStatement.Movement(direction, number(negative, "1", position));
  }
}
