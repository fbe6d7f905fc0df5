package io.tarn.syntax.postgres;

import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.CursorStatement;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.RoutineStatement;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PL/pgSQL's blocks, with their declarations and handlers. */
final class Plpgsql {
  private static final Pattern SQL_STATE = Pattern.compile("[0-9A-Z]{5}");

  private final Tokens tokens;
  private final Fragments fragments;
  private final PlpgsqlStatements statements;

  private Plpgsql(Grammar grammar) {
    this.tokens = grammar.tokens();
    this.fragments = new Fragments(grammar);
    this.statements = new PlpgsqlStatements(grammar, this);
  }

  /** Reads all of a routine's code. */
  static RoutineStatement.Blocks body(Grammar code) {
    return new RoutineStatement.Blocks(
        "plpgsql", new Plpgsql(code).unit(), code.tokens().source().text());
  }

  private Procedural.Unit unit() {
    Procedural.Conflict conflict = null;
    boolean showsValues = false;
    while (tokens.accept("#")) {
      switch (tokens.expectAny("variable_conflict", "print_strict_params", "option")) {
        case "variable_conflict" -> conflict = conflict();
        case "print_strict_params" -> showsValues = tokens.expectAny("on", "off").equals("on");
        default -> tokens.expect("dump");
      }
    }
    Procedural.Block block = block(label());
    tokens.accept(";");
    tokens.expectEnd("the end of the code");
    return new Procedural.Unit(block, conflict, showsValues);
  }

  private Procedural.Conflict conflict() {
    return switch (tokens.expectAny("error", "use_variable", "use_column")) {
      case "error" -> Procedural.Conflict.ERROR;
      case "use_variable" -> Procedural.Conflict.VARIABLE;
      default -> Procedural.Conflict.COLUMN;
    };
  }

  @Nullable String label() {
    if (!tokens.accept("<<")) {
      return null;
    }
    String label = fragments.word();
    tokens.expect(">>");
    return label;
  }

  /** Reads the label that may follow END. */
  void closingLabel(@Nullable String opening) {
    Position position = tokens.position();
    String closing = fragments.isWord(tokens.peek()) ? fragments.word() : opening;
    if (!Objects.equals(closing, opening)) {
      throw (opening == null
              ? BlockError.END_LABEL_WITHOUT_LABEL.error(String.valueOf(closing))
              : BlockError.END_LABEL_DIFFERS.error(String.valueOf(closing), opening))
          .at(position);
    }
  }

  Procedural.Block block(@Nullable String label) {
    List<Procedural.Declaration> declarations = new ArrayList<>();
    if (tokens.at("declare")) {
      while (!tokens.at("begin")) {
        if (!tokens.accept("declare")) {
          declarations.add(declaration());
          tokens.expect(";");
        }
      }
    }
    Position position = tokens.position();
    tokens.expect("begin");
    List<Statement> body = statements.list();
    List<Control.Handler> handlers = new ArrayList<>();
    if (tokens.accept("exception")) {
      do {
        handlers.add(handler());
      } while (tokens.at("when"));
    }
    tokens.expect("end");
    closingLabel(label);
    return new Procedural.Block(
        label, List.copyOf(declarations), body, List.copyOf(handlers), position);
  }

  private Control.Handler handler() {
    Position position = tokens.position();
    tokens.expect("when");
    List<String> conditions = new ArrayList<>();
    do {
      conditions.add(condition());
    } while (tokens.accept("or"));
    tokens.expect("then");
    return new Control.Handler(List.copyOf(conditions), statements.list(), position);
  }

  /** A condition's name, or SQLSTATE and a code. */
  String condition() {
    if (!tokens.accept("sqlstate")) {
      return fragments.word();
    }
    Position position = tokens.position();
    String code = tokens.string();
    if (!SQL_STATE.matcher(code).matches()) {
      throw BlockError.BAD_SQL_STATE.error(code).at(position);
    }
    return code;
  }

  private Procedural.Declaration declaration() {
    Position position = tokens.position();
    if (tokens.at("<<")) {
      throw BlockError.LABEL_AFTER_DECLARE.error().at(position);
    }
    String name = fragments.word();
    if (tokens.accept("alias", "for")) {
      return new Procedural.Alias(name, fragments.variable(), position);
    }
    CursorStatement.Scroll scroll = CursorGrammar.scroll(tokens);
    if (tokens.accept("cursor")) {
      List<Procedural.Variable> parameters =
          tokens.at("(") ? tokens.parenthesizedList(this::cursorParameter) : List.of();
      tokens.expectAny("for", "is");
      return new Procedural.Cursor(
          name, scroll, parameters, fragments.statement(fragments.rest()), position);
    }
    boolean constant = tokens.accept("constant");
    TypeName type = fragments.type();
    String collation = tokens.accept("collate") ? tokens.name().last() : null;
    boolean notNull = tokens.accept("not", "null");
    Expression value = tokens.acceptAny(":=", "=", "default") ? fragments.expression(";") : null;
    return new Procedural.Variable(name, type, collation, constant, notNull, value, position);
  }

  private Procedural.Variable cursorParameter() {
    Position position = tokens.position();
    return new Procedural.Variable(
        fragments.word(), fragments.type(), null, false, false, null, position);
  }
}
