package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.SyntaxError;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Trait;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.token.Vocabulary.Infix;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Expression.Binary;
import io.tarn.syntax.tree.Expression.Comparison;
import io.tarn.syntax.tree.Expression.Like;
import io.tarn.syntax.tree.Expression.Unary;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Operators, from OR down to the signs. Values and conditions are read by the same rules, so a
 * parenthesis never needs a second try; a dialect without boolean values checks each operand after.
 */
public final class ExpressionGrammar {
  private static final Set<String> NEGATABLE =
      Vocabulary.words("in between like ilike rlike regexp iregexp");
  private static final Set<String> CONDITION_FUNCTIONS = Set.of("update", "regexp_like");
  private static final Set<String> BARE_UNITS =
      Vocabulary.words("day days second seconds microsecond microseconds");

  private final Grammar grammar;
  private final Tokens tokens;
  private final boolean booleanValues;

  ExpressionGrammar(Grammar grammar, Tokens tokens) {
    this.grammar = grammar;
    this.tokens = tokens;
    this.booleanValues = tokens.has(Trait.BOOLEAN_VALUES);
  }

  Expression value() {
    return booleanValues ? either() : asValue(arithmetic(0));
  }

  Expression condition() {
    return asCondition(either());
  }

  /** Reads a value, or the word DEFAULT. */
  public Expression valueOrDefault() {
    Position position = tokens.position();
    return tokens.at("default") && !tokens.peek(1).is(".") && tokens.accept("default")
        ? new Expression.Default(position)
        : grammar.value();
  }

  /** Reads a condition if the keyword comes next. */
  public @Nullable Expression conditionAfter(String keyword) {
    return tokens.accept(keyword) ? grammar.condition() : null;
  }

  /** Whether {@code =} or a compound assignment such as {@code +=} is this far ahead. */
  public boolean atAssignment(int ahead) {
    return tokens.peek(ahead).is("=") || compound(tokens.peek(ahead)) != null;
  }

  /** Takes an assignment's sign, and returns its operator if it is a compound one. */
  Binary.@Nullable Operator assignmentSign() {
    if (!atAssignment(0)) {
      throw tokens.unexpected("'='");
    }
    return compound(tokens.next());
  }

  /** Reads the sign and the value that follow a variable, and returns the variable's new value. */
  public Expression assignedValue(String variable, Position position) {
    Binary.Operator operator = assignmentSign();
    return operator == null
        ? value()
        : new Binary(operator, new Expression.Variable(variable, position), value(), position);
  }

  private Binary.@Nullable Operator compound(Token token) {
    String key = token.key();
    if (key.length() != 2 || key.charAt(1) != '=') {
      return null;
    }
    Infix infix = tokens.vocabulary().operators().get(key.substring(0, 1));
    return infix == null ? null : infix.operator();
  }

  /** Reads a value or a condition, whichever is there. */
  Expression either() {
    Expression first = conjunction();
    return tokens.at("or")
        ? new Expression.Or(operands(first, "or", this::conjunction), first.position())
        : first;
  }

  private Expression conjunction() {
    Expression first = negation();
    return atConnective("and")
        ? new Expression.And(operands(first, "and", this::negation), first.position())
        : first;
  }

  /** Impala also spells AND as {@code &&}. */
  private boolean atConnective(String keyword) {
    return tokens.at(keyword) || (keyword.equals("and") && booleanValues && tokens.at("&&"));
  }

  private List<Expression> operands(Expression first, String keyword, Supplier<Expression> next) {
    List<Expression> operands = new ArrayList<>();
    operands.add(asCondition(first));
    while (atConnective(keyword)) {
      tokens.next();
      operands.add(asCondition(next.get()));
    }
    return List.copyOf(operands);
  }

  private Expression negation() {
    if (tokens.at("not") || (booleanValues && tokens.at("!"))) {
      Position position = tokens.position();
      tokens.next();
      return new Expression.Not(asCondition(tokens.nested(this::negation)), position);
    }
    Expression left = arithmetic(0);
    for (int length = 1; ; length++) {
      Expression predicate = predicate(left);
      if (predicate == null) {
        return left;
      }
      tokens.checkChain(length);
      left = predicate;
    }
  }

