package io.tarn.syntax.plsql;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.OperandGrammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The queries of JSON, which become plain calls with an argument for each clause. JSON_TABLE is a
 * function in FROM whose arguments are its document, whether a bad one is an error, a row of a path
 * and a parent for each level, and its columns by name. Those read the columns {@code %item1},
 * {@code %number1} and so on of their levels.
 */
final class OracleJson {
  private final Grammar grammar;
  private final Tokens tokens;
  private final Position position;
  private final List<Expression> levels = new ArrayList<>();
  private final List<Expression> columns = new ArrayList<>();

  OracleJson(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.position = tokens.position();
  }

  /** Reads the inside of the parentheses. */
  Expression call(String name) {
    Expression document = document();
    tokens.expect(",");
    Expression path = grammar.operands().constant();
    if (name.equals("json_exists")) {
      return exists(document, path, handlers(orElse(truth(false))));
    }
    TypeName type = tokens.accept("returning") ? type() : usualType();
    String wrapper = name.equals("json_query") ? wrapper() : null;
    return extraction(document, path, type, wrapper, handlers(orElse(nothing())));
  }

  /** Reads from after IS JSON. */
  Expression test(Expression document) {
    boolean inParentheses = tokens.accept("(");
    boolean strict = tokens.acceptAny("strict", "lax") && tokens.previous().is("strict");
    if (inParentheses && !tokens.at("with") && !tokens.at("without")) {
      tokens.expect(")");
      inParentheses = false;
    }
    boolean unique =
        !tokens.accept("without", "unique", "keys") && tokens.accept("with", "unique", "keys");
    if (inParentheses) {
      tokens.expect(")");
    }
    return OracleCalls.plain("%is_json", position, document, truth(strict), truth(unique));
  }

  /** Reads the inside of JSON_TABLE's parentheses. */
  List<Expression> table() {
    Expression document = document();
    Expression path = tokens.accept(",") ? grammar.operands().constant() : text("$");
    Handlers usual = handlers(orElse(nothing()));
    level(path, 0, usual);
    return Stream.of(List.of(document, usual.onError().getFirst()), levels, columns)
        .flatMap(List::stream)
        .toList();
  }

  private void level(Expression path, int parent, Handlers usual) {
    levels.add(new Expression.Row(List.of(path, text(Integer.toString(parent))), position));
    int level = levels.size();
    tokens.expect("columns");
    boolean inParentheses = tokens.accept("(");
    do {
      if (tokens.at("nested") && (tokens.peek(1).is("path") || tokens.isString(tokens.peek(1)))) {
        tokens.next();
        tokens.accept("path");
        var _ =
            tokens.nested(() -> {
              level(grammar.operands().constant(), level, usual);
              return level;
            });
      } else {
        Position start = tokens.position();
        String written =
            tokens.source().text().substring(tokens.peek().start(), tokens.peek().end());
        columns.add(
            new Expression.NamedArgument(
                tokens.identifier(), column(written, level, usual), start));
      }
    } while (tokens.accept(","));
    if (inParentheses) {
      tokens.expect(")");
    }
  }

  /** With no path, a column takes the member of its name, in the case in which that is written. */
  private Expression column(String written, int level, Handlers usual) {
    if (tokens.accept("for", "ordinality")) {
      return reference("%number" + level);
    }
    TypeName type =
        tokens.atAny(Set.of("path", "format", "exists", ",", ")")) ? usualType() : type();
    boolean tests = tokens.accept("exists");
    String wrapper = tokens.accept("format", "json") ? wrapper() : null;
    Expression path = tokens.accept("path") ? grammar.operands().constant() : text("$." + written);
    Expression item = reference("%item" + level);
    if (!tests) {
      return extraction(item, path, type, wrapper, handlers(usual.onError()));
    }
    Expression found = exists(item, path, handlers(orElse(truth(false))));
    return OracleCalls.cast(
        type.name().contains("char") ? OracleCalls.plain("lower", position, found) : found, type);
  }

  private Expression document() {
    Expression document = grammar.value();
    tokens.accept("format", "json");
    return document;
  }

  private TypeName usualType() {
    return new TypeName(List.of(), "varchar2", List.of("4000"), List.of(), position);
  }

  private TypeName type() {
    TypeName type = grammar.type();
    if (tokens.atAny(Set.of("truncate", "preserve", "pretty", "ascii"))) {
      throw GeneralError.UNSUPPORTED
          .error(tokens.peek().text() + " in a JSON function")
          .at(tokens.position());
    }
    return type.name().equals("varchar2") && type.arguments().isEmpty() ? usualType() : type;
  }

  private String wrapper() {
    if (!tokens.acceptAny("with", "without")) {
      return "WITHOUT";
    }
    String kind =
        tokens.previous().is("without")
            ? "WITHOUT"
            : tokens.acceptAny("conditional", "unconditional")
                ? tokens.previous().text()
                : "UNCONDITIONAL";
    tokens.accept("array");
    tokens.expect("wrapper");
    return kind;
  }

  /** Each is the word ERROR or DEFAULT, and a value. */
  private record Handlers(List<Expression> onError, List<Expression> onEmpty) {}

  /** With no clause of its own, finding nothing is an error like any other. */
  private Handlers handlers(List<Expression> usual) {
    Map<String, List<Expression>> said = new HashMap<>();
    while (tokens.atAny(Set.of("error", "null", "true", "false", "default", "empty"))) {
      List<Expression> action;
      if (tokens.accept("error")) {
        action = List.of(text("ERROR"), nothing());
      } else if (tokens.accept("empty")) {
        action =
            orElse(
                text(
                    tokens.acceptAny("array", "object") && tokens.previous().is("object")
                        ? "{}"
                        : "[]"));
      } else {
        tokens.accept("default");
        action = orElse(grammar.value());
      }
      tokens.expect("on");
      said.put(tokens.expectAny("error", "empty"), action);
    }
    List<Expression> onError = said.getOrDefault("error", usual);
    return new Handlers(onError, said.getOrDefault("empty", onError));
  }

  private Expression extraction(
      Expression document,
      Expression path,
      TypeName type,
      @Nullable String wrapper,
      Handlers handlers) {
    List<Expression> arguments =
        new ArrayList<>(List.of(document, path, OracleCalls.cast(nothing(), type)));
    arguments.addAll(handlers.onError());
    arguments.addAll(handlers.onEmpty());
    if (wrapper != null) {
      arguments.add(text(wrapper));
    }
    return Expression.Call.of(
        Name.of(wrapper == null ? "%json_value" : "%json_query", position), arguments);
  }

  private Expression exists(Expression document, Expression path, Handlers handlers) {
    return OracleCalls.plain(
        "%json_exists",
        position, document, path, handlers.onError().getFirst(), handlers.onError().getLast());
  }

  private List<Expression> orElse(Expression value) {
    return List.of(text("DEFAULT"), value);
  }

  private Expression reference(String name) {
    return new Expression.Reference(Name.of(name, position), position);
  }

  private Expression text(String value) {
    return OperandGrammar.string(value, position);
  }

  private Expression nothing() {
    return new Expression.Literal(Expression.Literal.Kind.NULL, "null", position);
  }

  private Expression truth(boolean value) {
    return new Expression.Literal(
        Expression.Literal.Kind.BOOLEAN, Boolean.toString(value), position);
  }
}
