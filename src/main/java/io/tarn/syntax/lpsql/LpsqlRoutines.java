package io.tarn.syntax.lpsql;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.OptionGrammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.ParameterDefinition.Mode;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** LPSQL's procedures, functions and packages. */
final class LpsqlRoutines {
  private static final Set<String> KINDS = Vocabulary.words("procedure proc function package");
  private static final Set<String> AFTER_PARAMETERS =
      Vocabulary.words("begin declare return returns language sql dynamic result");

  private final Grammar grammar;
  private final Tokens tokens;
  private final LpsqlStatements statements;

  /** What a definition says before its parameters. */
  private record Head(Name name, Creation creation, Position position) {}

  LpsqlRoutines(Grammar grammar, LpsqlStatements statements) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.statements = statements;
  }

  /** Whether a definition comes next. HPL/SQL lets the verb be left out. */
  static boolean atDefinition(Tokens tokens) {
    int verb = tokens.at("create") || tokens.at("alter") || tokens.at("replace") ? 1 : 0;
    int kind = tokens.at("create", "or") ? 3 : verb;
    return KINDS.contains(tokens.peek(kind).key()) && tokens.isName(tokens.peek(kind + 1));
  }

  Statement definition(boolean topLevel) {
    Position position = tokens.position();
    Creation creation =
        tokens.accept("replace") || tokens.atAny(KINDS)
            ? Creation.OR_REPLACE
            : grammar.definitions().verb();
    String kind = tokens.word();
    boolean body = kind.equals("package") && tokens.accept("body");
    creation = grammar.definitions().ifNotExists(creation);
    Head head = new Head(tokens.name(), creation, position);
    return kind.equals("package")
        ? packageDefinition(head, body)
        : routine(head, kind.equals("function"), () -> body(head, topLevel));
  }

  private Statement routine(Head head, boolean function, Supplier<List<Statement>> bodyProduction) {
    List<ParameterDefinition> parameters = parameters();
    TypeName result = null;
    if (function) {
      tokens.expectAny("return", "returns");
      result = grammar.type();
      if (tokens.at("location")) {
        return grammar.unsupported("functions from libraries", head.position());
      }
    }
    List<Option> options = options();
    List<Statement> body = bodyProduction.get();
    Source text = text(head);
    return result == null
        ? new Ddl.CreateProcedure(
            head.name(), head.creation(), parameters, options, body, text, head.position())
        : new Ddl.CreateFunction(
            head.name(),
            head.creation(),
            parameters,
            new Ddl.Returns.Scalar(result),
            options,
            body,
            text,
            head.position());
  }

  private Source text(Head head) {
    if (!tokens.previous().is(";")) {
      tokens.accept(";");
    }
    return tokens.excerpt(head.position(), tokens.textFrom(head.position()));
  }

  private List<ParameterDefinition> parameters() {
    if (tokens.at("(")) {
      return tokens.arguments(this::parameter);
    }
    boolean bare = tokens.at("in") || (tokens.atFreeName() && !tokens.atAny(AFTER_PARAMETERS));
    return bare ? tokens.list(this::parameter) : List.of();
  }

  ParameterDefinition parameter() {
    Position position = tokens.position();
    Mode before = mode();
    String name = tokens.identifier();
    grammar.variables().note(name);
    Mode mode = before != null ? before : Objects.requireNonNullElse(mode(), Mode.IN);
    LpsqlDeclarations declarations = statements.declarations();
    TypeName type = declarations.optionalType();
    return new ParameterDefinition(name, type, mode, declarations.initialValue(), false, position);
  }

  private @Nullable Mode mode() {
    if (tokens.accept("inout") || tokens.accept("in", "out")) {
      return Mode.INOUT;
    }
    return tokens.accept("in") ? Mode.IN : tokens.accept("out") ? Mode.OUT : null;
  }

  private List<Option> options() {
    List<Option> options = new ArrayList<>();
    while (true) {
      Position position = tokens.position();
      if (tokens.accept("sql", "security")) {
        String rights = tokens.expectAny("creator", "definer", "invoker", "owner");
        options.add(OptionGrammar.text("sql security", rights, position));
      } else if (tokens.accept("dynamic", "result", "sets") || tokens.accept("result", "sets")) {
        tokens.integer();
      } else if (!tokens.accept("language", "sql")) {
        return List.copyOf(options);
      }
    }
  }

  private List<Statement> body(Head head, boolean topLevel) {
    tokens.acceptAny("as", "is");
    List<Statement> body = new ArrayList<>(statements.declarations().section());
    String label = statements.atLabel() ? statements.label() : null;
    if (!tokens.at("begin") || tokens.at("begin", "transaction")) {
      // With no block, a function is one statement, and a procedure runs to the end of the batch.
      body.add(statements.statement());
      if (!(body.getLast() instanceof Control.Return)) {
        body.addAll(statements.statements());
      }
      return List.copyOf(body);
    }
    Control.Block block = statements.block(label, List.of());
    statements.closingName(head.name().last());
    List<Statement> surplus = topLevel ? surplus() : null;
    body.addAll(surplus == null ? List.of(block) : sharingVariables(block));
    body.addAll(Objects.requireNonNullElse(surplus, List.of()));
    return List.copyOf(body);
  }

  /**
   * If the statements after a routine's block run into an END that closes nothing, they belong to
   * the routine. Returns them, or null. The search stops at the next definition, so that no part of
   * a script is read more than twice.
   */
  private @Nullable List<Statement> surplus() {
    Tokens.Mark mark = tokens.mark();
    List<Statement> surplus = new ArrayList<>();
    try {
      while (!statements.atBlockEnd() && !atDefinition(tokens)) {
        if (!tokens.accept(";")) {
          surplus.add(statements.statement());
        }
      }
      if (tokens.accept("end")) {
        return surplus;
      }
    } catch (SqlException e) {
      // The error belongs to a later statement of the script, and is reported when that is read.
    }
    tokens.reset(mark);
    return null;
  }

  /** Moves a block's variables out of it, while its handlers still cover only its statements. */
  private static List<Statement> sharingVariables(Control.Block block) {
    List<Statement> outside = new ArrayList<>();
    List<Statement> inside = new ArrayList<>();
    block.body().forEach(statement -> hoist(statement, outside, inside));
    outside.add(
        new Control.Block(block.label(), List.copyOf(inside), block.handlers(), block.position()));
    return outside;
  }

  private static void hoist(Statement statement, List<Statement> outside, List<Statement> inside) {
    if (statement instanceof Control.Group group) {
      group.statements().forEach(member -> hoist(member, outside, inside));
    } else if (statement instanceof Control.Declare declare) {
      for (Control.Declare.Variable variable : declare.variables()) {
        Position position = variable.position();
        Control.Declare.Variable empty =
            new Control.Declare.Variable(variable.name(), variable.type(), null, false, position);
        outside.add(new Control.Declare(List.of(empty), position));
        if (variable.value() != null) {
          inside.add(
              new Control.Assign(Name.of(variable.name(), position), variable.value(), position));
        }
      }
    } else {
      inside.add(statement);
    }
  }

  private Statement packageDefinition(Head head, boolean body) {
    tokens.expectAny("as", "is");
    List<Statement> members = new ArrayList<>();
    while (!tokens.accept("end")) {
      if (!tokens.accept(";")) {
        members.add(grammar.statement(() -> member(body)));
      }
    }
    statements.closingName(head.name().last());
    return new Ddl.CreatePackage(
        head.name(), head.creation(), body, List.copyOf(members), text(head), head.position());
  }

  private Statement member(boolean withBody) {
    Position position = tokens.position();
    if (!atDefinition(tokens)) {
      tokens.accept("declare");
      return statements.declarations().item();
    } else if (withBody) {
      return definition(false);
    }
    boolean function = tokens.expectAny("function", "procedure", "proc").equals("function");
    return routine(new Head(tokens.name(), Creation.CREATE, position), function, List::of);
  }
}
