package io.tarn.syntax.plsql;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.OperandGrammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Operations;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Oracle's operators, from the loosest to the tightest. {@code a ** b} is {@code power(a, b)},
 * PL/SQL's {@code a MOD b} is {@code mod(a, b)}, and each test or operator of collections is a call
 * of its words: {@code member of(x, c)}, {@code is empty(c)}, {@code multiset union distinct(a,
 * b)}.
 */
final class OracleExpressions {
  private static final Set<String> QUANTIFIERS = Set.of("any", "some", "all");
  private static final Set<String> TESTS =
      Vocabulary.words("in between like likec like2 like4 member submultiset");
  private static final Set<String> ADDITIVE = Set.of("+", "-", "||");

  private final Grammar grammar;
  private final Tokens tokens;
  private final OracleOperands operands;

  OracleExpressions(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.operands = new OracleOperands(grammar);
  }

  Expression expression() {
    return connected("or", this::conjunction, Expression.Or::new);
  }

  private Expression conjunction() {
    return connected("and", this::negation, Expression.And::new);
  }

  private Expression connected(
      String word,
      Supplier<Expression> part,
      BiFunction<List<Expression>, Position, Expression> node) {
    Expression first = part.get();
    if (!tokens.at(word)) {
      return first;
    }
    List<Expression> parts = new ArrayList<>(List.of(first));
    while (tokens.accept(word)) {
      parts.add(part.get());
    }
    return node.apply(List.copyOf(parts), first.position());
  }

  private Expression negation() {
    Position position = tokens.position();
    if (tokens.accept("not")) {
      return new Expression.Not(tokens.nested(this::negation), position);
    }
    Expression left = sum();
    for (int length = 2; test(left) instanceof Expression longer; length++) {
      tokens.checkChain(length);
      left = longer;
    }
    return left;
  }

  private @Nullable Expression test(Expression left) {
    Position position = tokens.position();
    if (comparator() instanceof Expression.Comparison.Operator operator) {
      return tokens.atAny(QUANTIFIERS) && tokens.peek(1).is("(")
          ? quantified(operator, left, position)
          : new Expression.Comparison(operator, left, sum(), position);
    } else if (tokens.at("is")) {
      return property(left, position);
    } else if (!TESTS.contains(tokens.peek(tokens.at("not") ? 1 : 0).key())
        || (tokens.at("member") && !tokens.peek(1).is("of") && !tokens.isName(tokens.peek(1)))) {
      return null;
    }
    boolean negated = tokens.accept("not");
    Expression test = keywordTest(tokens.word(), left, position);
    return negated ? new Expression.Not(test, position) : test;
  }

  /** Oracle lets blanks stand between the two signs of a comparison. */
  private Expression.Comparison.@Nullable Operator comparator() {
    if (tokens.accept("<", ">") || tokens.accept("!", "=")) {
      return Expression.Comparison.Operator.NOT_EQUAL;
    } else if (tokens.at("<", "=") || tokens.at(">", "=")) {
      return Operations.comparison(tokens.next().key() + tokens.next().key());
    }
    return Operations.comparison(tokens.peek().key()) == null
        ? null
        : Operations.comparison(tokens.next().key());
  }

  private Expression keywordTest(String keyword, Expression left, Position position) {
    return switch (keyword) {
      case "in" -> in(left, position);
      case "between" -> {
        Expression low = sum();
        tokens.expect("and");
        yield new Expression.Between(left, low, sum(), false, position);
      }
      case "member", "submultiset" -> {
        tokens.accept("of");
        yield OracleCalls.plain(keyword + " of", position, left, sum());
      }
      default ->
          new Expression.Like(
              Expression.Like.Kind.LIKE,
              left,
              sum(),
              tokens.accept("escape") ? sum() : null,
              position);
    };
  }

  /** One candidate needs no parentheses. */
  private Expression in(Expression left, Position position) {
    Expression candidates = tokens.at("(") ? grammar.operands().parentheses() : sum();
    return candidates instanceof Expression.Subquery(Query query, _)
        ? new Expression.InQuery(left, query, position)
        : new Expression.InList(left, members(left, candidates), position);
  }

  private static List<Expression> members(Expression left, Expression list) {
    return list instanceof Expression.Row(List<Expression> values, _)
            && (!(left instanceof Expression.Row) || values.getFirst() instanceof Expression.Row)
        ? values
        : List.of(list);
  }

