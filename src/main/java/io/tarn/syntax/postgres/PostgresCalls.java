package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.SyntaxError;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.OperandGrammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Ordering;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's calls, among them those written with keywords, which {@link Expression.Call} lists.
 */
final class PostgresCalls {
  private static final Set<String> CLOCKS =
      Vocabulary.words("current_time current_timestamp localtime localtimestamp");
  private static final Set<String> FACTS =
      Vocabulary.words(
          "current_date current_role current_user session_user user current_catalog current_schema");
  private static final Set<String> XML =
      Vocabulary.words(
          "xmlconcat xmlelement xmlexists xmlforest xmlparse xmlpi xmlroot xmlserialize xmltable");

  private final Grammar grammar;
  private final Tokens tokens;

  PostgresCalls(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
  }

  static Expression.Call plain(String function, Position position, List<Expression> arguments) {
    return Expression.Call.of(Name.of(function, position), List.copyOf(arguments));
  }

  /** Whether a function comes next whose name, like LEFT, no column may have. */
  boolean atReservedName() {
    return tokens.atAny(Keywords.FUNCTION_NAMES) && tokens.peek(1).is("(");
  }

  Name name() {
    Position position = tokens.position();
    return atReservedName() ? Name.of(tokens.word(), position) : tokens.name();
  }

  /** Reads a call that has a syntax of its own, if one comes next. */
  @Nullable Expression keywordCall() {
    Position position = tokens.position();
    if (tokens.atAny(CLOCKS) || (tokens.atAny(FACTS) && !atReservedName())) {
      boolean precise = tokens.atAny(CLOCKS) && tokens.peek(1).is("(");
      return plain(
          tokens.word(),
          position,
          precise ? List.of(tokens.parenthesized(grammar.operands()::wholeNumber)) : List.of());
    } else if (tokens.accept("collation", "for")) {
      return plain("pg_collation_for", position, List.of(tokens.parenthesized(grammar::value)));
    } else if (!tokens.peek(1).is("(")) {
      return null;
    } else if (tokens.atAny(XML)) {
      tokens.next();
      tokens.skipParentheses();
      return new Expression.Unsupported("XML", position);
    }
    Function<Position, Expression> form = form(tokens.peek().key());
    if (form == null) {
      return null;
    }
    tokens.next();
    return tokens.parenthesized(() -> form.apply(position));
  }

  private @Nullable Function<Position, Expression> form(String keyword) {
    return switch (keyword) {
      case "cast" -> this::cast;
      case "try_cast" -> this::tryCast;
      case "extract" -> this::extract;
      case "position" -> this::position;
      case "overlay" -> this::overlay;
      case "substring" -> this::substring;
      case "trim" -> this::trim;
      case "normalize" -> this::normalize;
      default -> null;
    };
  }

  /** PostgreSQL lacks it, but data with no schema cannot do without. */
  private Expression tryCast(Position position) {
    Expression operand = grammar.value();
    tokens.expect("as");
    return new Expression.Cast(
        Expression.Cast.Kind.CAST, true, operand, grammar.type(), null, position);
  }

  private Expression cast(Position position) {
    Expression operand = grammar.value();
    tokens.expect("as");
    return PostgresOperands.cast(operand, grammar.type(), position);
  }

  private Expression extract(Position position) {
    String part = tokens.atString() ? tokens.string() : tokens.identifier();
    tokens.expect("from");
    return plain(
        "extract", position, List.of(OperandGrammar.string(part, position), grammar.value()));
  }

  private Expression position(Position position) {
    Expression part = grammar.phrases().operand();
    tokens.expect("in");
    return plain("position", position, List.of(grammar.phrases().operand(), part));
  }

  private Expression overlay(Position position) {
    List<Expression> arguments = new ArrayList<>(tokens.list(this::argument));
    if (arguments.size() == 1 && addAfter("placing", arguments)) {
      tokens.expect("from");
      arguments.add(grammar.value());
      addAfter("for", arguments);
    }
    return plain("overlay", position, arguments);
  }

