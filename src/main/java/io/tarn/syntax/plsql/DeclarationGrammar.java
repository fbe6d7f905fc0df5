package io.tarn.syntax.plsql;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TypeName;
import io.tarn.syntax.tree.UnitDeclaration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What PL/SQL's blocks, routines and packages declare. */
final class DeclarationGrammar {
  /** These tell the compiler of Oracle something, and change no result. */
  private static final Set<String> ADVICE =
      Vocabulary.words("inline udf restrict_references deprecate coverage suppresses_warning_6009");

  private final Grammar grammar;
  private final Tokens tokens;
  private final BlockGrammar blocks;

  DeclarationGrammar(Grammar grammar, BlockGrammar blocks) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.blocks = blocks;
  }

  List<Procedural.Declaration> all() {
    List<Procedural.Declaration> declarations = new ArrayList<>();
    while (!atEnd()) {
      if (tokens.at("$if") || tokens.at("$error")) {
        Position position = tokens.position();
        declarations.add(
            new UnitDeclaration.Refused(
                tokens.next().is("$if")
                    ? "$IF over a package's constants among declarations"
                    : "$ERROR",
                position));
        Directives.skipToEnd(tokens);
      } else {
        if (tokens.nested(() -> Optional.ofNullable(declaration())).orElse(null)
            instanceof Procedural.Declaration found) {
          declarations.add(found);
        }
        tokens.expect(";");
      }
    }
    return List.copyOf(declarations);
  }

  private boolean atEnd() {
    return tokens.at("begin")
        || tokens.at("end")
        || tokens.at("instead", "of")
        || ((tokens.at("before") || tokens.at("after"))
            && (tokens.peek(1).is("statement") || tokens.peek(1).is("each")));
  }

  private Procedural.@Nullable Declaration declaration() {
    Position position = tokens.position();
    if (tokens.accept("pragma")) {
      return pragma(position);
    } else if (tokens.acceptAny("procedure", "function")) {
      boolean isFunction = tokens.previous().is("function");
      return subprogram(
          tokens.at("exists") || tokens.at("delete") ? tokens.next().text() : tokens.identifier(),
          isFunction,
          position);
    } else if (tokens.accept("cursor")) {
      return cursor(position);
    } else if (tokens.peek(2).is("is") && tokens.acceptAny("type", "subtype")) {
      boolean isSubtype = tokens.previous().is("subtype");
      String name = tokens.identifier();
      tokens.expect("is");
      return isSubtype ? subtype(name, position) : type(name, position);
    } else if (tokens.peek(1).is("exception")) {
      String name = tokens.identifier();
      tokens.next();
      return new UnitDeclaration.NamedException(name, position);
    }
    return variable();
  }

  Procedural.Variable variable() {
    Position position = tokens.position();
    String name = tokens.identifier();
    boolean constant = tokens.accept("constant");
    TypeName type = grammar.type();
    if (tokens.at("range")) {
      throw GeneralError.UNSUPPORTED.error("RANGE outside a SUBTYPE").at(tokens.position());
    }
    return new Procedural.Variable(name, type, null, constant, notNull(), initialValue(), position);
  }

  private boolean notNull() {
    return !tokens.accept("null") && tokens.accept("not", "null");
  }

  private @Nullable Expression initialValue() {
    return tokens.acceptAny(":=", "default") ? grammar.value() : null;
  }

  /** Reads from after PRAGMA; null if it is only advice. */
  Procedural.@Nullable Declaration pragma(Position position) {
    String name = tokens.word();
    if (name.equals("exception_init")) {
      return tokens.parenthesized(() -> {
        String exception = tokens.identifier();
        tokens.expect(",");
        return new UnitDeclaration.ExceptionNumber(exception, grammar.value(), position);
      });
    }
    tokens.skipParentheses();
    return name.equals(UnitDeclaration.Pragma.AUTONOMOUS)
        ? new UnitDeclaration.Pragma(name, position)
        : ADVICE.contains(name)
            ? null
            : new UnitDeclaration.Refused("PRAGMA " + name.toUpperCase(Locale.ROOT), position);
  }

  private UnitDeclaration subtype(String name, Position position) {
    TypeName base = grammar.type();
    List<Expression> range = tokens.accept("range") ? blocks.range() : List.of();
    return new UnitDeclaration.Subtype(name, base, notNull(), range, position);
  }

  private UnitDeclaration type(String name, Position position) {
    if (tokens.accept("record")) {
      return new UnitDeclaration.RecordType(
          name, tokens.parenthesizedList(this::variable), position);
    } else if (!tokens.accept("ref", "cursor")) {
      return collection(name, position);
    }
    return new UnitDeclaration.CursorType(
        name, tokens.accept("return") ? grammar.type() : null, position);
  }

  UnitDeclaration collection(String name, Position position) {
    boolean isTable = tokens.expectAny("table", "varray", "varying").equals("table");
    tokens.accept("array");
    int limit = isTable ? 0 : tokens.parenthesized(tokens::integer);
    tokens.expect("of");
    TypeName element = tokens.at("(") ? tokens.parenthesized(grammar::type) : grammar.type();
    boolean notNull = notNull();
    TypeName key = isTable && tokens.accept("index", "by") ? grammar.type() : null;
    return new UnitDeclaration.CollectionType(name, element, notNull, key, limit, position);
  }

  private UnitDeclaration cursor(Position position) {
    String name = tokens.identifier();
    List<ParameterDefinition> parameters = parameters();
    TypeName row = tokens.accept("return") ? grammar.type() : null;
    return new UnitDeclaration.Cursor(
        name,
        parameters,
        row,
        tokens.accept("is") ? new DataGrammar(grammar, blocks).queryOfCursor() : null,
        position);
  }

  private List<ParameterDefinition> parameters() {
    return tokens.at("(") ? tokens.arguments(this::parameter) : List.of();
  }

  private ParameterDefinition parameter() {
    Position position = tokens.position();
    String name = tokens.identifier();
    ParameterDefinition.Mode mode = mode();
    // Values are never copied, and a failed call need not show its changes.
    tokens.accept("nocopy");
    return new ParameterDefinition(name, grammar.type(), mode, initialValue(), false, position);
  }

  ParameterDefinition.Mode mode() {
    boolean in = tokens.accept("in");
    return !tokens.accept("out")
        ? ParameterDefinition.Mode.IN
        : in ? ParameterDefinition.Mode.INOUT : ParameterDefinition.Mode.OUT;
  }

  /** Reads from after the name, up to the last semicolon. */
  UnitDeclaration.Subprogram subprogram(String name, boolean isFunction, Position position) {
    List<ParameterDefinition> parameters = parameters();
    if (isFunction) {
      tokens.expect("return");
    }
    TypeName result =
        !isFunction
            ? null
            : tokens.accept("self", "as", "result")
                ? TypeName.of(name.toLowerCase(Locale.ROOT), position)
                : grammar.type();
    List<Procedural.Declaration> declarations = properties();
    boolean pipelined = tokens.accept("pipelined");
    declarations.addAll(properties());
    Procedural.Block body = null;
    if (tokens.at("using") || tokens.at("aggregate") || tokens.peek(1).is("polymorphic")) {
      body = elsewhere("a function that a type or package implements");
    } else if (tokens.acceptAny("is", "as")) {
      if (tokens.at("language", "java")
          || tokens.at("language", "c")
          || tokens.at("external")
          || tokens.at("mle")) {
        body = elsewhere("a routine in another language");
      } else {
        declarations.addAll(all());
        body = blocks.body(null, declarations);
      }
    }
    return new UnitDeclaration.Subprogram(name, parameters, result, pipelined, body, position);
  }

  private Procedural.Block elsewhere(String feature) {
    Position position = tokens.position();
    while (!tokens.at(";")) {
      tokens.next();
    }
    return BlockGrammar.of(new Statement.Unsupported(feature, position));
  }

  /** Reads the clauses before IS. Most are promises or advice. */
  List<Procedural.Declaration> properties() {
    List<Procedural.Declaration> found = new ArrayList<>();
    while (true) {
      Position position = tokens.position();
      if (tokens.accept("authid", UnitDeclaration.Pragma.INVOKER)) {
        found.add(new UnitDeclaration.Pragma(UnitDeclaration.Pragma.INVOKER, position));
      } else if (tokens.acceptAny("sql_macro", "accessible")) {
        found.add(
            new UnitDeclaration.Refused(
                tokens.accept("by") ? "ACCESSIBLE BY" : "SQL macros", position));
        tokens.skipParentheses();
      } else if (tokens.acceptAny("deterministic", "result_cache", "relies_on", "parallel_enable")
          || tokens.accept("authid", "definer")) {
        tokens.skipParentheses();
      } else if (tokens.accept("default", "collation") || tokens.accept("sharing", "=")) {
        tokens.word();
      } else if (tokens.peek(2).is("by") && tokens.acceptAny("order", "cluster")) {
        found.add(
            new UnitDeclaration.Refused("ORDER and CLUSTER in a function's heading", position));
        tokens.identifier();
        tokens.expect("by");
        tokens.skipParentheses();
      } else {
        return found;
      }
    }
  }
}
