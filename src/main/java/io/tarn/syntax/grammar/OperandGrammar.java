package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Trait;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Expression.Literal;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What operators work on: literals, names, CASE, parentheses, and what may follow them. */
public final class OperandGrammar {
  private static final Set<String> CURSOR_ATTRIBUTES =
      Vocabulary.words("isopen found notfound rowcount");
  private static final Set<String> UNITS =
      Vocabulary.words("year month week day hour minute second millisecond microsecond nanosecond");
  private static final Set<String> OPENERS = Vocabulary.words("( + - ~ { case null true false not");

  private final Grammar grammar;
  private final Tokens tokens;

  OperandGrammar(Grammar grammar, Tokens tokens) {
    this.grammar = grammar;
    this.tokens = tokens;
  }

  public static Literal string(String text, Position position) {
    return new Literal(Literal.Kind.STRING, text, position);
  }

  /** Whether a value comes next, and not another statement. */
  public boolean atValue() {
    return atConstant()
        || tokens.at(Token.Kind.VARIABLE)
        || tokens.atAny(OPENERS)
        || (tokens.atName() && !tokens.atStatementStart())
        || grammar.calls().atKeywordCall();
  }

  /** Whether a string, a binary, or a number with or without a sign comes next. */
  public boolean atConstant() {
    boolean signed = tokens.at("-") || tokens.at("+");
    return signed ? tokens.peek(1).isNumber() : literalKind(tokens.peek()) != null;
  }

  /** Reads a literal; a number's sign becomes part of its text. */
  public Literal constant() {
    Position position = tokens.position();
    if (!atConstant()) {
      throw tokens.unexpected("a constant");
    }
    boolean negative = tokens.at("-");
    tokens.acceptAny("-", "+");
    Token token = tokens.next();
    String text =
        negative ? ("-" + token.text()).replace("--", "").replace("-+", "-") : token.text();
    return new Literal(Objects.requireNonNull(literalKind(token)), text, position);
  }

  /** Reads a whole number of any size, with or without a sign. */
  public Literal wholeNumber() {
    Literal number = constant();
    if (number.kind() != Literal.Kind.INTEGER || number.text().length() > 39) {
      throw tokens.unexpected(number.position(), "a whole number");
    }
    return number;
  }

  private Literal.@Nullable Kind literalKind(Token token) {
    return switch (token.kind()) {
      case INTEGER -> Literal.Kind.INTEGER;
      case DECIMAL -> Literal.Kind.DECIMAL;
      case FLOAT -> Literal.Kind.FLOAT;
      case MONEY -> Literal.Kind.MONEY;
      case BINARY -> Literal.Kind.BINARY;
      case NATIONAL_STRING -> Literal.Kind.NATIONAL_STRING;
      default -> tokens.isString(token) ? Literal.Kind.STRING : null;
    };
  }

  public Expression operand() {
    Expression operand = primary();
    for (int length = 1; ; length++) {
      Expression longer = suffix(operand);
      if (longer == null) {
        return operand;
      }
      tokens.checkChain(length);
      operand = longer;
    }
  }

  private @Nullable Expression suffix(Expression operand) {
    if (tokens.accept("collate")) {
      return new Expression.Collate(value(operand), tokens.identifier(), operand.position());
    } else if (tokens.accept("at", "time", "zone")) {
      Name name = Name.of("at time zone", operand.position());
      return Expression.Call.of(name, List.of(value(operand), value(primary())));
    } else if (tokens.at(".") && tokens.has(Trait.TRANSACT_FUNCTIONS) && !tokens.peek(1).is("*")) {
      return new MethodGrammar(grammar, tokens).method(operand);
    }
    return tokens.has(Trait.TOUCHING_SUBSCRIPTS)
        ? DocumentGrammar.selection(grammar, operand)
        : null;
  }

  private Expression value(Expression operand) {
    return grammar.expressions().asValue(operand);
  }

  private Expression primary() {
    Position position = tokens.position();
    if (atConstant()) {
      return constant();
    } else if (tokens.at(Token.Kind.VARIABLE)) {
      return grammar.variables().value();
    }
    Expression special = keywordForm(position);
    if (special == null) {
      special = grammar.calls().keywordCall();
    }
    return special != null ? special : named(position);
  }

  private @Nullable Expression keywordForm(Position position) {
    boolean temporal = tokens.has(Trait.TEMPORAL_LITERALS);
    return switch (tokens.peek().key()) {
      case "(" -> parenthesizedOperand(position);
      case "null" -> new Literal(Literal.Kind.NULL, tokens.word(), position);
      case "true", "false" ->
          tokens.has(Trait.BOOLEAN_VALUES)
              ? new Literal(Literal.Kind.BOOLEAN, tokens.word(), position)
              : null;
      case "case" -> tokens.nested(() -> caseExpression(position));
      case "exists" -> {
        tokens.next();
        yield new Expression.Exists(grammar.queries().subquery(), position);
      }
      case "date", "timestamp" ->
          temporal && tokens.isString(tokens.peek(1)) ? typed(tokens.word(), position) : null;
      case "interval" -> temporal ? intervalLiteral(position) : null;
      case "{" -> tokens.has(Trait.TRANSACT_FUNCTIONS) ? odbcEscape(position) : null;
      default -> null;
    };
  }