  private @Nullable Expression predicate(Expression left) {
    Position position = tokens.position();
    Comparison.Operator operator = comparisonOperator();
    if (operator != null) {
      return comparison(operator, asValue(left), position);
    } else if (tokens.accept("is")) {
      return is(asValue(left), position);
    }
    boolean negated = tokens.at("not");
    String keyword = tokens.peek(negated ? 1 : 0).key();
    if (!NEGATABLE.contains(keyword)
        || (tokens.isName(tokens.peek(negated ? 1 : 0)) && !tokens.has(Trait.PATTERN_OPERATORS))) {
      return null;
    }
    tokens.accept("not");
    tokens.next();
    Expression test = negatable(keyword, asValue(left), position);
    return negated ? new Expression.Not(test, position) : test;
  }

  private Expression negatable(String keyword, Expression left, Position position) {
    return switch (keyword) {
      case "in" -> in(left, position);
      case "between" -> {
        Expression low = operand();
        tokens.expect("and");
        yield new Expression.Between(left, low, operand(), false, position);
      }
      case "like" -> like(Like.Kind.LIKE, left, position);
      case "ilike" -> like(Like.Kind.ILIKE, left, position);
      case "iregexp" -> like(Like.Kind.IREGEXP, left, position);
      default -> like(Like.Kind.REGEXP, left, position);
    };
  }

  /** The two signs of an operator may have blanks between them. */
  private Comparison.@Nullable Operator comparisonOperator() {
    if (!tokens.at(Token.Kind.SYMBOL)) {
      return null;
    } else if (tokens.acceptAny("=", "==")) {
      return Comparison.Operator.EQUAL;
    } else if (tokens.acceptAny("<>", "!=") || tokens.accept("<", ">") || tokens.accept("!", "=")) {
      return Comparison.Operator.NOT_EQUAL;
    } else if (tokens.accept("<=") || tokens.accept("<", "=") || tokens.accept("!", ">")) {
      return Comparison.Operator.LESS_OR_EQUAL;
    } else if (tokens.accept(">=") || tokens.accept(">", "=") || tokens.accept("!", "<")) {
      return Comparison.Operator.GREATER_OR_EQUAL;
    } else if (booleanValues && tokens.accept("<=>")) {
      return Comparison.Operator.NOT_DISTINCT;
    } else if (!tokens.at("<", "<") && tokens.accept("<")) {
      return Comparison.Operator.LESS;
    }
    return tokens.accept(">") ? Comparison.Operator.GREATER : null;
  }

  private Expression comparison(Comparison.Operator operator, Expression left, Position position) {
    boolean all = tokens.at("all");
    if (tokens.peek(1).is("(") && tokens.acceptAny("all", "any", "some")) {
      return new Expression.Quantified(operator, left, all, grammar.queries().subquery(), position);
    }
    return new Comparison(operator, left, operand(), position);
  }

  private Expression is(Expression left, Position position) {
    boolean negated = tokens.accept("not");
    if (tokens.accept("distinct", "from")) {
      return comparison(
          negated ? Comparison.Operator.NOT_DISTINCT : Comparison.Operator.DISTINCT,
          left,
          position);
    }
    Expression test;
    if (booleanValues && (tokens.at("true") || tokens.at("false"))) {
      Expression truth = grammar.operands().operand();
      test = new Comparison(Comparison.Operator.NOT_DISTINCT, left, truth, position);
    } else {
      if (!(booleanValues && tokens.accept("unknown"))) {
        tokens.expect("null");
      }
      test = new Expression.IsNull(left, position);
    }
    return negated ? new Expression.Not(test, position) : test;
  }

