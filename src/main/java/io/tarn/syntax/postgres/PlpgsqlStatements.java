package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.CursorStatement;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** PL/pgSQL's statements. Whatever starts with none of its words, and assigns nothing, is SQL. */
final class PlpgsqlStatements {
  private static final Set<String> AFTER_LIST =
      Vocabulary.words("end else elsif elseif when exception");
  private static final Set<String> LEVELS =
      Vocabulary.words("debug log info notice warning exception");
  private static final Set<String> RAISE_OPTIONS =
      Vocabulary.words("errcode message detail hint column constraint datatype table schema");

  private final Tokens tokens;
  private final Plpgsql blocks;
  private final Fragments fragments;
  private final PlpgsqlLoops loops;

  PlpgsqlStatements(Grammar grammar, Plpgsql blocks) {
    this.tokens = grammar.tokens();
    this.blocks = blocks;
    this.fragments = new Fragments(grammar);
    this.loops = new PlpgsqlLoops(grammar, blocks, this);
  }

  List<Statement> list() {
    List<Statement> statements = new ArrayList<>();
    while (!tokens.atAny(AFTER_LIST) || atAssignment()) {
      if (!tokens.accept("null", ";")) {
        statements.add(tokens.nested(this::statement));
        tokens.expect(";");
      }
    }
    return List.copyOf(statements);
  }

  private Statement statement() {
    String label = blocks.label();
    if (tokens.at("declare") || tokens.at("begin")) {
      return blocks.block(label);
    } else if (label != null || loops.atLoop()) {
      return loops.loop(label);
    } else if (atAssignment()) {
      return assignment();
    }
    Position position = tokens.position();
    Tokens.Mark start = tokens.mark();
    return switch (tokens.next().key()) {
      case "if" -> choice(position);
      case "case" -> cases(position);
      case "exit" -> leave(false, position);
      case "continue" -> leave(true, position);
      case "return" -> giveBack(position);
      case "raise" -> raise(position);
      case "assert" -> assertion(position);
      case "get" -> diagnostics(position);
      case "perform" -> perform(position);
      case "execute" -> execute(position);
      case "open" -> loops.open(position);
      case "fetch" -> fetch(true, position);
      case "move" -> fetch(false, position);
      case "close" -> new Procedural.Close(fragments.variable(), position);
      default -> {
        tokens.reset(start);
        yield fragments.sql();
      }
    };
  }

  private boolean atAssignment() {
    int length = fragments.lengthOfName();
    Token after = tokens.peek(length);
    return length > 0 && (after.is(":=") || after.is("=") || after.is("["));
  }

  private Statement assignment() {
    Name target = fragments.variable();
    List<Procedural.Step> steps = new ArrayList<>();
    while (tokens.at("[") || tokens.at(".")) {
      steps.add(tokens.accept(".") ? new Procedural.Member(fragments.word()) : subscripts());
    }
    tokens.expectAny(":=", "=");
    return new Procedural.Assign(
        target, List.copyOf(steps), fragments.expression(";"), target.position());
  }

  private Procedural.Step subscripts() {
    List<Expression.Subscript.Index> indexes = new ArrayList<>();
    while (tokens.accept("[")) {
      indexes.add(index());
    }
    return new Procedural.Subscripts(List.copyOf(indexes));
  }

  private Expression.Subscript.Index index() {
    Expression first = tokens.at(":") ? null : fragments.expression(":", "]");
    boolean slices = tokens.accept(":");
    Expression last = !slices ? first : tokens.at("]") ? null : fragments.expression("]");
    tokens.expect("]");
    return new Expression.Subscript.Index(slices, slices ? first : null, last);
  }

  private Statement choice(Position position) {
    List<Control.If.Branch> branches = new ArrayList<>();
    do {
      Expression test = fragments.expression("then");
      tokens.expect("then");
      branches.add(new Control.If.Branch(test, list()));
    } while (tokens.acceptAny("elsif", "elseif"));
    List<Statement> otherwise = tokens.accept("else") ? list() : List.of();
    tokens.expect("end", "if");
    return new Control.If(List.copyOf(branches), otherwise, position);
  }

