package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Trait;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Expression.Call;
import io.tarn.syntax.tree.Expression.Cast;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Ordering;
import io.tarn.syntax.tree.TypeName;
import io.tarn.syntax.tree.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls of functions, among them those written with keywords. */
final class CallGrammar {
  private static final Set<String> WITHOUT_PARENTHESES =
      Vocabulary.words("current_timestamp current_date current_time current_user");
  private static final Set<String> USER_WORDS = Vocabulary.words("user session_user system_user");
  private static final Set<String> RESERVED_FUNCTIONS =
      Vocabulary.words(
          "left right coalesce nullif convert try_convert update identity contains freetext");
  private static final Set<String> CURRENT_THINGS = Set.of("date", "timestamp", "user");

  private final Grammar grammar;
  private final Tokens tokens;

  CallGrammar(Grammar grammar, Tokens tokens) {
    this.grammar = grammar;
    this.tokens = tokens;
  }

  /** Whether a reserved word that is a function comes next. */
  boolean atKeywordCall() {
    return tokens.atAny(WITHOUT_PARENTHESES)
        || (tokens.atAny(USER_WORDS) && !tokens.atName())
        || (tokens.atAny(RESERVED_FUNCTIONS) && tokens.peek(1).is("("));
  }

  /** Reads a call that has a syntax of its own or a reserved name, if one comes next. */
  @Nullable Expression keywordCall() {
    if (!tokens.at(Token.Kind.WORD)) {
      return null;
    }
    Position position = tokens.position();
    boolean transact = tokens.has(Trait.TRANSACT_FUNCTIONS);
    if (tokens.peek(1).is("(")) {
      Supplier<Expression> form = transact ? transactForm(position) : null;
      form = form != null ? form : standardForm(position);
      if (form != null) {
        tokens.next();
        return tokens.parenthesized(form);
      }
    }
    if (atKeywordCall()) {
      Name name = Name.of(tokens.word(), position);
      return tokens.at("(") && !tokens.peek(1).is("select") ? call(name) : Call.of(name, List.of());
    } else if (transact && tokens.accept("next", "value", "for")) {
      return new Expression.NextValue(tokens.name(), grammar.windows().over(), position);
    } else if (!transact && tokens.at("current") && CURRENT_THINGS.contains(tokens.peek(1).key())) {
      return plain(tokens.word() + "_" + tokens.word(), position, List.of());
    } else if (transact && tokens.acceptAny("identitycol", "rowguidcol")) {
      String column = tokens.previous().is("identitycol") ? "$identity" : "$rowguid";
      return new Expression.Reference(Name.of(column, position), position);
    }
    return null;
  }

  private @Nullable Supplier<Expression> standardForm(Position position) {
    String function = tokens.peek().key();
    return switch (function) {
      case "cast", "try_cast" -> () -> cast(Cast.Kind.CAST, function, position);
      case "trim" -> () -> trim(position);
      case "substring" -> () -> substring(position);
      case "extract" -> tokens.peek(3).is("from") ? () -> extract(position) : null;
      default -> null;
    };
  }

  private @Nullable Supplier<Expression> transactForm(Position position) {
    String function = tokens.peek().key();
    return switch (function) {
      case "convert", "try_convert" -> () -> convert(function, position);
      case "parse", "try_parse" -> () -> cast(Cast.Kind.PARSE, function, position);
      case "iif" -> () -> iif(position);
      case "identity" ->
          () ->
              new Expression.Identity(
                  grammar.type(), grammar.elements().numbering(tokens.accept(",")), position);
      case "contains", "freetext" -> () -> unsupported("full-text search", position);
      case "match" -> () -> unsupported("graph queries", position);
      default -> null;
    };
  }

  private Expression cast(Cast.Kind kind, String function, Position position) {
    Expression operand = grammar.value();
    tokens.expect("as");
    TypeName type = grammar.type();
    boolean styled =
        kind == Cast.Kind.PARSE
            ? tokens.accept("using")
            : tokens.has(Trait.TEMPORAL_LITERALS) && tokens.accept("format");
    Expression style = styled ? grammar.value() : null;
    return new Cast(kind, function.startsWith("try_"), operand, type, style, position);
  }

  private Expression convert(String function, Position position) {
    TypeName type = grammar.type();
    tokens.expect(",");
    Expression operand = grammar.value();
    Expression style = tokens.accept(",") ? grammar.value() : null;
    return new Cast(Cast.Kind.CONVERT, function.startsWith("try_"), operand, type, style, position);
  }

  private Expression iif(Position position) {
    List<Expression> arguments = new ArrayList<>(List.of(grammar.condition()));
    tokens.expect(",");
    arguments.addAll(tokens.list(grammar::value));
    return plain("iif", position, arguments);
  }

