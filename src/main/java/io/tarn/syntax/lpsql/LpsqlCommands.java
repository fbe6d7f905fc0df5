package io.tarn.syntax.lpsql;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Control.Transaction.Action;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.Statement;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** LPSQL's procedural statements that hold no others. */
final class LpsqlCommands {
  /** Statements of HPL/SQL that reach the host or another system. */
  private static final Set<String> REFUSED =
      Vocabulary.words("host hive include cmp copy map allocate associate load upsert optimize");

  private final Grammar grammar;
  private final Tokens tokens;

  LpsqlCommands(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
  }

  Statement command() {
    Position position = tokens.position();
    Statement sql = new ImpalaStatements(grammar).statement();
    if (sql != null) {
      return sql;
    } else if (tokens.at("!")
        || (tokens.atAny(REFUSED) && (!tokens.peek(1).is("(") || tokens.peek(2).is("select")))) {
      return refused(position);
    } else if (!tokens.atStatementStart() && !tokens.at("end") && !tokens.at("null", ";")) {
      return evaluate();
    }
    Tokens.Mark start = tokens.mark();
    Statement statement = afterKeyword(tokens.next().key(), position);
    if (statement == null) {
      tokens.reset(start);
      return evaluate();
    }
    return statement;
  }

  private @Nullable Statement afterKeyword(String keyword, Position position) {
    return switch (keyword) {
      case "null" -> new Control.Group(List.of(), position);
      case "set" -> set(position);
      case "print" -> new Control.Print(grammar.value(), position);
      case "return" -> new Control.Return(atValueOnLine() ? grammar.value() : null, position);
      case "break", "leave", "exit", "continue" -> leave(keyword, position);
      case "call" -> call(tokens.name(), position);
      case "exec", "execute" -> execute(position);
      case "open" ->
          new Control.Open(cursor(), tokens.accept("for") ? cursorQuery() : null, position);
      case "fetch" -> fetch(position);
      case "close" -> new Control.Close(cursor(), position);
      case "signal", "resignal", "raise" -> signal(keyword, position);
      case "get" -> tokens.accept("diagnostics") ? diagnostics(position) : null;
      case "begin", "end" ->
          tokens.accept("transaction")
              ? transaction(keyword.equals("begin") ? Action.BEGIN : Action.COMMIT, position)
              : null;
      case "commit" -> transaction(Action.COMMIT, position);
      case "rollback" -> transaction(Action.ROLLBACK, position);
      default -> null;
    };
  }

  /** INCLUDE and the like take raw text, and often have no semicolon. */
  private Statement refused(Position position) {
    String feature = tokens.at("!") ? "HOST" : tokens.peek().upperCase();
    boolean toLineEnd = tokens.next().is("include");
    while (!tokens.atEnd() && !tokens.at(";") && !(toLineEnd && tokens.atNewLine())) {
      tokens.next();
    }
    return new Statement.Unsupported(feature, position);
  }

  Statement evaluate() {
    Position position = tokens.position();
    if (!grammar.operands().atValue() && !tokens.atName()) {
      throw tokens.unexpected("a statement");
    }
    return new Control.Evaluate(grammar.value(), position);
  }

  private boolean atValueOnLine() {
    return grammar.operands().atValue() || (tokens.atName() && !tokens.atNewLine());
  }

  /** Whether {@code name =}, {@code name :=} or {@code (a, b) =} comes next. */
  boolean atAssignment() {
    boolean several = tokens.at("(");
    int ahead = several ? 1 : 0;
    while (tokens.isName(tokens.peek(ahead))) {
      Token after = tokens.peek(ahead + 1);
      if (!after.is(".") && !(several && after.is(","))) {
        Token sign = several && after.is(")") ? tokens.peek(ahead + 2) : after;
        return (!several || after.is(")")) && (sign.is("=") || sign.is(":="));
      }
      ahead += 2;
    }
    return false;
  }

  Statement assignments(Position position) {
    List<Statement> all = tokens.list(() -> assignment(position));
    return all.size() == 1 ? all.getFirst() : new Control.Group(all, position);
  }

  private Statement assignment(Position position) {
    List<Name> targets =
        tokens.at("(") ? tokens.parenthesizedList(tokens::name) : List.of(tokens.name());
    targets.forEach(target -> grammar.variables().note(target.toString()));
    tokens.expectAny("=", ":=");
    Expression value = grammar.value();
    if (targets.size() == 1) {
      return new Control.Assign(targets.getFirst(), value, position);
    } else if (value instanceof Expression.Subquery row) {
      return new Statement.Select(row.query(), null, targets, position);
    } else if (value instanceof Expression.Row row && row.values().size() == targets.size()) {
      return assignEach(targets, row.values(), position);
    }
    throw tokens.unexpected(value.position(), targets.size() + " values in parentheses");
  }

