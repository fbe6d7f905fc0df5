package io.tarn.syntax.plsql;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.OperandGrammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.QueryBody;
import io.tarn.syntax.tree.StoredExpression;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The clauses that only Oracle's SELECT has: CONNECT BY, and its forms of PIVOT and UNPIVOT. */
final class OracleClauses {
  private final Grammar grammar;
  private final Tokens tokens;

  OracleClauses(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
  }

  /** Reads START WITH and CONNECT BY, in either order, if they come next. */
  QueryBody.@Nullable Hierarchy hierarchy() {
    Position position = tokens.position();
    if (tokens.accept("model")) {
      grammar.refuse("the MODEL clause", position);
      while (!OracleStatements.atEnd(tokens) && !tokens.at(")")) {
        if (tokens.at("(")) {
          tokens.skipParentheses();
        } else {
          tokens.next();
        }
      }
    }
    Expression start = start();
    if (start == null && !tokens.at("connect")) {
      return null;
    }
    tokens.expect("connect", "by");
    boolean skipsCycles = tokens.accept("nocycle");
    Expression link = grammar.condition();
    return new QueryBody.Hierarchy(
        start == null ? start() : start,
        link,
        skipsCycles,
        tokens.accept("order", "siblings", "by") ? grammar.queries().orderings() : List.of(),
        position);
  }

  private @Nullable Expression start() {
    return tokens.accept("start", "with") ? grammar.condition() : null;
  }

  FromItem pivot(FromItem input) {
    Position position = tokens.position();
    if (tokens.word().equals("unpivot")) {
      return unpivot(input, position);
    } else if (tokens.accept("xml")) {
      tokens.skipParentheses();
      var _ = grammar.from().alias(false);
      return new FromItem.Unsupported("PIVOT XML", position);
    }
    tokens.expect("(");
    List<FromItem.Pivot.Measure> measures = tokens.nested(() -> tokens.list(this::measure));
    tokens.expect("for");
    List<Name> columns = oneOrMore(tokens::name);
    tokens.expect("in");
    List<FromItem.Pivot.Heading> headings = tokens.parenthesizedList(this::heading);
    tokens.expect(")");
    return new FromItem.Pivot(
        input, measures, columns, headings, grammar.from().alias(false), position);
  }

  private <T> List<T> oneOrMore(Supplier<T> element) {
    return tokens.at("(") ? tokens.parenthesizedList(element) : List.of(element.get());
  }

  private FromItem.Pivot.Measure measure() {
    Position position = tokens.position();
    if (!(grammar.value() instanceof Expression.Call aggregate)) {
      throw tokens.unexpected(position, "an aggregate function");
    }
    return new FromItem.Pivot.Measure(aggregate, grammar.phrases().columnAlias());
  }

  /** A column with no alias is named after its values as they are written, quotes and all. */
  private FromItem.Pivot.Heading heading() {
    List<String> texts = new ArrayList<>();
    List<Expression> values =
        oneOrMore(() -> {
          StoredExpression value = grammar.stored(grammar.phrases()::operand);
          texts.add(value.text());
          return value.expression();
        });
    return new FromItem.Pivot.Heading(
        values,
        Objects.requireNonNullElse(grammar.phrases().columnAlias(), String.join("_", texts)));
  }

  private FromItem unpivot(FromItem input, Position position) {
    boolean keepsNulls = !tokens.accept("exclude", "nulls") && tokens.accept("include", "nulls");
    tokens.expect("(");
    List<String> values = oneOrMore(tokens::identifier);
    tokens.expect("for");
    List<String> names = oneOrMore(tokens::identifier);
    tokens.expect("in");
    List<FromItem.Unpivot.Group> groups = tokens.parenthesizedList(() -> group(names.size()));
    tokens.expect(")");
    return new FromItem.Unpivot(
        input, values, names, groups, keepsNulls, grammar.from().alias(false), position);
  }

  private FromItem.Unpivot.Group group(int labels) {
    Position position = tokens.position();
    List<Name> columns = oneOrMore(tokens::name);
    String joined = columns.stream().map(Name::last).collect(Collectors.joining("_"));
    return new FromItem.Unpivot.Group(
        columns,
        tokens.accept("as")
            ? oneOrMore(grammar.phrases()::operand)
            : Collections.nCopies(labels, OperandGrammar.string(joined, position)));
  }
}
