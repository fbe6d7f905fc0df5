package io.tarn.syntax.tsql;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.SyntaxError;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.OperandGrammar;
import io.tarn.syntax.grammar.OptionGrammar;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Ddl.CreateTrigger.Event;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TypeName;
import io.tarn.syntax.tsql.TsqlStatements.Owner;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Views, procedures, functions and triggers. Each is a whole batch, and keeps all of its text. */
final class TsqlModules {
  private final Grammar grammar;
  private final Tokens tokens;

  TsqlModules(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
  }

  /** Reads from after the verb; returns null if the object is no module. */
  @Nullable Statement define(Creation creation, boolean first, Position position) {
    if (!tokens.acceptAny("view", "procedure", "proc", "function", "trigger")) {
      return null;
    }
    Token kind = tokens.previous();
    if (!first) {
      String verb = creation == Creation.ALTER ? "ALTER " : "CREATE ";
      throw SyntaxError.NOT_FIRST_IN_BATCH
          .error(kind.key().startsWith("proc") ? "CREATE/ALTER PROCEDURE" : verb + kind.upperCase())
          .at(position)
          .withHint("Put a line with GO before it, or run it through EXEC('…').");
    }
    Name name = tokens.name();
    return switch (kind.key()) {
      case "view" -> view(name, creation, position);
      case "function" -> function(name, creation, position);
      case "trigger" -> trigger(name, creation, position);
      default -> procedure(name, creation, position);
    };
  }

  private Statement view(Name name, Creation creation, Position position) {
    List<String> columns = tokens.optionalColumns();
    List<Option> options = options();
    tokens.expect("as");
    Query query = grammar.queries().query();
    boolean checkOption = tokens.accept("with", "check", "option");
    endOfBatch();
    return new Ddl.CreateView(
        name, creation, columns, query, checkOption, options, tokens.source(), position);
  }

  private void endOfBatch() {
    while (tokens.at(";")) {
      tokens.next();
    }
    tokens.expectEnd("the end of the batch; put a line with GO after the definition");
  }

  private Statement procedure(Name name, Creation creation, Position position) {
    TsqlCommands.procedureNumber(grammar);
    List<ParameterDefinition> parameters =
        tokens.at("(")
            ? tokens.arguments(this::parameter)
            : tokens.at(Token.Kind.VARIABLE) ? tokens.list(this::parameter) : List.of();
    List<Option> options = options();
    tokens.accept("for", "replication");
    tokens.expect("as");
    List<Statement> body = body(Owner.PROCEDURE);
    return new Ddl.CreateProcedure(
        name, creation, parameters, options, body, tokens.source(), position);
  }

  private List<Statement> body(Owner owner) {
    Position position = tokens.position();
    if (tokens.accept("external", "name")) {
      grammar.refuse("CLR routines", position);
      tokens.name();
      endOfBatch();
      return List.of();
    }
    return new TsqlStatements(grammar, owner).toEnd();
  }

  ParameterDefinition parameter() {
    Position position = tokens.position();
    Token name = grammar.variables().newName();
    tokens.accept("as");
    TypeName type = grammar.type();
    tokens.accept("varying");
    if (tokens.accept("not", "null")) {
      grammar.refuse("NOT NULL parameters", position);
    }
    tokens.accept("null");
    Expression defaultValue = tokens.accept("=") ? defaultValue() : null;
    boolean output = tokens.acceptAny("output", "out");
    grammar.variables().declare(name);
    ParameterDefinition.Mode mode =
        output ? ParameterDefinition.Mode.INOUT : ParameterDefinition.Mode.IN;
    return new ParameterDefinition(
        name.text(), type, mode, defaultValue, tokens.accept("readonly"), position);
  }

  /** A bare word as a default is a string. */
  private Expression defaultValue() {
    Position position = tokens.position();
    return tokens.atName() && !tokens.peek(1).is("(")
        ? OperandGrammar.string(tokens.identifier(), position)
        : grammar.value();
  }

  private List<Option> options() {
    return tokens.accept("with") ? tokens.list(this::option) : List.of();
  }

  private Option option() {
    Position position = tokens.position();
    if (tokens.acceptAny("execute", "exec")) {
      tokens.expect("as");
      return tokens.atString()
          ? OptionGrammar.text("execute as user", tokens.string(), position)
          : OptionGrammar.text("execute as", tokens.expectAny("caller", "self", "owner"), position);
    } else if (tokens.accept("returns", "null", "on", "null", "input")) {
      return OptionGrammar.flag("returns null on null input", position);
    } else if (tokens.accept("called", "on", "null", "input")) {
      return OptionGrammar.flag("called on null input", position);
    } else if (tokens.at("inline")) {
      return grammar.options().assignment();
    }
    return OptionGrammar.flag(
        tokens.expectAny(
            "encryption", "schemabinding", "recompile", "view_metadata", "native_compilation"),
        position);
  }

