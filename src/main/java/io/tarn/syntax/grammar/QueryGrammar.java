package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.TailGrammar.Tail;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Trait;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.Ordering;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.Query.Format;
import io.tarn.syntax.tree.QueryBody;
import io.tarn.syntax.tree.QueryBody.SetOperation;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Queries: WITH, set operations, and the clauses that follow the last SELECT. */
public final class QueryGrammar {
  private static final Set<String> SET_OPERATORS = Set.of("union", "intersect", "except", "minus");
  private static final Set<String> ROW_PUNCTUATION = Set.of("(", ",", ")");

  private final Grammar grammar;
  private final Tokens tokens;

  /** What was read after the last operand, and turned out to belong to the whole query. */
  private @Nullable Tail pendingTail;

  QueryGrammar(Grammar grammar, Tokens tokens) {
    this.grammar = grammar;
    this.tokens = tokens;
  }

  /** Whether a keyword that opens a query comes next. */
  public boolean atQuery() {
    return opensQuery(0);
  }

  private boolean opensQuery(int ahead) {
    return switch (tokens.peek(ahead).key()) {
      case "select", "with" -> true;
      case "values" -> tokens.has(Trait.VALUES_QUERY) && tokens.peek(ahead + 1).is("(");
      case "table" -> tokens.has(Trait.STANDARD_SELECT);
      default -> false;
    };
  }

  /** Whether a query comes next, perhaps inside parentheses. */
  public boolean atQueryInAnyParentheses() {
    int ahead = 0;
    while (tokens.peek(ahead).is("(") && ahead <= Tokens.MAX_NESTING) {
      ahead++;
    }
    return opensQuery(ahead);
  }

  public Query query() {
    Position position = tokens.position();
    return query(with(), position);
  }

  /** Reads a query whose WITH clause has been read. */
  public Query query(List<Query.CommonTable> with, Position position) {
    return finish(with, operand(), position);
  }

  public Query subquery() {
    return tokens.parenthesized(this::query);
  }

  /** Whether what follows a query in parentheses makes it part of a longer one. */
  boolean atContinuation() {
    return atSetOperator()
        || tokens.at("order")
        || (tokens.at("limit") && tokens.has(Trait.LIMIT_CLAUSE))
        || (tokens.atAny(TailGrammar.LIMIT_WORDS) && tokens.has(Trait.STANDARD_LIMITS));
  }

  Query continueFrom(Query first) {
    return finish(List.of(), body(first), first.position());
  }

  /** Reads a query as a statement, which may have INTO or assign variables. */
  public Statement.Select statement(List<Query.CommonTable> with, Position position) {
    return grammar.selects().statement(() -> query(with, position), position);
  }

  public List<Query.CommonTable> with() {
    return new WithGrammar(grammar, tokens).clause();
  }

  private Query finish(List<Query.CommonTable> with, QueryBody first, Position position) {
    QueryBody body = setOperations(first);
    Tail tail = tail();
    Query.Format format = format();
    List<Option> hints = grammar.options().queryHints();
    if (body instanceof QueryBody.Nested only
        && with.isEmpty()
        && tail.isEmpty()
        && format == null
        && hints.isEmpty()) {
      return only.query();
    }
    if (body instanceof QueryBody.Nested(Query inner, _) && tokens.has(Trait.STANDARD_LIMITS)) {
      return TailGrammar.merged(inner, with, tail);
    }
    return new Query(
        with,
        body,
        tail.orderBy(),
        tail.offset(),
        tail.fetch(),
        tail.withTies(),
        tail.locks(),
        format,
        hints,
        position);
  }

  private boolean atSetOperator() {
    return tokens.atAny(SET_OPERATORS) && !tokens.atName();
  }

  private QueryBody setOperations(QueryBody first) {
    QueryBody left = intersections(limited(first, false));
    for (int length = 2; atSetOperator(); length++) {
      tokens.checkChain(length);
      left = setOperation(left, () -> intersections(limited(operand(), true)));
    }
    return left;
  }

  private QueryBody intersections(QueryBody first) {
    QueryBody left = first;
    for (int length = 2; tokens.at("intersect") && tokens.has(Trait.TIGHT_INTERSECT); length++) {
      tokens.checkChain(length);
      left = setOperation(left, this::operand);
    }
    return left;
  }

  private QueryBody setOperation(QueryBody left, Supplier<QueryBody> right) {
    Position position = tokens.position();
    SetOperation.Operator operator =
        switch (tokens.word()) {
          case "union" -> SetOperation.Operator.UNION;
          case "intersect" -> SetOperation.Operator.INTERSECT;
          default -> SetOperation.Operator.EXCEPT;
        };
    boolean all = !tokens.accept("distinct") && tokens.accept("all");
    return new SetOperation(operator, all, left, right.get(), position);
  }