  private Expression named(Position position) {
    if (!tokens.atName() && !tokens.at(".")) {
      throw tokens.unexpected("an expression");
    }
    Name name = tokens.name();
    if (tokens.at("(") && !atNextStatementsQuery()) {
      return grammar.calls().call(name);
    } else if (tokens.accept("::")) {
      tokens.word();
      tokens.skipParentheses();
      return new Expression.Unsupported("the type " + name.last(), position);
    } else if (tokens.has(Trait.PERCENT_ATTRIBUTES)
        && tokens.at("%")
        && CURSOR_ATTRIBUTES.contains(tokens.peek(1).key())) {
      tokens.next();
      return new Expression.CursorAttribute(name.toString(), tokens.word(), position);
    }
    return new Expression.Reference(name, position);
  }

  private boolean atNextStatementsQuery() {
    return tokens.peek(1).is("select") && tokens.atNewLine();
  }

  private Expression parenthesizedOperand(Position position) {
    Expression content = parentheses();
    if (content instanceof Expression.Row && !tokens.has(Trait.BOOLEAN_VALUES)) {
      throw tokens.unexpected(position, "one value in the parentheses");
    }
    return content;
  }

  /** Reads a subquery, an expression or a row, in parentheses. */
  public Expression parentheses() {
    Position position = tokens.position();
    return tokens.parenthesized(() -> parenthesesContent(position));
  }

  private Expression parenthesesContent(Position position) {
    QueryGrammar queries = grammar.queries();
    if (queries.atQuery()) {
      return new Expression.Subquery(queries.query(), position);
    }
    Expression first = grammar.phrases().either();
    if (first instanceof Expression.Subquery inner && queries.atContinuation()) {
      return new Expression.Subquery(queries.continueFrom(inner.query()), position);
    } else if (!tokens.accept(",")) {
      return first;
    }
    Stream<Expression> rest = tokens.list(grammar::value).stream();
    return new Expression.Row(Stream.concat(Stream.of(value(first)), rest).toList(), position);
  }

  public Expression caseExpression(Position position) {
    tokens.expect("case");
    Expression operand = tokens.at("when") ? null : grammar.value();
    List<Expression.Case.When> branches = new ArrayList<>();
    do {
      tokens.expect("when");
      Expression test = operand == null ? grammar.condition() : grammar.value();
      tokens.expect("then");
      branches.add(new Expression.Case.When(test, grammar.value()));
    } while (tokens.at("when"));
    Expression otherwise = tokens.accept("else") ? grammar.value() : null;
    tokens.expect("end");
    return new Expression.Case(operand, List.copyOf(branches), otherwise, position);
  }

  private Expression typed(String type, Position position) {
    return new Expression.Cast(
        Expression.Cast.Kind.CAST, false, constant(), TypeName.of(type, position), null, position);
  }

  /** INTERVAL is also an ordinary name, so a value must follow it. */
  private @Nullable Expression intervalLiteral(Position position) {
    Tokens.Mark mark = tokens.mark();
    tokens.next();
    if (!atValue() || (tokens.atName() && !tokens.atFreeName())) {
      tokens.reset(mark);
      return null;
    }
    return interval(tokens.nested(grammar.expressions()::operand), position);
  }

  /** Reads the unit that follows an amount of time. */
  Expression interval(Expression amount, Position position) {
    String word = tokens.peek().key();
    String unit = word.endsWith("s") ? word.substring(0, word.length() - 1) : word;
    if (!UNITS.contains(unit)) {
      throw tokens.unexpected("a unit of time");
    }
    tokens.next();
    return new Expression.Interval(amount, unit, position);
  }

  private Expression odbcEscape(Position position) {
    tokens.expect("{");
    Expression result =
        switch (tokens.expectAny("d", "ts", "t", "guid", "fn")) {
          case "d", "ts" -> odbcDate(position);
          case "guid" -> typed("uniqueidentifier", position);
          default -> {
            for (int open = 0; open > 0 || !tokens.at("}"); ) {
              Token token = tokens.next();
              open += token.is("{") ? 1 : token.is("}") ? -1 : 0;
            }
            yield new Expression.Unsupported("ODBC functions in braces", position);
          }
        };
    tokens.expect("}");
    return result;
  }

  /** ODBC's dates are year first whatever DATEFORMAT says, which is CONVERT's style 121. */
  private Expression odbcDate(Position position) {
    return new Expression.Cast(
        Expression.Cast.Kind.CONVERT,
        false,
        constant(),
        TypeName.of("datetime", position),
        new Literal(Literal.Kind.INTEGER, "121", position),
        position);
  }
}