  private Statement function(Name name, Creation creation, Position position) {
    List<ParameterDefinition> parameters = tokens.arguments(this::parameter);
    tokens.expect("returns");
    Ddl.Returns returns = declaredResult();
    List<Option> options = options();
    tokens.accept("as");
    List<Statement> body = List.of();
    if (returns == null) {
      tokens.expect("return");
      returns = new Ddl.Returns.Inline(grammar.queries().query());
      endOfBatch();
    } else {
      body =
          functionBody(
              returns instanceof Ddl.Returns.Scalar ? Owner.SCALAR_FUNCTION : Owner.TABLE_FUNCTION);
    }
    return new Ddl.CreateFunction(
        name, creation, parameters, returns, options, body, tokens.source(), position);
  }

  private List<Statement> functionBody(Owner owner) {
    if (!tokens.at("begin") && !tokens.at("external")) {
      throw tokens.unexpected("BEGIN");
    }
    List<Statement> body = body(owner);
    if (body.size() > 1) {
      throw tokens.unexpected(body.get(1).position(), "the end of the batch after the function");
    }
    if (!body.isEmpty() && !endsWithReturn(body)) {
      throw SyntaxError.RETURN_NOT_LAST.error().at(body.getFirst().position());
    }
    return body;
  }

  private static boolean endsWithReturn(List<Statement> statements) {
    return !statements.isEmpty()
        && switch (statements.getLast()) {
          case Control.Block block -> endsWithReturn(block.body());
          case Control.Return _, Statement.Unsupported _ -> true;
          default -> false;
        };
  }

  /** Returns null for an inline function, whose query comes later. */
  private Ddl.@Nullable Returns declaredResult() {
    if (tokens.at(Token.Kind.VARIABLE)) {
      Token variable = grammar.variables().newName();
      grammar.variables().declareTable(variable);
      tokens.accept("as");
      tokens.expect("table");
      return new Ddl.Returns.TableVariable(variable.text(), grammar.elements().parenthesized());
    } else if (!tokens.accept("table")) {
      TypeName type = grammar.type();
      if (TsqlCommands.isLargeObject(type)) {
        throw SyntaxError.LARGE_OBJECT_RESULT.error(type.name()).at(type.position());
      }
      return new Ddl.Returns.Scalar(type);
    }
    // Only a CLR function declares columns and no variable.
    return tokens.at("(")
        ? new Ddl.Returns.TableVariable("", grammar.elements().parenthesized())
        : null;
  }

  private Statement trigger(Name name, Creation creation, Position position) {
    tokens.expect("on");
    Name table = triggerTarget();
    List<Option> options = options();
    boolean insteadOf = tokens.accept("instead", "of");
    if (!insteadOf) {
      tokens.expectAny("after", "for");
    }
    Set<Event> events = EnumSet.noneOf(Event.class);
    if (table == null) {
      tokens.list(tokens::word);
    } else {
      events.addAll(tokens.list(this::event));
    }
    tokens.accept("with", "append");
    tokens.accept("not", "for", "replication");
    tokens.expect("as");
    List<Statement> body = body(Owner.TRIGGER);
    return table == null
        ? serverTriggers(position)
        : new Ddl.CreateTrigger(
            name,
            creation,
            table,
            insteadOf,
            Collections.unmodifiableSet(events),
            options,
            body,
            tokens.source(),
            position);
  }

  private Event event() {
    return Event.valueOf(tokens.expectAny("insert", "update", "delete").toUpperCase(Locale.ROOT));
  }

  private @Nullable Name triggerTarget() {
    return tokens.accept("database") || tokens.accept("all", "server") ? null : tokens.name();
  }

  private static Statement serverTriggers(Position position) {
    return new Statement.Unsupported("triggers on a database or server", position);
  }

  Statement enableTriggers() {
    Position position = tokens.position();
    boolean enable = tokens.next().is("enable");
    tokens.expect("trigger");
    List<Name> triggers = tokens.accept("all") ? List.of() : tokens.list(tokens::name);
    tokens.expect("on");
    Name table = triggerTarget();
    return table == null
        ? serverTriggers(position)
        : new Ddl.EnableTriggers(table, triggers, enable, position);
  }
}