  private Statement cases(Position position) {
    Expression operand = tokens.at("when") ? null : fragments.expression("when");
    List<Procedural.When> branches = new ArrayList<>();
    while (tokens.accept("when")) {
      List<Expression> tests =
          operand == null
              ? List.of(fragments.expression("then"))
              : tokens.list(() -> fragments.expression(",", "then"));
      tokens.expect("then");
      branches.add(new Procedural.When(tests, list()));
    }
    List<Statement> otherwise = tokens.accept("else") ? list() : null;
    tokens.expect("end", "case");
    return new Procedural.Case(operand, List.copyOf(branches), otherwise, position);
  }

  private Statement leave(boolean continues, Position position) {
    String label = tokens.at(";") || tokens.at("when") ? null : fragments.word();
    return new Procedural.Leave(
        continues, label, tokens.accept("when") ? fragments.expression(";") : null, position);
  }

  private Statement giveBack(Position position) {
    if (tokens.accept("query")) {
      return new Procedural.ReturnQuery(fragments.work(";"), position);
    }
    boolean next = tokens.accept("next");
    Expression value = tokens.at(";") ? null : fragments.expression(";");
    return next ? new Procedural.ReturnNext(value, position) : new Control.Return(value, position);
  }

  private Statement raise(Position position) {
    String level = tokens.atAny(LEVELS) ? tokens.word() : "exception";
    String format = tokens.atString() ? tokens.string() : null;
    String condition =
        format != null || tokens.at("using") || (tokens.previous().is("raise") && tokens.at(";"))
            ? null
            : blocks.condition();
    List<Expression> arguments =
        format != null && tokens.accept(",")
            ? tokens.list(() -> fragments.expression(",", "using", ";"))
            : List.of();
    List<Option> options = tokens.accept("using") ? tokens.list(this::raiseOption) : List.of();
    return new Procedural.Raise(level, condition, format, arguments, options, position);
  }

  private Option raiseOption() {
    Position position = tokens.position();
    if (!tokens.atAny(RAISE_OPTIONS)) {
      throw tokens.unexpected("an option of RAISE, such as MESSAGE, DETAIL, HINT or ERRCODE");
    }
    String name = tokens.word();
    tokens.expectAny("=", ":=");
    return new Option(name, fragments.expression(",", ";"), List.of(), position);
  }

  private Statement assertion(Position position) {
    Expression test = fragments.expression(",", ";");
    return new Procedural.Assert(
        test, tokens.accept(",") ? fragments.expression(";") : null, position);
  }

  private Statement diagnostics(Position position) {
    boolean stacked = !tokens.accept("current") && tokens.accept("stacked");
    tokens.expect("diagnostics");
    return new Procedural.Diagnostics(stacked, tokens.list(this::diagnosticsItem), position);
  }

  private Procedural.Diagnostics.Item diagnosticsItem() {
    Name target = fragments.variable();
    tokens.expectAny("=", ":=");
    return new Procedural.Diagnostics.Item(target, tokens.word());
  }

  private Statement perform(Position position) {
    List<Token> piece = fragments.rest();
    return new Procedural.Perform(
        new Procedural.Written(fragments.selecting(piece), "SELECT " + fragments.textOf(piece)),
        position);
  }

  /** INTO and USING come in either order. */
  private Statement execute(Position position) {
    Expression text = fragments.expression("into", "using", ";");
    Procedural.Into into = tokens.at("into") ? fragments.into() : null;
    List<Expression> using = fragments.using(",", "into", ";");
    into = into == null && tokens.at("into") ? fragments.into() : into;
    return new Procedural.Run(new Procedural.Dynamic(text, using), into, position);
  }

  private Statement fetch(boolean delivers, Position position) {
    boolean plain = tokens.peek(fragments.lengthOfName()).is(delivers ? "into" : ";");
    CursorStatement.Movement movement =
        CursorGrammar.movement(tokens, plain, () -> fragments.expression("from", "in"));
    Name cursor = fragments.variable();
    if (delivers) {
      tokens.expect("into");
    }
    return new Procedural.Fetch(
        cursor, movement, delivers ? fragments.targets() : List.of(), position);
  }
}
