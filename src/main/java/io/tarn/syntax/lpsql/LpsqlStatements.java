package io.tarn.syntax.lpsql;

import com.google.common.primitives.Longs;
import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.ExplainGrammar;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** LPSQL's statements, and the blocks, conditions and loops that hold them. */
final class LpsqlStatements {
  private static final Set<String> CLOSERS = Vocabulary.words("end else elseif elsif when");

  private final Grammar grammar;
  private final Tokens tokens;
  private final LpsqlCommands commands;
  private final LpsqlDeclarations declarations;
  private final LpsqlRoutines routines;

  LpsqlStatements(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.commands = new LpsqlCommands(grammar);
    this.declarations = new LpsqlDeclarations(grammar, this);
    this.routines = new LpsqlRoutines(grammar, this);
  }

  LpsqlDeclarations declarations() {
    return declarations;
  }

  /** Passes over what stands between a script's statements, and says whether another follows. */
  boolean skipSeparators() {
    while (tokens.at(";") || atBatchEnd()) {
      tokens.next();
    }
    return !tokens.atEnd();
  }

  boolean atBatchEnd() {
    return tokens.at("/") || (tokens.at("go") && !commands.atAssignment());
  }

  /**
   * Reads a statement of a script. A handler guards the statements after it, and RETURN skips them,
   * so one that holds either takes in the rest of the script.
   */
  Statement topLevel() {
    Statement first = outermost();
    if (!reachesFurther(first)) {
      return first;
    }
    List<Statement> all = new ArrayList<>(List.of(first));
    while (skipSeparators()) {
      all.add(outermost());
    }
    return all.size() == 1 ? first : new Control.Group(List.copyOf(all), first.position());
  }

  private static boolean reachesFurther(Statement statement) {
    return switch (statement) {
      case Control.DeclareHandler _, Control.Return _ -> true;
      case Control.Group group ->
          group.statements().stream().anyMatch(LpsqlStatements::reachesFurther);
      default -> returns(statement);
    };
  }

  private static boolean returns(Statement statement) {
    Stream<List<Statement>> bodies =
        switch (statement) {
          case Control.Block block ->
              Stream.concat(
                  Stream.of(block.body()), block.handlers().stream().map(Control.Handler::body));
          case Control.If choice ->
              Stream.concat(
                  choice.branches().stream().map(Control.If.Branch::body),
                  Stream.of(choice.otherwise()));
          case Control.While loop -> Stream.of(loop.body());
          case Control.ForRange loop -> Stream.of(loop.body());
          case Control.ForRows loop -> Stream.of(loop.body());
          case Control.DeclareHandler declared -> Stream.of(declared.handler().body());
          default -> Stream.empty();
        };
    return statement instanceof Control.Return
        || bodies.flatMap(List::stream).anyMatch(LpsqlStatements::returns);
  }

  private Statement outermost() {
    return terminated(
        () -> LpsqlRoutines.atDefinition(tokens) ? routines.definition(true) : dispatch(null));
  }

  Statement statement() {
    if (tokens.at("explain") && !tokens.peek(1).is(":=")) {
      return grammar.statement(() -> new ExplainGrammar(grammar).explain(this::statement));
    }
    return terminated(() -> dispatch(null));
  }

  /** Reads statements up to a word that ends their block. */
  List<Statement> statements() {
    List<Statement> statements = new ArrayList<>();
    while (!atBlockEnd()) {
      if (!tokens.accept(";")) {
        statements.add(statement());
      }
    }
    return List.copyOf(statements);
  }

  boolean atBlockEnd() {
    return tokens.atEnd()
        || atBatchEnd()
        || tokens.at("exception", "when")
        || (tokens.atAny(CLOSERS) && !tokens.at("end", "transaction"));
  }

  /**
   * Semicolons are optional, but nearly any word can open an assignment or an expression. So that a
   * misspelt WHERE cannot end a DELETE, only a keyword may follow a statement that has none.
   */
  private Statement terminated(Supplier<Statement> production) {
    Statement statement = grammar.statement(production);
    boolean procedural = statement instanceof Control || statement instanceof Ddl.CreateProcedure;
    if (!tokens.previous().is(";")
        && !tokens.accept(";")
        && !tokens.previous().is("end")
        && !atBlockEnd()
        && !tokens.atStatementStart()
        && !(procedural && tokens.atNewLine())) {
      throw tokens.unexpected("';'");
    }
    return statement;
  }

  private Statement dispatch(@Nullable String label) {
    Position position = tokens.position();
    if (label == null && atLabel()) {
      return dispatch(label());
    } else if (commands.atAssignment()) {
      return commands.assignments(position);
    } else if (LpsqlRoutines.atDefinition(tokens)) {
      return routines.definition(false);
    } else if (tokens.peek(1).is(".")) {
      return commands.evaluate();
    }
    return switch (tokens.peek().key()) {
      case "begin" ->
          tokens.at("begin", "transaction") ? commands.command() : block(label, List.of());
      case "declare" -> declare(label);
      case "if" -> conditional(position);
      case "loop" -> new Control.While(label, null, loopBody(label), position);
      case "while" -> whileLoop(label, position);
      case "for" -> forLoop(label, position);
      default -> commands.command();
    };
  }

