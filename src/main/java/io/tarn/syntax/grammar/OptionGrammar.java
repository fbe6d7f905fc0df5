package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Trait;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.SessionStatement;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists of options and hints. Which names and values are allowed is for analysis to say. */
public final class OptionGrammar {
  private final Grammar grammar;
  private final Tokens tokens;

  OptionGrammar(Grammar grammar, Tokens tokens) {
    this.grammar = grammar;
    this.tokens = tokens;
  }

  /** Reads {@code WITH (options)} if it comes next. */
  public List<Option> with() {
    return tokens.at("with", "(") && tokens.accept("with") ? list() : List.of();
  }

  /** Reads options in parentheses. */
  public List<Option> list() {
    return tokens.arguments(this::option);
  }

  /** Reads {@code OPTION (hints)} if it comes next. */
  List<Option> queryHints() {
    return tokens.has(Trait.TRANSACT_CLAUSES) && tokens.accept("option") ? list() : List.of();
  }

  /** Reads table hints in parentheses; the commas between them are optional. */
  List<Option> tableHints() {
    List<Option> hints = new ArrayList<>();
    tokens.expect("(");
    do {
      Position position = tokens.position();
      hints.add(named(tokens.word(), position));
    } while (tokens.accept(",") || tokens.at(Token.Kind.WORD));
    tokens.expect(")");
    return List.copyOf(hints);
  }

  /**
   * Reads {@code name = value} outside parentheses, where the next statement may follow at once.
   */
  public Option assignment() {
    Position position = tokens.position();
    String name = tokens.word();
    tokens.expect("=");
    return valued(name, position);
  }

  /** An option whose presence is all that it says. */
  public static Option flag(String name, Position position) {
    return new Option(name, null, List.of(), position);
  }

  public static Option text(String name, String value, Position position) {
    return new Option(name, OperandGrammar.string(value, position), List.of(), position);
  }

  /** Reads one option inside parentheses. */
  Option option() {
    Position position = tokens.position();
    Option option = named(name(), position);
    if (option.name().isEmpty() && option.value() == null && option.children().isEmpty()) {
      throw tokens.unexpected("an option");
    }
    if (!tokens.at(Token.Kind.WORD) && !tokens.at("%")) {
      return option;
    }
    // A unit or a qualification, as in "10 MB" or "PAGE ON PARTITIONS (1)", is a last child.
    Option rest = tokens.accept("%") ? flag("%", position) : tokens.nested(this::option);
    if (rest.value() != null && !rest.name().equals("to")) {
      throw tokens.unexpected(rest.position(), "',' or ')'");
    }
    List<Option> children = Stream.concat(option.children().stream(), Stream.of(rest)).toList();
    return new Option(option.name(), option.value(), children, position);
  }

  private String name() {
    if (tokens.atString() && tokens.peek(1).is("=")) {
      return tokens.string();
    }
    StringBuilder name = new StringBuilder();
    while (tokens.at(Token.Kind.WORD) || tokens.at(Token.Kind.VARIABLE) || tokens.atName()) {
      name.append(name.isEmpty() ? "" : " ").append(tokens.next().lowerCase());
      while (tokens.accept(".")) {
        name.append('.').append(tokens.next().lowerCase());
      }
    }
    return name.toString();
  }

  private Option named(String name, Position position) {
    if (tokens.accept("=") || grammar.operands().atConstant()) {
      return valued(name, position);
    }
    return new Option(name, null, tokens.at("(") ? list() : List.of(), position);
  }

  /** Reads an option's value, and the options in parentheses that may follow it. */
  public Option valued(String name, Position position) {
    if (tokens.at("(") && tokens.peek(2).is("=")) {
      return new Option(name, null, list(), position);
    } else if (tokens.at("interval") && tokens.peek(1).is(Token.Kind.STRING)) {
      // A length of time is its text, and its unit is the option's child.
      tokens.next();
    }
    Expression value = value();
    boolean hasChildren = value instanceof Expression.Reference && tokens.at("(");
    return new Option(name, value, hasChildren ? list() : List.of(), position);
  }

  private Expression value() {
    Position position = tokens.position();
    if (tokens.at("(")) {
      List<Expression> values = tokens.parenthesizedList(this::value);
      return values.size() == 1 ? values.getFirst() : new Expression.Row(values, position);
    } else if (tokens.at("hash", "(")) {
      return Expression.Call.of(tokens.name(), tokens.parenthesizedList(this::value));
    } else if (tokens.at(Token.Kind.VARIABLE)) {
      return grammar.variables().value();
    } else if (tokens.atName()) {
      return new Expression.Reference(tokens.name(), position);
    } else if (tokens.at(Token.Kind.WORD)) {
      return new Expression.Reference(Name.of(tokens.next().text(), position), position);
    }
    return grammar.operands().constant();
  }

  /**
   * What follows SET, if that chooses the connection's dialect, its fast paths or its use of
   * materialized views, or is what PostgreSQL's drivers set as they connect; otherwise null.
   */
  public @Nullable Statement connectionSetting(Position position) {
    boolean isTarns = tokens.at("tarn", ".", "fast_paths") && tokens.accept("tarn", ".");
    if (!isTarns
        && !tokens.at("dialect")
        && !tokens.at("use_materialized_views")
        && !tokens.at("application_name", "=")
        && !tokens.at("extra_float_digits", "=")) {
      return null;
    }
    String name = (isTarns ? "tarn." : "") + tokens.word();
    tokens.acceptAny("=", "to");
    String value =
        tokens.atString()
            ? tokens.string()
            : tokens.at(Token.Kind.INTEGER) || tokens.at("on") || tokens.at("off")
                ? tokens.next().text()
                : tokens.identifier();
    return new SessionStatement.Configure(Map.of(name, List.of(value)), false, position);
  }
}