  private Expression unsupported(String feature, Position position) {
    while (!tokens.at(")")) {
      if (tokens.at("(")) {
        tokens.skipParentheses();
      } else {
        tokens.next();
      }
    }
    return new Expression.Unsupported(feature, position);
  }

  private Expression trim(Position position) {
    boolean sided = !tokens.peek(1).is(")") && tokens.acceptAny("leading", "trailing", "both");
    String side = sided ? tokens.previous().key() : "both";
    String function = side.equals("leading") ? "ltrim" : side.equals("trailing") ? "rtrim" : "trim";
    if (tokens.accept("from")) {
      return plain(function, position, List.of(grammar.value()));
    }
    Expression first = grammar.value();
    if (sided || tokens.at("from")) {
      tokens.expect("from");
      return plain(function, position, List.of(grammar.value(), first));
    }
    return plain(function, position, List.of(first));
  }

  private Expression substring(Position position) {
    List<Expression> arguments = new ArrayList<>(tokens.list(grammar::value));
    if (arguments.size() == 1 && !tokens.has(Trait.TRANSACT_FUNCTIONS) && tokens.accept("from")) {
      arguments.add(grammar.value());
      if (tokens.accept("for")) {
        arguments.add(grammar.value());
      }
    }
    return plain("substring", position, arguments);
  }

  private Expression extract(Position position) {
    Expression part = OperandGrammar.string(tokens.word(), position);
    tokens.expect("from");
    return plain("extract", position, List.of(grammar.value(), part));
  }

  private static Call plain(String function, Position position, List<Expression> arguments) {
    return Call.of(Name.of(function, position), List.copyOf(arguments));
  }

  /** Reads a call from the parenthesis after its name. */
  Expression call(Name name) {
    if (tokens.has(Trait.TRANSACT_FUNCTIONS)) {
      if (MethodGrammar.isXmlMethod(name) && tokens.isString(tokens.peek(1))) {
        return new MethodGrammar(grammar, tokens).method(name);
      }
      if (name.parts().getFirst().equalsIgnoreCase("$partition")) {
        tokens.skipParentheses();
        return new Expression.Unsupported("$PARTITION", name.position());
      }
    }
    return functionCall(name);
  }

  Call functionCall(Name name) {
    tokens.expect("(");
    boolean distinct = tokens.accept("distinct");
    boolean quantified = distinct || tokens.accept("all");
    boolean star = !distinct && tokens.accept("*");
    boolean empty = star || (!quantified && (tokens.at(")") || atNullsClause()));
    List<Expression> arguments = empty ? List.of() : tokens.nested(() -> arguments(name));
    List<Ordering> order =
        tokens.at("order") ? tokens.nested(grammar.queries()::orderBy) : List.of();
    Call.Nulls nulls = nulls(Call.Nulls.UNSTATED);
    tokens.expect(")");
    if (tokens.accept("within", "group", "(", "graph", "path", ")")) {
      grammar.refuse("graph queries", name.position());
    } else if (tokens.accept("within", "group")) {
      order = tokens.parenthesized(grammar.queries()::orderBy);
    }
    nulls = nulls(nulls);
    Window over = grammar.windows().over();
    return new Call(
        name, arguments, distinct, star, nulls, order, false, null, over, name.position());
  }

  private List<Expression> arguments(Name function) {
    if (!function.last().toLowerCase(Locale.ROOT).startsWith("json_object")) {
      return tokens.list(this::argument);
    }
    List<Expression> keysAndValues = new ArrayList<>();
    do {
      keysAndValues.add(grammar.value());
      tokens.expect(":");
      keysAndValues.add(grammar.value());
    } while (tokens.accept(","));
    return List.copyOf(keysAndValues);
  }

  Expression argument() {
    Position position = tokens.position();
    if (tokens.peek(1).is("=>")) {
      String name = tokens.identifier();
      tokens.next();
      return new Expression.NamedArgument(name, grammar.value(), position);
    }
    return grammar.variables().atTable() && !tokens.peek(1).is(".")
        ? grammar.variables().argument()
        : grammar.expressions().valueOrDefault();
  }

  private boolean atNullsClause() {
    return tokens.peek(1).is("on") && tokens.peek(2).is("null");
  }

  private Call.Nulls nulls(Call.Nulls otherwise) {
    if (tokens.accept("ignore", "nulls") || tokens.accept("absent", "on", "null")) {
      return Call.Nulls.IGNORE;
    }
    return tokens.accept("respect", "nulls") || tokens.accept("null", "on", "null")
        ? Call.Nulls.RESPECT
        : otherwise;
  }
}
