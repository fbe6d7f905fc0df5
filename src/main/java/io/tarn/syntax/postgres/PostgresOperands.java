package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.SyntaxError;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.OperandGrammar;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What PostgreSQL's operators work on: literals, names, constructors, and their subscripts and
 * fields.
 */
final class PostgresOperands {
  private final Grammar grammar;
  private final Tokens tokens;
  private final PostgresTypeNames types;
  private final PostgresCalls calls;

  PostgresOperands(Grammar grammar, PostgresTypeNames types, PostgresCalls calls) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.types = types;
    this.calls = calls;
  }

  static Expression cast(Expression operand, TypeName type, Position position) {
    return new Expression.Cast(Expression.Cast.Kind.CAST, false, operand, type, null, position);
  }

  Expression operand() {
    Position position = tokens.position();
    return switch (tokens.peek().kind()) {
      case INTEGER, DECIMAL, FLOAT, STRING -> grammar.operands().constant();
      case NATIONAL_STRING -> typed(TypeName.of("bpchar", position));
      case BINARY -> typed(TypeName.of("bit", position));
      case VARIABLE -> selections(grammar, new Expression.Variable(tokens.next().text(), position));
      default -> keywordForm(position) instanceof Expression form ? form : named(position);
    };
  }

  private Expression typed(TypeName type) {
    Position position = tokens.position();
    return cast(OperandGrammar.string(tokens.next().text(), position), type, type.position());
  }

  private @Nullable Expression keywordForm(Position position) {
    boolean opens = tokens.peek(1).is("(");
    return switch (tokens.peek().key()) {
      case "(" -> overlapping(selections(grammar, grammar.operands().parentheses()));
      case "null" -> new Expression.Literal(Expression.Literal.Kind.NULL, tokens.word(), position);
      case "true", "false" ->
          new Expression.Literal(Expression.Literal.Kind.BOOLEAN, tokens.word(), position);
      case "default" -> {
        tokens.next();
        yield new Expression.Default(position);
      }
      case "case" -> tokens.nested(() -> grammar.operands().caseExpression(position));
      case "exists" ->
          opens && tokens.accept("exists")
              ? new Expression.Exists(grammar.queries().subquery(), position)
              : null;
      case "row" -> opens ? overlapping(row()) : null;
      case "array" -> {
        tokens.next();
        yield opens
            ? new Expression.ArrayQuery(grammar.queries().subquery(), position)
            : brackets(position);
      }
      default -> types.literal() instanceof Expression literal ? literal : calls.keywordCall();
    };
  }

  private Expression.Row row() {
    Position position = tokens.position();
    tokens.accept("row");
    return new Expression.Row(tokens.arguments(grammar::value), position);
  }

  private Expression overlapping(Expression left) {
    Position position = tokens.position();
    if (!(left instanceof Expression.Row(List<Expression> first, _))
        || !tokens.accept("overlaps")) {
      return left;
    }
    List<Expression> second = row().values();
    if (first.size() != 2 || second.size() != 2) {
      String side = first.size() == 2 ? "right" : "left";
      throw SyntaxError.MALFORMED
          .error("wrong number of parameters on " + side + " side of OVERLAPS expression")
          .at(position);
    }
    return PostgresCalls.plain(
        "overlaps", position, Stream.concat(first.stream(), second.stream()).toList());
  }

  private Expression brackets(Position position) {
    tokens.expect("[");
    boolean nested = tokens.at("[");
    List<Expression> elements =
        tokens.at("]")
            ? List.of()
            : tokens.nested(
                () -> tokens.list(() -> nested ? brackets(tokens.position()) : grammar.value()));
    tokens.expect("]");
    return new Expression.ArrayOf(elements, position);
  }

  private Expression named(Position position) {
    if (!tokens.atName() && !calls.atReservedName()) {
      throw tokens.unexpected("an expression");
    }
    Name name = calls.name();
    if (tokens.at("(")) {
      return calls.call(name);
    } else if (tokens.at(Token.Kind.STRING)) {
      return typed(new TypeName(name.qualifier(), name.last(), List.of(), List.of(), position));
    }
    return selections(grammar, new Expression.Reference(name, position));
  }

  /** Reads the subscripts and fields that follow a value. */
  static Expression selections(Grammar grammar, Expression first) {
    Tokens tokens = grammar.tokens();
    Expression value = first;
    for (int length = 2; tokens.at("[") || tokens.at("."); length++) {
      tokens.checkChain(length);
      if (tokens.accept(".", "*")) {
        return new Expression.AllFields(value, value.position());
      }
      value =
          tokens.accept(".")
              ? new Expression.FieldOf(value, PostgresPhrases.label(tokens), value.position())
              : subscript(grammar, value);
    }
    return value;
  }

  private static Expression subscript(Grammar grammar, Expression container) {
    Tokens tokens = grammar.tokens();
    List<Expression.Subscript.Index> indexes = new ArrayList<>();
    while (tokens.accept("[")) {
      indexes.add(tokens.nested(() -> index(grammar)));
      tokens.expect("]");
    }
    return new Expression.Subscript(container, List.copyOf(indexes), container.position());
  }

  private static Expression.Subscript.Index index(Grammar grammar) {
    Tokens tokens = grammar.tokens();
    Expression first = tokens.at(":") ? null : grammar.value();
    return tokens.accept(":")
        ? new Expression.Subscript.Index(true, first, tokens.at("]") ? null : grammar.value())
        : new Expression.Subscript.Index(false, null, first);
  }
}