  boolean atLabel() {
    return tokens.at("<", "<")
        || (tokens.atName() && tokens.peek(1).is(":") && !tokens.at("declare"));
  }

  String label() {
    boolean angled = tokens.accept("<", "<");
    String label = tokens.identifier();
    if (angled) {
      tokens.expect(">", ">");
    } else {
      tokens.expect(":");
    }
    return label;
  }

  /** One DECLARE before several declarations opens a block, to which they then belong. */
  private Statement declare(@Nullable String label) {
    Statement first = declarations.declare();
    if (!tokens.accept(";") || !declarations.atBareDeclaration()) {
      return first;
    }
    List<Statement> all = new ArrayList<>(List.of(first));
    all.addAll(declarations.section());
    return block(label, all);
  }

  Control.Block block(@Nullable String label, List<Statement> declared) {
    Position position = declared.isEmpty() ? tokens.position() : declared.getFirst().position();
    tokens.expect("begin");
    List<Statement> body = Stream.concat(declared.stream(), statements().stream()).toList();
    List<Control.Handler> handlers = new ArrayList<>();
    if (tokens.accept("exception")) {
      while (tokens.at("when")) {
        handlers.add(handler());
      }
    }
    tokens.expect("end");
    closingName(label);
    return new Control.Block(label, body, List.copyOf(handlers), position);
  }

  /** Takes the name that may be repeated after END. */
  void closingName(@Nullable String name) {
    if (name != null
        && tokens.atName()
        && !tokens.atNewLine()
        && tokens.peek().text().equalsIgnoreCase(name)) {
      tokens.next();
    }
  }

  private Control.Handler handler() {
    Position position = tokens.position();
    tokens.expect("when");
    List<String> conditions = new ArrayList<>();
    do {
      conditions.add(tokens.name().toString().toLowerCase(Locale.ROOT));
    } while (tokens.accept("or"));
    tokens.expect("then");
    return new Control.Handler(List.copyOf(conditions), statements(), position);
  }

  private Statement conditional(Position position) {
    tokens.expect("if");
    Expression test = grammar.condition();
    if (!tokens.accept("then")) {
      // HPL/SQL also has T-SQL's form, with one statement in each branch.
      if (!tokens.atStatementStart() && !commands.atAssignment()) {
        throw tokens.unexpected("THEN");
      }
      List<Control.If.Branch> only = List.of(new Control.If.Branch(test, List.of(statement())));
      return new Control.If(
          only, tokens.accept("else") ? List.of(statement()) : List.of(), position);
    }
    List<Control.If.Branch> branches = new ArrayList<>();
    branches.add(new Control.If.Branch(test, statements()));
    while (tokens.acceptAny("elsif", "elseif")) {
      Expression next = grammar.condition();
      tokens.expect("then");
      branches.add(new Control.If.Branch(next, statements()));
    }
    List<Statement> otherwise = tokens.accept("else") ? statements() : List.of();
    tokens.expect("end", "if");
    return new Control.If(List.copyOf(branches), otherwise, position);
  }

  private List<Statement> loopBody(@Nullable String label) {
    tokens.expect("loop");
    List<Statement> body = statements();
    tokens.expect("end", "loop");
    closingName(label);
    return body;
  }

  private Statement whileLoop(@Nullable String label, Position position) {
    tokens.expect("while");
    Expression test = grammar.condition();
    tokens.expectAny("loop", "do", "then", "begin");
    List<Statement> body = statements();
    tokens.expect("end");
    if (!tokens.atNewLine() || tokens.peek(1).is(";")) {
      tokens.acceptAny("loop", "while");
    }
    closingName(label);
    return new Control.While(label, test, body, position);
  }

  private Statement forLoop(@Nullable String label, Position position) {
    tokens.expect("for");
    String variable = tokens.identifier();
    tokens.expect("in");
    boolean reverse = tokens.accept("reverse");
    Control.CursorQuery rows = commands.cursorQuery();
    if (!reverse && !tokens.at("..")) {
      return new Control.ForRows(label, variable, rows, loopBody(label), position);
    }
    Expression first =
        switch (rows) {
          case Control.CursorQuery.Dynamic value -> value.text();
          case Control.CursorQuery.Written(Statement.Select select) ->
              new Expression.Subquery(select.query(), select.position());
          case Control.CursorQuery.Written _ -> throw tokens.unexpected("LOOP");
        };
    tokens.expect("..");
    Expression last = grammar.value();
    Expression step = tokens.acceptAny("by", "step") ? grammar.value() : null;
    boolean swaps = reverse && !isWrittenDownwards(first, last);
    return new Control.ForRange(
        label,
        variable,
        reverse,
        swaps ? last : first,
        swaps ? first : last,
        step,
        loopBody(label),
        position);
  }

  /**
   * Hive 4 has {@code REVERSE 1..n}, as PL/SQL does; earlier versions of HPL/SQL have {@code
   * REVERSE n..1}.
   */
  private static boolean isWrittenDownwards(Expression first, Expression last) {
    return constant(last) instanceof Long end
        && (constant(first) instanceof Long start ? start > end : end <= 1);
  }

  private static @Nullable Long constant(Expression bound) {
    return bound instanceof Expression.Literal literal ? Longs.tryParse(literal.text()) : null;
  }
}
