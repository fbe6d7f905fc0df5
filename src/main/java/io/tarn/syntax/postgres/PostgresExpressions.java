package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.OperandGrammar;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Operations;
import io.tarn.syntax.tree.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's operators, by its table of precedence. */
final class PostgresExpressions {
  private static final Set<String> QUANTIFIERS = Set.of("any", "some", "all");
  private static final Set<String> NORMAL_FORMS = Set.of("nfc", "nfd", "nfkc", "nfkd");

  private static final List<Level> LEVELS = List.of(Level.values());

  /** From the loosest to the tightest. */
  private enum Level {
    OR,
    AND,
    NOT,
    IS,
    COMPARISON,
    PATTERN,
    OTHER,
    ADDITION,
    MULTIPLICATION,
    POWER,
    TIME_ZONE,
    COLLATE,
    SIGN,
    CAST;

    Level tighter() {
      return LEVELS.get(LEVELS.indexOf(this) + 1);
    }

    /** Whether an operator of this level may stand in a restricted expression. */
    boolean isAlwaysAllowed() {
      return switch (this) {
        case OR, AND, NOT, PATTERN, TIME_ZONE, COLLATE -> false;
        default -> true;
      };
    }
  }

  private final Grammar grammar;
  private final Tokens tokens;
  private final PostgresOperands operands;