  static Statement assignEach(List<Name> targets, List<Expression> values, Position position) {
    return new Control.Group(
        IntStream.range(0, targets.size())
            .<Statement>mapToObj(i -> new Control.Assign(targets.get(i), values.get(i), position))
            .toList(),
        position);
  }

  private Statement set(Position position) {
    if (tokens.acceptAny("schema", "current_schema") || tokens.accept("current", "schema")) {
      tokens.accept("=");
      return new Control.Use(tokens.atString() ? tokens.string() : tokens.identifier(), position);
    }
    if (grammar.variables().isDeclared(tokens.peek())) {
      return assignments(position);
    }
    Statement option =
        grammar.options().connectionSetting(position) instanceof Statement choice
            ? choice
            : new ImpalaOptions(tokens).setting(position);
    return option != null ? option : assignments(position);
  }

  private Statement leave(String keyword, Position position) {
    String label = tokens.atName() && !tokens.atNewLine() ? tokens.identifier() : null;
    Statement jump =
        keyword.equals("continue")
            ? new Control.Continue(label, position)
            : new Control.Break(label, position);
    Expression test = keyword.equals("break") ? null : grammar.expressions().conditionAfter("when");
    return test == null
        ? jump
        : new Control.If(List.of(new Control.If.Branch(test, List.of(jump))), List.of(), position);
  }

  private Statement call(Name name, Position position) {
    List<Control.Call.Argument> arguments = List.of();
    if (tokens.at("(")) {
      arguments = tokens.arguments(this::argument);
    } else if (!tokens.atNewLine() && grammar.operands().atValue()) {
      arguments = tokens.list(this::argument);
    }
    return new Control.Call(
        new Expression.Reference(name, name.position()), arguments, null, position);
  }

  private Control.Call.Argument argument() {
    Position position = tokens.position();
    String name = null;
    if (tokens.atName() && (tokens.peek(1).is("=>") || tokens.peek(1).is("="))) {
      name = tokens.identifier();
      tokens.next();
    }
    return new Control.Call.Argument(name, grammar.value(), false, position);
  }

  private Statement execute(Position position) {
    boolean immediate = tokens.accept("immediate");
    Expression text = grammar.value();
    if (!immediate
        && text instanceof Expression.Reference procedure
        && !tokens.atNewLine()
        && !tokens.at("using")
        && grammar.operands().atValue()) {
      return call(procedure.name(), position);
    }
    List<Name> into = into();
    List<Expression> using = tokens.accept("using") ? tokens.list(grammar::value) : List.of();
    return new Control.Execute(text, into, using, position);
  }

  private List<Name> into() {
    return tokens.accept("into") ? tokens.list(tokens::name) : List.of();
  }

  private Control.CursorName cursor() {
    return new Control.CursorName(tokens.name().toString(), false);
  }

  Control.CursorQuery cursorQuery() {
    ImpalaStatements sql = new ImpalaStatements(grammar);
    if (tokens.at("(", "show") || tokens.at("(", "describe")) {
      return new Control.CursorQuery.Written(tokens.parenthesized(sql::inspect));
    } else if (tokens.at("show") || tokens.at("describe")) {
      return new Control.CursorQuery.Written(sql.inspect());
    } else if (grammar.queries().atQuery()) {
      return written(grammar.queries().query());
    }
    Expression value = grammar.value();
    return value instanceof Expression.Subquery rows
        ? written(rows.query())
        : new Control.CursorQuery.Dynamic(value);
  }

  private static Control.CursorQuery written(Query query) {
    return new Control.CursorQuery.Written(
        new Statement.Select(query, null, List.of(), query.position()));
  }

  private Statement fetch(Position position) {
    if (!tokens.accept("next", "from")) {
      tokens.accept("from");
    }
    Control.CursorName cursor = cursor();
    if (tokens.at("bulk")) {
      return grammar.unsupported("BULK COLLECT", position);
    }
    tokens.expect("into");
    return new Control.Fetch(
        cursor, Control.Fetch.Direction.NEXT, null, tokens.list(tokens::name), position);
  }

  private Statement signal(String keyword, Position position) {
    String condition = null;
    Expression state = null;
    if (tokens.accept("sqlstate")) {
      tokens.accept("value");
      state = grammar.value();
    } else if (keyword.equals("signal") || tokens.atFreeName()) {
      condition = tokens.name().toString();
    } else {
      return new Control.Rethrow(position);
    }
    Expression message = tokens.accept("set", "message_text", "=") ? grammar.value() : null;
    return new Control.Signal(condition, state, message, position);
  }

  private Statement diagnostics(Position position) {
    if (tokens.peek(1).isNumber() && tokens.acceptAny("exception", "condition")) {
      tokens.integer();
    }
    Name target = tokens.name();
    tokens.expect("=");
    return new Control.GetDiagnostics(
        target, tokens.expectAny("message_text", "row_count"), position);
  }

  private Statement transaction(Action action, Position position) {
    tokens.acceptAny("work", "transaction");
    return new Control.Transaction(action, null, position);
  }
}