  private Expression substring(Position position) {
    List<Expression> arguments = new ArrayList<>(tokens.list(this::argument));
    if (arguments.size() > 1) {
      return plain("substring", position, arguments);
    } else if (addAfter("from", arguments)) {
      addAfter("for", arguments);
    } else if (addAfter("similar", arguments)) {
      tokens.expect("escape");
      arguments.add(grammar.value());
    } else if (tokens.accept("for")) {
      Expression length = grammar.value();
      if (!addAfter("from", arguments)) {
        arguments.add(new Expression.Literal(Expression.Literal.Kind.INTEGER, "1", position));
        length = PostgresOperands.cast(length, TypeName.of("int4", position), position);
      }
      arguments.add(length);
    }
    return plain("substring", position, arguments);
  }

  private boolean addAfter(String keyword, List<Expression> arguments) {
    return tokens.accept(keyword) && arguments.add(grammar.value());
  }

  private Expression trim(Position position) {
    String function =
        tokens.accept("leading") ? "ltrim" : tokens.accept("trailing") ? "rtrim" : "btrim";
    tokens.accept("both");
    List<Expression> before = tokens.at("from") ? List.of() : tokens.list(grammar::value);
    List<Expression> after = tokens.accept("from") ? tokens.list(grammar::value) : List.of();
    return plain(function, position, Stream.concat(after.stream(), before.stream()).toList());
  }

  private Expression normalize(Position position) {
    List<Expression> arguments = new ArrayList<>(List.of(grammar.value()));
    if (tokens.accept(",")) {
      String form = tokens.expectAny("nfc", "nfd", "nfkc", "nfkd");
      arguments.add(OperandGrammar.string(form.toUpperCase(Locale.ROOT), position));
    }
    return plain("normalize", position, arguments);
  }

  /** Reads a call from the parenthesis after its name. */
  Expression.Call call(Name name) {
    return tokens.nested(() -> wholeCall(name));
  }

  private Expression.Call wholeCall(Name name) {
    tokens.expect("(");
    boolean distinct = tokens.accept("distinct");
    boolean quantified = distinct || tokens.accept("all");
    boolean star = !quantified && tokens.accept("*");
    boolean empty = star || (!quantified && tokens.at(")"));
    List<Expression> arguments = empty ? List.of() : tokens.list(this::argument);
    List<Ordering> order = empty ? List.of() : grammar.queries().orderBy();
    boolean inside = !order.isEmpty();
    tokens.expect(")");
    if (tokens.accept("within", "group")) {
      if (inside || distinct) {
        String other = inside ? "multiple ORDER BY clauses" : "DISTINCT";
        throw SyntaxError.MALFORMED
            .error("cannot use " + other + " with WITHIN GROUP")
            .at(name.position());
      }
      order = tokens.parenthesized(grammar.queries()::orderBy);
    }
    Expression filter = tokens.accept("filter") ? tokens.parenthesized(this::filter) : null;
    return new Expression.Call(
        name,
        arguments,
        distinct,
        star,
        Expression.Call.Nulls.UNSTATED,
        order,
        inside,
        filter,
        grammar.windows().over(),
        name.position());
  }

  private Expression filter() {
    tokens.expect("where");
    return grammar.condition();
  }

  Expression argument() {
    Position position = tokens.position();
    if (tokens.accept("variadic")) {
      Expression value = namedArgument();
      if (!tokens.at(")") && !tokens.at("order")) {
        throw tokens.unexpected("')'");
      }
      return new Expression.Variadic(value, position);
    }
    return namedArgument();
  }

  private Expression namedArgument() {
    Position position = tokens.position();
    if (!tokens.peek(1).is("=>") && !tokens.peek(1).is(":=")) {
      return grammar.value();
    }
    String name = PostgresPhrases.label(tokens);
    tokens.next();
    return new Expression.NamedArgument(name, grammar.value(), position);
  }
}