  PostgresExpressions(Grammar grammar, PostgresOperands operands) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.operands = operands;
  }

  Expression expression() {
    return from(Level.OR, false);
  }

  /** Reads an expression whose end a keyword such as AND, IN, NOT or COLLATE may mark. */
  Expression restricted() {
    return from(Level.OR, true);
  }

  private Expression from(Level loosest, boolean restricted) {
    Expression left = prefixed(restricted);
    for (int length = 2; ; length++) {
      Level level = nextLevel();
      if (level == null
          || level.compareTo(loosest) < 0
          || (restricted && !level.isAlwaysAllowed())) {
        return left;
      }
      tokens.checkChain(length);
      left = extend(left, level, restricted);
    }
  }

  private Expression prefixed(boolean restricted) {
    Position position = tokens.position();
    if (!restricted && tokens.accept("not")) {
      return new Expression.Not(tokens.nested(() -> from(Level.NOT, false)), position);
    }
    Level level = nextLevel();
    if (level != Level.ADDITION && level != Level.OTHER) {
      return operands.operand();
    }
    String symbol = symbol();
    Level loosest = level == Level.ADDITION ? Level.SIGN : Level.ADDITION;
    return Operations.of(symbol, tokens.nested(() -> from(loosest, restricted)), position);
  }

  private @Nullable Level nextLevel() {
    Token token = tokens.peek();
    return switch (token.key()) {
      case "or" -> Level.OR;
      case "and" -> Level.AND;
      case "is", "isnull", "notnull" -> Level.IS;
      case "=", "<>", "<", "<=", ">", ">=" -> Level.COMPARISON;
      case "not" -> atPattern(1) ? Level.PATTERN : null;
      case "operator" -> tokens.peek(1).is("(") ? Level.OTHER : null;
      case "+", "-" -> Level.ADDITION;
      case "*", "/", "%" -> Level.MULTIPLICATION;
      case "^" -> Level.POWER;
      case "at" -> tokens.peek(1).is("time") ? Level.TIME_ZONE : null;
      case "collate" -> Level.COLLATE;
      case "::" -> Level.CAST;
      case "=>" -> null;
      default ->
          Operations.isOperator(token.key()) ? Level.OTHER : atPattern(0) ? Level.PATTERN : null;
    };
  }

  private boolean atPattern(int ahead) {
    return switch (tokens.peek(ahead).key()) {
      case "between", "like", "ilike" -> true;
      case "in" -> tokens.peek(ahead + 1).is("(");
      case "similar" -> tokens.peek(ahead + 1).is("to");
      default -> false;
    };
  }

  private Expression extend(Expression left, Level level, boolean restricted) {
    Position position = tokens.position();
    return switch (level) {
      case OR -> new Expression.Or(connected(left, level), left.position());
      case AND -> new Expression.And(connected(left, level), left.position());
      case IS -> is(left, restricted, position);
      case PATTERN -> pattern(left, position);
      case TIME_ZONE -> {
        tokens.expect("at", "time", "zone");
        yield PostgresCalls.plain("timezone", position, List.of(from(Level.COLLATE, false), left));
      }
      case COLLATE -> {
        tokens.next();
        yield new Expression.Collate(left, tokens.name().last(), left.position());
      }
      case CAST -> {
        tokens.next();
        yield PostgresOperands.cast(left, grammar.type(), left.position());
      }
      default -> {
        String symbol = symbol();
        yield atQuantifier()
            ? quantified(symbol, left, position)
            : Operations.of(symbol, left, right(level, restricted), position);
      }
    };
  }

  private List<Expression> connected(Expression first, Level level) {
    List<Expression> parts = new ArrayList<>(List.of(first));
    while (nextLevel() == level) {
      tokens.next();
      parts.add(from(level.tighter(), false));
    }
    return List.copyOf(parts);
  }

  /** Tests do not associate: {@code a < b < c} is an error. */
  private Expression right(Level level, boolean restricted) {
    Expression right = from(level.tighter(), restricted);
    if (level.compareTo(Level.OTHER) < 0 && nextLevel() == level) {
      throw tokens.unexpected("parentheses around one of the tests");
    }
    return right;
  }

  /** Reads an operator, which may be written {@code OPERATOR(pg_catalog.+)}. */
  private String symbol() {
    Position position = tokens.position();
    if (!tokens.accept("operator", "(")) {
      return tokens.next().key();
    }
    while (tokens.atName()) {
      if (!tokens.identifier().equals("pg_catalog")) {
        grammar.refuse("operators outside pg_catalog", position);
      }
      tokens.expect(".");
    }
    if (!Operations.isOperator(tokens.peek().key())) {
      throw tokens.unexpected("an operator");
    }
    String symbol = tokens.next().key();
    tokens.expect(")");
    return symbol;
  }

  private boolean atQuantifier() {
    return tokens.atAny(QUANTIFIERS) && tokens.peek(1).is("(");
  }

  private Expression quantified(String symbol, Expression left, Position position) {
    boolean all = tokens.word().equals("all");
    Expression values = grammar.operands().parentheses();
    if (!(values instanceof Expression.Subquery(Query query, Position start))) {
      return new Expression.QuantifiedArray(symbol, left, all, values, position);
    }
    return Operations.comparison(symbol) instanceof Expression.Comparison.Operator operator
        ? new Expression.Quantified(operator, left, all, query, position)
        : new Expression.QuantifiedArray(
            symbol, left, all, new Expression.ArrayQuery(query, start), position);
  }

  private Expression is(Expression left, boolean restricted, Position position) {
    if (tokens.accept("notnull") || tokens.accept("is", "not", "null")) {
      return new Expression.IsNotNull(left, position);
    } else if (tokens.accept("isnull") || tokens.accept("is", "null")) {
      return new Expression.IsNull(left, position);
    }
    tokens.expect("is");
    boolean negated = tokens.accept("not");
    if (tokens.accept("distinct", "from")) {
      return new Expression.Comparison(
          negated
              ? Expression.Comparison.Operator.NOT_DISTINCT
              : Expression.Comparison.Operator.DISTINCT,
          left,
          right(Level.IS, restricted),
          position);
    }
    Expression test = property(left, position);
    return negated ? new Expression.Not(test, position) : test;
  }

  private Expression property(Expression left, Position position) {
    List<Expression> arguments =
        tokens.atAny(NORMAL_FORMS)
            ? List.of(left, OperandGrammar.string(tokens.next().upperCase(), position))
            : List.of(left);
    if (arguments.size() > 1 || tokens.at("normalized")) {
      tokens.expect("normalized");
      return PostgresCalls.plain("is_normalized", position, arguments);
    } else if (tokens.accept("document")) {
      return new Expression.Unsupported("XML", position);
    }
    String truth = tokens.expectAny("true", "false", "unknown");
    return new Expression.IsTruth(
        left, truth.equals("unknown") ? null : Boolean.valueOf(truth), position);
  }

  private Expression pattern(Expression left, Position position) {
    boolean negated = tokens.accept("not");
    String keyword = tokens.word();
    if (keyword.endsWith("like") && atQuantifier()) {
      return quantified(
          (negated ? "!" : "") + (keyword.equals("like") ? "~~" : "~~*"), left, position);
    }
    Expression test =
        switch (keyword) {
          case "in" -> in(left, position);
          case "between" -> between(left, position);
          case "similar" -> similar(left, position);
          default ->
              new Expression.Like(
                  keyword.equals("like") ? Expression.Like.Kind.LIKE : Expression.Like.Kind.ILIKE,
                  left,
                  right(Level.PATTERN, false),
                  escape(),
                  position);
        };
    return negated ? new Expression.Not(test, position) : test;
  }

  private @Nullable Expression escape() {
    return tokens.accept("escape") ? right(Level.PATTERN, false) : null;
  }

  private Expression similar(Expression left, Position position) {
    tokens.expect("to");
    Expression pattern = right(Level.PATTERN, false);
    List<Expression> arguments =
        escape() instanceof Expression escape ? List.of(pattern, escape) : List.of(pattern);
    return Operations.of(
        "~", left, PostgresCalls.plain("similar_to_escape", position, arguments), position);
  }

  private Expression between(Expression left, Position position) {
    boolean symmetric = !tokens.accept("asymmetric") && tokens.accept("symmetric");
    Expression one = tokens.nested(this::restricted);
    tokens.expect("and");
    Expression other = right(Level.PATTERN, false);
    return new Expression.Between(left, one, other, symmetric, position);
  }

  private Expression in(Expression left, Position position) {
    Position open = tokens.position();
    return switch (grammar.operands().parentheses()) {
      case Expression.Subquery(Query query, _) -> new Expression.InQuery(left, query, position);
      // A row in parentheses of its own is one candidate.
      case Expression.Row(var values, Position start) when start.equals(open) ->
          new Expression.InList(left, values, position);
      case Expression only -> new Expression.InList(left, List.of(only), position);
    };
  }
}
