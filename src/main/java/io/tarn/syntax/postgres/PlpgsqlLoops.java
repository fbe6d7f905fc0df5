package io.tarn.syntax.postgres;

import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.CursorStatement;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Statement;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** PL/pgSQL's loops, and the opening of cursors, which one of them does too. */
final class PlpgsqlLoops {
  private static final Set<String> LOOPS = Vocabulary.words("loop while for foreach");

  private final Tokens tokens;
  private final Plpgsql blocks;
  private final PlpgsqlStatements statements;
  private final Fragments fragments;

  PlpgsqlLoops(Grammar grammar, Plpgsql blocks, PlpgsqlStatements statements) {
    this.tokens = grammar.tokens();
    this.blocks = blocks;
    this.statements = statements;
    this.fragments = new Fragments(grammar);
  }

  boolean atLoop() {
    return tokens.atAny(LOOPS);
  }

  Statement loop(@Nullable String label) {
    Position position = tokens.position();
    if (tokens.at("loop")) {
      return new Control.While(label, null, body(label), position);
    }
    return switch (tokens.expectAny("while", "for", "foreach")) {
      case "while" -> new Control.While(label, fragments.expression("loop"), body(label), position);
      case "for" -> forLoop(label, position);
      default -> forEach(label, position);
    };
  }

  private List<Statement> body(@Nullable String label) {
    tokens.expect("loop");
    List<Statement> body = statements.list();
    tokens.expect("end", "loop");
    blocks.closingLabel(label);
    return body;
  }

  private Statement forLoop(@Nullable String label, Position position) {
    List<Name> targets = fragments.targets();
    tokens.expect("in");
    Tokens.Mark start = tokens.mark();
    fragments.until(Set.of("..", "loop"));
    boolean counts = tokens.at("..");
    tokens.reset(start);
    if (counts) {
      return range(label, soleName(targets, "integer"), position);
    }
    Token after = tokens.peek(fragments.lengthOfName());
    if (tokens.atName()
        && !tokens.at("execute")
        && !tokens.at("values")
        && (after.is("loop") || after.is("("))) {
      return new Procedural.ForCursor(
          label, soleName(targets, "cursor"), open(position), body(label), position);
    }
    return new Procedural.ForRows(label, targets, fragments.work("loop"), body(label), position);
  }

  private static String soleName(List<Name> targets, String kind) {
    if (targets.size() > 1) {
      throw BlockError.SEVERAL_LOOP_VARIABLES.error(kind).at(targets.getFirst().position());
    }
    return targets.getFirst().toString();
  }

  private Statement range(@Nullable String label, String variable, Position position) {
    boolean reverse = tokens.accept("reverse");
    Expression first = fragments.expression("..");
    tokens.expect("..");
    Expression last = fragments.expression("by", "loop");
    Expression step = tokens.accept("by") ? fragments.expression("loop") : null;
    return new Control.ForRange(label, variable, reverse, first, last, step, body(label), position);
  }

  private Statement forEach(@Nullable String label, Position position) {
    List<Name> targets = fragments.targets();
    int slice = tokens.accept("slice") ? tokens.integer() : 0;
    tokens.expect("in", "array");
    Expression array = fragments.expression("loop");
    return new Procedural.ForEach(label, targets, slice, array, body(label), position);
  }

  /** Reads from after OPEN. */
  Procedural.Open open(Position position) {
    Name cursor = fragments.variable();
    List<Expression> arguments =
        tokens.at("(") ? tokens.parenthesizedList(this::argument) : List.of();
    CursorStatement.Scroll scroll = CursorGrammar.scroll(tokens);
    return new Procedural.Open(
        cursor, arguments, scroll, tokens.accept("for") ? fragments.work(";") : null, position);
  }

  private Expression argument() {
    Position position = tokens.position();
    if (!tokens.peek(1).is(":=") && !tokens.peek(1).is("=>")) {
      return fragments.expression(",", ")");
    }
    String name = fragments.word();
    tokens.next();
    return new Expression.NamedArgument(name, fragments.expression(",", ")"), position);
  }
}