  private Expression quantified(
      Expression.Comparison.Operator operator, Expression left, Position position) {
    boolean all = tokens.word().equals("all");
    Expression candidates = grammar.operands().parentheses();
    if (candidates instanceof Expression.Subquery(Query query, _)) {
      return new Expression.Quantified(operator, left, all, query, position);
    }
    List<Expression> tests =
        members(left, candidates).stream()
            .<Expression>map(each -> new Expression.Comparison(operator, left, each, position))
            .toList();
    if (tests.size() == 1) {
      return tests.getFirst();
    }
    return all ? new Expression.And(tests, position) : new Expression.Or(tests, position);
  }

  /** Null if IS belongs to what follows the expression, as in a cursor's declaration. */
  private @Nullable Expression property(Expression left, Position position) {
    Tokens.Mark mark = tokens.mark();
    tokens.expect("is");
    boolean negated = tokens.accept("not");
    Expression test;
    if (tokens.accept("null")) {
      test = new Expression.IsNull(left, position);
    } else if (tokens.acceptAny("true", "false")) {
      test = new Expression.IsTruth(left, tokens.previous().is("true"), position);
    } else if (tokens.accept("nan")) {
      test = equalsDouble(left, "NaN", position);
    } else if (tokens.accept("infinite")) {
      test = equalsDouble(OracleCalls.plain("abs", position, left), "Inf", position);
    } else if (tokens.accept("empty")) {
      test = OracleCalls.plain("is empty", position, left);
    } else if (tokens.accept("json")) {
      test = new OracleJson(grammar).test(left);
    } else if (tokens.accept("a", "set")) {
      test = OracleCalls.plain("is a set", position, left);
    } else if (tokens.accept("of")) {
      tokens.accept("type");
      tokens.skipParentheses();
      test = new Expression.Unsupported("IS OF", position);
    } else {
      tokens.reset(mark);
      return null;
    }
    return negated ? new Expression.Not(test, position) : test;
  }

  /** In Oracle, NaN equals itself. */
  private static Expression equalsDouble(Expression value, String text, Position position) {
    Expression constant =
        OracleCalls.cast(
            OperandGrammar.string(text, position), TypeName.of("binary_double", position));
    return Operations.of("=", value, constant, position);
  }

  /** Reads a value that ends before any comparison. Concatenation binds as addition does. */
  Expression sum() {
    Expression left = product();
    for (int length = 2; tokens.atAny(ADDITIVE) || tokens.at("multiset"); length++) {
      tokens.checkChain(length);
      Position position = tokens.position();
      left =
          tokens.accept("multiset")
              ? OracleCalls.plain(multisetOperator(), position, left, product())
              : Operations.of(tokens.next().key(), left, product(), position);
    }
    return left;
  }

  private String multisetOperator() {
    String operator = "multiset " + tokens.expectAny("union", "intersect", "except");
    return !tokens.accept("all") && tokens.accept("distinct") ? operator + " distinct" : operator;
  }

  private Expression product() {
    Expression left = signed();
    for (int length = 2; atMultiplication(); length++) {
      tokens.checkChain(length);
      Position position = tokens.position();
      left =
          tokens.accept("mod")
              ? OracleCalls.plain("mod", position, left, signed())
              : Operations.of(tokens.next().key(), left, signed(), position);
    }
    return left;
  }

  private boolean atMultiplication() {
    return switch (tokens.peek().key()) {
      case "*" -> true;
      case "/" -> !PlsqlScript.isSlashLine(tokens.source().text(), tokens.peek());
      case "mod" -> !tokens.peek(1).is(",") && !tokens.peek(1).is("from");
      default -> false;
    };
  }

  private Expression signed() {
    Position position = tokens.position();
    if (tokens.at("-") || tokens.at("+")) {
      return Operations.of(tokens.next().key(), tokens.nested(this::signed), position);
    }
    if (tokens.acceptAny("prior", "connect_by_root")) {
      Expression.Marked.Mark mark =
          tokens.previous().is("prior")
              ? Expression.Marked.Mark.PRIOR
              : Expression.Marked.Mark.ROOT;
      return new Expression.Marked(mark, List.of(tokens.nested(this::signed)), position);
    }
    Expression left = operands.operand();
    for (int length = 2; tokens.accept("**"); length++) {
      tokens.checkChain(length);
      Expression exponent = tokens.at("-") ? tokens.nested(this::signed) : operands.operand();
      left = OracleCalls.plain("power", position, left, exponent);
    }
    return left;
  }
}