  private Expression in(Expression left, Position position) {
    if (!tokens.at("(")) {
      throw tokens.unexpected("'('");
    }
    return switch (asValue(grammar.operands().parentheses())) {
      case Expression.Subquery rows -> new Expression.InQuery(left, rows.query(), position);
      case Expression.Row list -> new Expression.InList(left, list.values(), position);
      case Expression only -> new Expression.InList(left, List.of(only), position);
    };
  }

  private Expression like(Like.Kind kind, Expression left, Position position) {
    Expression pattern = operand();
    return new Like(kind, left, pattern, tokens.accept("escape") ? operand() : null, position);
  }

  /** Reads a value that has no comparison or logical operator outside parentheses. */
  public Expression operand() {
    return grammar.phrases().operand();
  }

  Expression sharedOperand() {
    return asValue(arithmetic(0));
  }

  private Expression arithmetic(int lowest) {
    Expression left = signed();
    for (int length = 2; ; length++) {
      boolean shift = tokens.at("<", "<") || tokens.at(">", ">");
      String key = tokens.peek().key();
      Infix infix = tokens.vocabulary().operators().get(shift ? key + key : key);
      if (infix == null || infix.precedence() < lowest || atLoneSlash()) {
        return left;
      }
      tokens.checkChain(length);
      Position position = tokens.position();
      tokens.next();
      if (shift) {
        tokens.next();
      }
      Expression right = asValue(arithmetic(infix.precedence() + 1));
      left = new Binary(infix.operator(), asValue(left), withUnit(infix, right), position);
    }
  }

  /** A slash that ends the text divides nothing: it ends a script's block. */
  private boolean atLoneSlash() {
    return booleanValues && tokens.at("/") && tokens.peek(1).is(Token.Kind.END);
  }

  /** HPL/SQL adds {@code 3 DAYS} to a date. In a query that word would be an alias. */
  private Expression withUnit(Infix infix, Expression amount) {
    return infix.precedence() == Infix.ADDITION
            && tokens.has(Trait.TEMPORAL_LITERALS)
            && tokens.atAny(BARE_UNITS)
            && !grammar.selects().inList()
        ? grammar.operands().interval(amount, amount.position())
        : amount;
  }

  private Expression signed() {
    Unary.Operator operator =
        switch (tokens.peek().key()) {
          case "-" -> Unary.Operator.MINUS;
          case "+" -> Unary.Operator.PLUS;
          case "~" -> Unary.Operator.BIT_NOT;
          default -> null;
        };
    if (operator == null) {
      return grammar.operands().operand();
    }
    Position position = tokens.position();
    tokens.next();
    boolean loose = operator != Unary.Operator.BIT_NOT && tokens.has(Trait.LOOSE_SIGN);
    Expression operand = tokens.nested(() -> loose ? arithmetic(Infix.MULTIPLICATION) : signed());
    return new Unary(operator, asValue(operand), position);
  }

  Expression asValue(Expression expression) {
    if (!booleanValues && isCondition(expression)) {
      throw tokens.unexpected(
          expression.position(), "a value; CASE or IIF makes one from a condition");
    }
    return expression;
  }

  private Expression asCondition(Expression expression) {
    if (booleanValues || isCondition(expression) || expression instanceof Expression.Unsupported) {
      return expression;
    }
    if (tokens.peek().isLast() && !tokens.atEnd()) {
      throw tokens.unexpected("a comparison");
    }
    Token near = tokens.atEnd() ? tokens.previous() : tokens.peek();
    throw SyntaxError.CONDITION_EXPECTED
        .error(near.text())
        .at(tokens.source().at(near.start()))
        .withHint("Compare the value with another, as in 'x = 1'.");
  }

  private static boolean isCondition(Expression expression) {
    return switch (expression) {
      case Expression.And _,
          Expression.Or _,
          Expression.Not _,
          Comparison _,
          Expression.Quantified _,
          Expression.IsNull _,
          Expression.Between _,
          Expression.InList _,
          Expression.InQuery _,
          Like _,
          Expression.Exists _ ->
          true;
      case Expression.Call call ->
          CONDITION_FUNCTIONS.contains(call.name().toString().toLowerCase(Locale.ROOT));
      default -> false;
    };
  }
}