  /**
   * In Impala, ORDER BY and LIMIT after an operand with no parentheses belong to that operand. A
   * last ORDER BY with no limit is left to the whole, since Impala then promises no order at all.
   */
  private QueryBody limited(QueryBody operand, boolean afterOperator) {
    if (!tokens.has(Trait.LIMIT_CLAUSE) || !grammar.selects().justEnded(operand)) {
      return operand;
    }
    Tail tail = tail();
    if (!tail.isEmpty() && (atSetOperator() || (afterOperator && tail.limits()))) {
      Position position = operand.position();
      return body(
          new Query(
              List.of(),
              operand,
              tail.orderBy(),
              tail.offset(),
              tail.fetch(),
              null,
              List.of(),
              position));
    }
    pendingTail = tail.isEmpty() ? null : tail;
    return operand;
  }

  private QueryBody operand() {
    if (tokens.at("(")) {
      return body(subquery());
    } else if (tokens.at("values") && tokens.has(Trait.VALUES_QUERY)) {
      return values();
    } else if (tokens.has(Trait.STANDARD_SELECT) && tokens.accept("table")) {
      FromItem table = grammar.phrases().table();
      return SelectGrammar.allOf(table, table.position());
    }
    return grammar.selects().select();
  }

  private static QueryBody body(Query query) {
    boolean plain =
        query.with().isEmpty()
            && Tail.of(query).isEmpty()
            && query.format() == null
            && query.options().isEmpty();
    return plain ? query.body() : new QueryBody.Nested(query, query.position());
  }

  public QueryBody.Values values() {
    Position position = tokens.position();
    tokens.expect("values");
    List<String> names = new ArrayList<>();
    List<List<Expression>> rows = new ArrayList<>();
    do {
      Supplier<List<Expression>> row = () -> row(names);
      rows.addAll(atWrappedRows() ? tokens.parenthesizedList(row) : List.of(row.get()));
    } while (tokens.accept(","));
    boolean named = names.stream().anyMatch(name -> !name.isEmpty());
    return new QueryBody.Values(
        List.copyOf(rows), named ? List.copyOf(names) : List.of(), position);
  }

  /** Impala allows one more pair of parentheses around rows: {@code ((1), (2))} is two of them. */
  private boolean atWrappedRows() {
    return tokens.has(Trait.NAMED_VALUES)
        && tokens.at("(", "(")
        && !tokens.encloses(
            0,
            i ->
                !ROW_PUNCTUATION.contains(tokens.peek(i).key()) || tokens.peek(i + 1).is("select"));
  }

  /** Reads a row; the first one fills in the names. */
  private List<Expression> row(List<String> names) {
    List<String> rowNames = names.isEmpty() ? names : new ArrayList<>();
    return tokens.parenthesizedList(() -> namedValue(rowNames));
  }

  private Expression namedValue(List<String> names) {
    Expression value = grammar.expressions().valueOrDefault();
    if (tokens.has(Trait.NAMED_VALUES)) {
      names.add(Objects.requireNonNullElse(grammar.selects().alias(), ""));
    }
    return value;
  }

  /** Reads ORDER BY if it comes next. */
  public List<Ordering> orderBy() {
    return new TailGrammar(grammar, tokens).orderBy();
  }

  /** Reads the keys of an order. */
  public List<Ordering> orderings() {
    return tokens.list(new TailGrammar(grammar, tokens)::ordering);
  }

  private Tail tail() {
    if (pendingTail != null) {
      Tail tail = pendingTail;
      pendingTail = null;
      return tail;
    }
    return new TailGrammar(grammar, tokens).tail();
  }

  private @Nullable Format format() {
    Position position = tokens.position();
    if (!tokens.has(Trait.TRANSACT_CLAUSES) || tokens.accept("for", "browse")) {
      return null;
    }
    boolean json = tokens.accept("for", "json");
    if (!json && !tokens.accept("for", "xml")) {
      return null;
    }
    String mode =
        json
            ? tokens.expectAny("path", "auto")
            : tokens.expectAny("path", "auto", "raw", "explicit");
    String element = optionalString();
    List<Option> options = tokens.accept(",") ? tokens.list(this::formatOption) : List.of();
    Query.Format.Kind kind = json ? Query.Format.Kind.JSON : Query.Format.Kind.XML;
    return new Query.Format(kind, mode, element, options, position);
  }

  private Option formatOption() {
    Position position = tokens.position();
    String name = tokens.word();
    if (tokens.acceptAny("xsinil", "absent", "base64")) {
      name += " " + tokens.previous().key();
    }
    String value = optionalString();
    return value == null
        ? OptionGrammar.flag(name, position)
        : OptionGrammar.text(name, value, position);
  }

  private @Nullable String optionalString() {
    return tokens.at("(") && tokens.isString(tokens.peek(1))
        ? tokens.parenthesized(tokens::string)
        : null;
  }
}
